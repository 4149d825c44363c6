#include "learners/svm/solver/tableau.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "numerics/tiles.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMostWaiting = 48;
constexpr int kMostPasses = 4;
// The side of the squares in which the matrix is updated and mirrored.
constexpr std::size_t kSquare = 48;

}  // namespace

void Tableau::make_room(std::size_t size) {
  if (size + kPadding <= stride_) return;
  // An odd number of cache lines spreads a column over the cache.
  const std::size_t stride = padded(size + size / 4 + 32) + 8;
  Buffer values(stride * stride);
  for (std::size_t i = 0; i < this->size(); ++i)
    std::copy_n(row(i), this->size(), values.data() + i * stride);
  values_ = std::move(values);
  stride_ = stride;
  waiting_.reserve(kMostWaiting * stride);
}

void Tableau::add(Role role, std::span<const Start> starts, std::span<const double> rows) {
  const std::size_t first = size();
  const std::size_t grown = first + starts.size();
  make_room(grown);
  for (const Start start : starts)
    variables_.push_back({start, 0, role == Role::free, role == Role::free});
  for (std::size_t i = 0; i < grown; ++i) std::fill(row(i) + first, row(i) + grown + kPadding, 0.0);
  for (std::size_t i = first; i < grown; ++i) {
    std::copy_n(&rows[(i - first) * grown], grown, row(i));
    first_rows_.emplace_back(row(i), row(i) + i + 1);
  }
  translate(first);
  mirror(first);
  for (std::size_t i = first; i < grown; ++i) diagonal_.push_back(row(i)[i]);
  if (role != Role::multiplier) return;
  for (std::size_t i = first; i < grown; ++i) sweep(i, column(i), diagonal_[i]);
  flush();
  mirror(0);
}

// New rows B are given for the old variables' first roles. Let S be the diagonal matrix of their
// turns, and T the present tableau. For the present roles the rows are C = B (1 - |S|) - B S T, and
// the block among the new variables loses B S C'.
void Tableau::translate(std::size_t first_new) {
  std::vector<std::size_t> turned;
  for (std::size_t i = 0; i < first_new; ++i) {
    if (variables_[i].turn() != 0) turned.push_back(i);
  }
  const std::size_t count = size() - first_new;
  std::vector<double> factors;
  for (std::size_t i = first_new; i < size(); ++i) {
    for (const std::size_t k : turned)
      factors.push_back(variables_[k].turn() * std::exchange(row(i)[k], 0));
  }
  const auto subtract_turned = [&](std::size_t begin, std::size_t end) {
    alignas(64) std::array<double, kSquare * kSquare> part{};
    std::vector<const double*> rows(count);
    for (std::size_t from = 0; from < turned.size(); from += kSquare) {
      const std::size_t depth = std::min(kSquare, turned.size() - from);
      for (std::size_t k = 0; k < depth; ++k)
        std::copy(row(turned[from + k]) + begin, row(turned[from + k]) + end, &part[k * kSquare]);
      for (std::size_t r = 0; r < count; ++r) rows[r] = &factors[r * turned.size() + from];
      tiles().multiply_subtract({rows.data(), count, 1, part.data(), kSquare, padded(end - begin),
                                 depth, row(first_new) + begin, stride_});
    }
  };
  context_.for_ranges(first_new, kSquare, subtract_turned);
  for (const std::size_t k : turned) {
    for (std::size_t i = first_new; i < size(); ++i) row(k)[i] = row(i)[k];
  }
  context_.for_ranges(count, kSquare, [&](std::size_t begin, std::size_t end) {
    subtract_turned(first_new + begin, first_new + end);
  });
}

void Tableau::restart(std::size_t i, Start start) {
  variables_[i].start = start;
  variables_[i].step = 0;
}

bool Tableau::solve(std::span<const double> constants, double tolerance, const Deadline& deadline) {
  targets_.assign(size(), 0);
  correct(constants);
  // A pass that follows a correction and needs no pivot confirms the answer.
  for (int pass = 0; pass < kMostPasses; ++pass) {
    correct(constants);
    const std::size_t before = pivots_;
    if (!pivot(tolerance, deadline)) return false;
    if (pivots_ == before) break;
    flush();
    mirror(0);
  }
  return std::ranges::all_of(targets_, [](double target) { return std::isfinite(target); });
}

bool Tableau::pivot(double tolerance, const Deadline& deadline) {
  for (const std::size_t most = pivots_ + 20 * size() + 100; pivots_ < most; ++pivots_) {
    std::size_t k = advance();
    if (k == size()) k = worst_violator(tolerance);
    if (k == size()) return true;
    exchange(k);
    if (waiting_pivots_.size() < kMostWaiting) continue;
    flush();
    if (deadline.has_passed()) break;
  }
  return false;
}

// One step of iterative refinement, since the swept matrix is an inverse and magnifies rounding
// error. The defects of the equations in their first form move the targets as constants would, by
// the rule for new rows.
void Tableau::correct(std::span<const double> constants) {
  const std::vector<double> inputs = first_inputs();
  std::vector<double> defects(constants.begin(), constants.end());
  for (std::size_t i = 0; i < size(); ++i) {
    const double turn = variables_[i].turn();
    defects[i] += tiles().dot(first_rows_[i].data(), inputs.data(), i + 1) -
                  (turn == 0 ? output(i) : turn * input(i));
    tiles().add_multiple(defects.data(), inputs[i], first_rows_[i].data(), i);
  }
  std::vector<double> turned(size());
  for (std::size_t i = 0; i < size(); ++i) turned[i] = variables_[i].turn() * defects[i];
  context_.for_ranges(size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      targets_[i] +=
          (variables_[i].turn() == 0 ? defects[i] : 0) - tiles().dot(row(i), turned.data(), size());
    }
  });
}

