#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "expect.hpp"
#include "learners/svm/solver/tableau.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/panel_cholesky.hpp"

namespace riskcert {
namespace {

/// Of a positive definite matrix.
double entry(std::size_t i, std::size_t j) {
  return std::exp(-std::abs(static_cast<double>(i) - static_cast<double>(j)) / 9);
}

template <class Real>
double product_at(std::size_t i, const std::vector<Real>& x) {
  double product = 0;
  for (std::size_t j = 0; j < x.size(); ++j) product += entry(i, j) * x[j];
  return product;
}

TEST(Cholesky, SolvesAfterARowIsAdded) {
  constexpr std::size_t kSize = 211;
  Context context;
  Cholesky factor;
  factor.reset(kSize - 1, kSize);
  std::vector<double> column;
  for (std::size_t i = 0; i < kSize; ++i) {
    for (std::size_t j = i; j + 1 < kSize; ++j) factor.row(i)[j] = entry(i, j);
    column.push_back(entry(i, kSize - 1));
  }
  factor.factor(context);
  factor.append(column);
  std::vector<double> x(kSize, 1);
  factor.solve_lower(x.data());
  factor.solve_upper(x.data());
  for (std::size_t i = 0; i < kSize; ++i) EXPECT_NEAR(product_at(i, x), 1, 1e-11) << i;
}

template <class Real>
void expect_panels_solve(double tolerance) {
  constexpr std::size_t kPanel = kLanesOf<Real>;
  constexpr std::size_t kSize = 384;
  Context context;
  std::vector<Real> storage(PanelCholesky<Real>::values_for(kSize / kPanel));
  PanelCholesky<Real> factor(storage.data(), kSize / kPanel);
  const auto fill = [&] {
    for (std::size_t j = 0; j < kSize; ++j) {
      for (std::size_t i = 0; i < (j / kPanel + 1) * kPanel; ++i)
        factor.panel(j / kPanel)[i * kPanel + j % kPanel] = static_cast<Real>(entry(i, j));
    }
  };
  fill();
  EXPECT_FALSE(factor.factor(0.5, {}, context)) << "every pivot but the first is about 0.2";
  fill();
  ASSERT_TRUE(factor.factor(0.1, {}, context));

  constexpr std::size_t kFirstRow = 130;
  std::vector<Real> x(kSize);
  std::vector<Real> columns(kSize * kPanel);
  for (std::size_t i = kFirstRow; i < kSize; ++i) x[i] = columns[i * kPanel + 3] = 1;
  factor.solve_lower(x.data(), context);
  factor.solve_lower(columns.data(), kPanel / 2, kFirstRow);
  for (std::size_t i = 0; i < kSize; ++i) ASSERT_NEAR(columns[i * kPanel + 3], x[i], tolerance);
  factor.solve_upper(x.data(), context);
  for (std::size_t i = 0; i < kSize; ++i)
    ASSERT_NEAR(product_at(i, x), i < kFirstRow ? 0 : 1, tolerance) << i;
}

TEST(PanelCholesky, SolvesVectorsAndPanelsInBothPrecisions) {
  expect_panels_solve<double>(1e-12);
  expect_panels_solve<float>(1e-4);
}

// Maximises r'd - d'Ad / 2 over 0 <= d <= 1, with the variables added in three batches.
TEST(Tableau, MeetsTheConditionsOfOptimalityAsItGrows) {
  Context context;
  Random random(1);
  Tableau tableau({1e-9, 1e-9}, context);
  std::vector<double> slopes;
  for (const std::size_t size : {70, 77, 190}) {
    std::vector<Tableau::Start> starts;
    std::vector<double> rows;
    for (std::size_t i = slopes.size(); i < size; ++i) {
      slopes.push_back(8 + 0.2 * random.normal());
      starts.push_back({0, 1, slopes.back()});
      for (std::size_t j = 0; j < size; ++j) rows.push_back(entry(i, j));
    }
    tableau.add(Tableau::Role::held, starts, rows);
    ASSERT_TRUE(tableau.solve(std::vector<double>(size), 1e-12, {}));

    const std::vector<double> steps = tableau.first_inputs();
    std::size_t free = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const double excess = slopes[i] - product_at(i, steps);
      const double step = tableau.step(i);
      ASSERT_NEAR(steps[i], step, 1e-12);
      ASSERT_TRUE(step >= 0 && step <= 1);
      ASSERT_TRUE((step == 1 || excess < 1e-10) && (step == 0 || excess > -1e-10)) << i;
      free += step > 0 && step < 1 ? 1 : 0;
    }
    EXPECT_GT(free, 5);
    EXPECT_LT(free, size - 5);
  }
}

}  // namespace
}  // namespace riskcert
