#include "series/least_squares.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Core>
#include <Eigen/Householder>

#include "series/basis.hpp"

namespace riskcert::series {
namespace {

using Eigen::Index;

/// Few enough to stay in the cache.
constexpr std::size_t kBlockRows = 128;
/// Terms are at most 1 in size. One whose unexplained part has a smaller root mean square than this
/// counts as dependent: rounding would leave few correct digits in its coefficient.
constexpr double kRankTolerance = 1e-11;

/// The triangle R of [A y] = QR, where A holds the terms. Rows are folded in a block at a time, so
/// the memory does not grow with them.
Eigen::MatrixXd triangle_of(const Structure& structure, std::span<const std::size_t> rows,
                            Context& context) {
  const auto terms = static_cast<Index>(structure.sizes.back());
  Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(terms + 1, terms + 1);
  Eigen::VectorXd workspace(terms + 1);
  Basis basis(structure.largest);
  for (std::size_t start = 0; start < rows.size(); start += kBlockRows) {
    const auto count = static_cast<Index>(std::min(kBlockRows, rows.size() - start));
    // Row 0 takes each row of the triangle in turn: no other has an entry for the reflection.
    Eigen::MatrixXd block(count + 1, terms + 1);
    for (Index i = 0; i < count; ++i) {
      const std::size_t row = rows[start + i];
      const std::span<const double> values = basis.at(structure.points.row(row).values);
      for (Index t = 0; t < terms; ++t) block(i + 1, t) = values[t];
      block(i + 1, terms) = structure.targets[row];
    }
    for (Index t = 0; t < terms; ++t) {
      block.row(0).tail(terms + 1 - t) = triangle.row(t).tail(terms + 1 - t);
      double tau = 0;
      block.col(t).makeHouseholderInPlace(tau, triangle(t, t));
      block.rightCols(terms - t).applyHouseholderOnTheLeft(block.col(t).tail(count), tau,
                                                           workspace.data());
      triangle.row(t).tail(terms - t) = block.row(0).tail(terms - t);
    }
    context.check_interrupt();
  }
  return triangle;
}

/// Returns the independent columns, which end as a triangle in the top rows. Pivoting would break
/// the nesting, so the columns keep their order, and a dependent one is passed over.
std::vector<Index> keep_independent(Eigen::MatrixXd& triangle, double tolerance) {
  const Index terms = triangle.cols() - 1;
  Eigen::VectorXd workspace(terms + 1);
  std::vector<Index> kept;
  for (Index t = 0; t < terms; ++t) {
    const auto rank = static_cast<Index>(kept.size());
    const Index height = t + 1 - rank;
    auto unexplained = triangle.col(t).segment(rank, height);
    if (unexplained.norm() <= tolerance) continue;
    double tau = 0;
    double diagonal = 0;
    unexplained.makeHouseholderInPlace(tau, diagonal);
    triangle.block(rank, t + 1, height, terms - t)
        .applyHouseholderOnTheLeft(unexplained.tail(height - 1), tau, workspace.data());
    triangle(rank, t) = diagonal;
    kept.push_back(t);
  }
  return kept;
}

LeastSquaresFit back_substitute(const Eigen::MatrixXd& triangle, const std::vector<Index>& kept,
                                std::size_t size) {
  const Index rank = std::ranges::lower_bound(kept, static_cast<Index>(size)) - kept.begin();
  LeastSquaresFit fit{std::vector<double>(size), static_cast<std::size_t>(rank)};
  Eigen::VectorXd rest = triangle.col(triangle.cols() - 1).head(rank);
  for (Index i = rank - 1; i >= 0; --i) {
    const double coefficient = rest(i) / triangle(i, kept[i]);
    rest.head(i) -= coefficient * triangle.col(kept[i]).head(i);
    fit.coefficients[kept[i]] = coefficient;
  }
  return fit;
}

}  // namespace

std::vector<LeastSquaresFit> fit_members(const Structure& structure,
                                         std::span<const std::size_t> rows, Context& context) {
  Eigen::MatrixXd triangle = triangle_of(structure, rows, context);
  const std::vector<Index> kept =
      keep_independent(triangle, kRankTolerance * std::sqrt(static_cast<double>(rows.size())));
  std::vector<LeastSquaresFit> fits;
  fits.reserve(structure.sizes.size());
  for (const std::size_t size : structure.sizes) {
    fits.push_back(back_substitute(triangle, kept, size));
  }
  return fits;
}

std::vector<MeanErrors> mean_errors(const Structure& structure,
                                    std::span<const LeastSquaresFit> fits,
                                    std::span<const std::size_t> rows, Context& context) {
  using Numbers = Eigen::Map<const Eigen::VectorXd>;
  const double share = 1 / static_cast<double>(rows.size());
  std::vector<MeanErrors> errors(fits.size());
  Basis basis(structure.largest);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i % kBlockRows == 0) context.check_interrupt();
    const double* terms = basis.at(structure.points.row(rows[i]).values).data();
    for (std::size_t k = 0; k < fits.size(); ++k) {
      const auto size = static_cast<Index>(fits[k].coefficients.size());
      const double residual = structure.targets[rows[i]] -
                              Numbers(terms, size).dot(Numbers(fits[k].coefficients.data(), size));
      errors[k].squared += share * residual * residual;
      errors[k].absolute += share * std::abs(residual);
    }
  }
  return errors;
}

}  // namespace riskcert::series
