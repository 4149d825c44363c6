#include "programs/reduced_hessian.hpp"

#include <algorithm>
#include <cmath>

#include "programs/advice.hpp"
#include "riskcert/message.hpp"

namespace riskcert::programs {
namespace {

Eigen::Map<const VectorXd> vector_of(const std::vector<double>& row) {
  return {row.data(), static_cast<Index>(row.size())};
}

/// Turns `row` and the end of `spike` in their plane, so that the entries (a, b) become (r, 0).
void rotate(std::vector<double>& row, VectorXd& spike, double a, double b) {
  const double length = std::hypot(a, b);
  const double cosine = a / length;
  const double sine = b / length;
  double* other = spike.data() + spike.size() - row.size();
  for (std::size_t k = 0; k < row.size(); ++k) {
    const double own = row[k];
    row[k] = cosine * own + sine * other[k];
    other[k] = cosine * other[k] - sine * own;
  }
}

}  // namespace

bool ReducedHessian::Block::meets(const VectorXd& v) const {
  return std::ranges::any_of(slots, [&](std::size_t slot) { return v(slot) != 0; });
}

VectorXd ReducedHessian::Block::forward(const VectorXd& v) const {
  VectorXd part(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) part(i) = v(slots[i]);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (part(i) == 0) continue;
    const double value = part(i) / rows[i][0];
    part.tail(rows[i].size()) -= value * vector_of(rows[i]);
    part(i) = value;
  }
  return part;
}

ReducedHessian::Block& ReducedHessian::join(const VectorXd& v) {
  const auto first = std::partition(blocks_.begin(), blocks_.end(),
                                    [&](const Block& block) { return !block.meets(v); });
  Block all;
  for (Block& block : std::span(first, blocks_.end())) {
    all.slots.insert(all.slots.end(), block.slots.begin(), block.slots.end());
    std::ranges::move(block.rows, std::back_inserter(all.rows));
  }
  if (all.slots.size() > kMaxCoupled) {
    fail("the program leaves more than ", kMaxCoupled, " variables free and tied to each other, ",
         "which is past the built-in solver's limit; ", kUseCvxpy);
  }
  for (std::size_t i = 0; i < all.rows.size(); ++i) all.rows[i].resize(all.rows.size() - i);
  blocks_.erase(first, blocks_.end());
  return blocks_.emplace_back(std::move(all));
}

void ReducedHessian::append(std::size_t slot, const VectorXd& products, double least) {
  Block& block = join(products);
  const VectorXd column = block.forward(products);
  for (std::size_t i = 0; i < block.rows.size(); ++i) block.rows[i].push_back(column(i));
  const double square = products(slot) - column.squaredNorm();
  block.rows.emplace_back(1, std::sqrt(std::max({square, least, 1e-15 * products(slot)})));
  block.slots.push_back(slot);
}

void ReducedHessian::eliminate(std::size_t slot, const VectorXd& w) {
  auto& [slots, rows] = join(w);
  const std::size_t q = std::ranges::find(slots, slot) - slots.begin();
  // Column q is gathered into row q, which then takes the whole change and is folded into the rest.
  VectorXd spike = VectorXd::Zero(slots.size() - 1);
  std::copy(rows[q].begin() + 1, rows[q].end(), spike.begin() + q);
  double gathered = rows[q][0];
  rows.erase(rows.begin() + q);
  slots.erase(slots.begin() + q);
  for (std::size_t i = q; i-- > 0;) {
    const double entry = rows[i][q - i];
    rows[i].erase(rows[i].begin() + (q - i));
    if (entry == 0) continue;
    rotate(rows[i], spike, gathered, -entry);
    gathered = std::hypot(gathered, entry);
  }
  for (std::size_t i = 0; i < slots.size(); ++i) spike(i) -= gathered * (w(slots[i]) / w(slot));
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (spike(i) != 0) rotate(rows[i], spike, rows[i][0], spike(i));
  }
  if (slots.empty()) blocks_.pop_back();
}

VectorXd ReducedHessian::solve(const VectorXd& v) const {
  VectorXd answer = VectorXd::Zero(v.size());
  for (const Block& block : blocks_) {
    if (!block.meets(v)) continue;
    VectorXd part = block.forward(v);
    for (std::size_t i = block.slots.size(); i-- > 0;) {
      const std::vector<double>& row = block.rows[i];
      const double value = std::exchange(part(i), 0);
      answer(block.slots[i]) = part(i) =
          (value - vector_of(row).dot(part.tail(row.size()))) / row[0];
    }
  }
  return answer;
}

}  // namespace riskcert::programs