// Moves the free variables towards their targets. Returns the one that a bound stops, or size().
std::size_t Tableau::advance() {
  std::size_t blocker = size();
  double length = 1;
  for (std::size_t i = 0; i < size(); ++i) {
    const auto& [start, step, is_free, was_free] = variables_[i];
    const double aim = is_free ? -targets_[i] : step;
    if (!(aim < start.lower || aim > start.upper)) continue;
    const double reach = (std::clamp(aim, start.lower, start.upper) - step) / (aim - step);
    if (reach <= length) std::tie(blocker, length) = std::pair(i, reach);
  }
  for (std::size_t i = 0; i < size(); ++i) {
    auto& [start, step, is_free, was_free] = variables_[i];
    const double aim = is_free ? -targets_[i] : step;
    step = std::clamp(i == blocker ? aim : step + length * (aim - step), start.lower, start.upper);
  }
  return blocker;
}

// The held variable whose freeing would gain most, or size().
std::size_t Tableau::worst_violator(double tolerance) const {
  std::size_t best = size();
  double best_gain = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const Variable& variable = variables_[i];
    const double push = variable.step == variable.start.lower ? -targets_[i] : targets_[i];
    if (variable.is_free || push <= tolerance) continue;
    const double gain = push * push / std::max(diagonal_[i], least_.held);
    if (gain > best_gain) std::tie(best, best_gain) = std::pair(i, gain);
  }
  return best;
}

// Changes the input of k until its output is what its new role takes as input.
void Tableau::exchange(std::size_t k) {
  Variable& variable = variables_[k];
  double* const own = column(k);
  const double pivot =
      variable.is_free ? std::min(diagonal_[k], -least_.free) : std::max(diagonal_[k], least_.held);
  const double change = ((variable.is_free ? -variable.step : 0) - targets_[k]) / pivot;
  tiles().add_multiple(targets_.data(), change, own, size());
  targets_[k] = variable.is_free ? change : -(variable.step + change);
  sweep(k, own, pivot);
}

// Column k as it now is, in the next waiting place.
double* Tableau::column(std::size_t k) {
  double* const own = waiting_.data() + waiting_pivots_.size() * stride_;
  std::copy_n(row(k), k, own);
  for (std::size_t i = k; i < size(); ++i) own[i] = row(i)[k];
  std::fill(own + size(), own + padded(size()), 0.0);
  for (std::size_t w = 0; w < waiting_pivots_.size(); ++w) {
    const double* const other = waiting_.data() + w * stride_;
    tiles().add_multiple(own, -other[k] / waiting_pivots_[w], other, size());
  }
  return own;
}

// T -= own own' / pivot, which waits, except in row and column k, which are written at once.
void Tableau::sweep(std::size_t k, const double* own, double pivot) {
  Variable& variable = variables_[k];
  const double factor = (variable.is_free ? -1 : 1) / pivot;
  variable.is_free = !variable.is_free;
  for (std::size_t i = 0; i < k; ++i) row(k)[i] = factor * own[i];
  for (std::size_t i = k; i < size(); ++i) row(i)[k] = factor * own[i];
  for (std::size_t i = 0; i < size(); ++i) diagonal_[i] -= own[i] * own[i] * (1 / pivot);
  row(k)[k] = diagonal_[k] = -1 / pivot;
  waiting_pivots_.push_back(pivot);
  for (std::size_t w = 0; w < waiting_pivots_.size(); ++w) waiting_.data()[w * stride_ + k] = 0;
}

void Tableau::flush() {
  const std::size_t depth = waiting_pivots_.size();
  const std::size_t squares = depth == 0 ? 0 : (size() + kSquare - 1) / kSquare;
  context_.for_each(squares, [&](std::size_t task) {
    const std::size_t top = (squares - 1 - task) * kSquare;  // the longest first
    const std::size_t count = std::min(kSquare, size() - top);
    std::array<double, kSquare * kMostWaiting> factors{};
    std::array<const double*, kSquare> rows{};
    for (std::size_t r = 0; r < count; ++r) {
      rows[r] = &factors[r * depth];
      for (std::size_t w = 0; w < depth; ++w)
        factors[r * depth + w] = waiting_.data()[w * stride_ + top + r] / waiting_pivots_[w];
    }
    for (std::size_t left = 0; left <= top; left += kSquare) {
      tiles().multiply_subtract({rows.data(), count, 1, waiting_.data() + left, stride_,
                                 padded(std::min(kSquare, size() - left)), depth, row(top) + left,
                                 stride_});
    }
  });
  waiting_pivots_.clear();
}

// Copies the rows from `first_row` on across the diagonal.
void Tableau::mirror(std::size_t first_row) {
  context_.for_ranges(size(), kSquare, [&](std::size_t begin, std::size_t end) {
    for (std::size_t top = std::max(begin, first_row); top < size(); top += kSquare) {
      for (std::size_t j = begin; j < end; ++j) {
        for (std::size_t i = std::max(top, j); i < std::min(top + kSquare, size()); ++i)
          row(j)[i] = row(i)[j];
      }
    }
  });
}

double Tableau::input(std::size_t i) const {
  return variables_[i].is_free ? variables_[i].start.excess : variables_[i].step;
}

double Tableau::output(std::size_t i) const {
  return targets_[i] + (variables_[i].is_free ? 0 : variables_[i].start.excess);
}

std::vector<double> Tableau::first_inputs() const {
  std::vector<double> inputs(size());
  for (std::size_t i = 0; i < size(); ++i) {
    const double turn = variables_[i].turn();
    inputs[i] = turn == 0 ? input(i) : -turn * output(i);
  }
  return inputs;
}

}  // namespace riskcert
