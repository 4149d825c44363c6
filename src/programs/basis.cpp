#include "programs/basis.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include <Eigen/OrderingMethods>

namespace riskcert::programs {
namespace {

/// A column to eliminate, and its pivot's row if that is known beforehand.
struct Pivot {
  std::size_t slot;
  std::size_t row = kNone;
};

using Pattern = std::vector<std::vector<std::size_t>>;

/// Takes out, while there is one, a line that crosses only one of the lines that are left, and
/// that one too. `counts` says how many each line crosses, and is 0 for those taken out.
template <class Take>
void peel(const Pattern& lines, const Pattern& crossing, std::vector<std::size_t>& counts,
          std::vector<std::size_t>& crossing_counts, const Take& take) {
  std::vector<std::size_t> queue;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (counts[line] == 1) queue.push_back(line);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::size_t line = queue[next];
    if (counts[line] != 1) continue;
    const std::size_t other =
        *std::ranges::find_if(lines[line], [&](std::size_t i) { return crossing_counts[i] > 0; });
    take(line, other);
    crossing_counts[other] = 0;
    for (const std::size_t i : crossing[other]) {
      if (counts[i] > 0 && --counts[i] == 1) queue.push_back(i);
    }
  }
}

/// The triangular part of the matrix, which makes no fill, and then the rest in COLAMD's order.
std::vector<Pivot> elimination_order(const std::vector<Normal>& columns) {
  const std::size_t size = columns.size();
  std::vector<Pivot> order;
  std::vector<bool> is_slot_done(size);
  std::vector<bool> is_row_done(size);
  const auto take = [&](std::size_t slot, std::size_t row) {
    order.push_back({slot, row});
    is_slot_done[slot] = is_row_done[row] = true;
  };
  for (std::size_t slot = 0; slot < size; ++slot) {
    const Normal& column = columns[slot];
    if (column.size() == 1 && !is_row_done[column[0].index]) take(slot, column[0].index);
  }
  Pattern rows_of(size);
  Pattern slots_of(size);
  std::vector<std::size_t> slot_counts(size);
  std::vector<std::size_t> row_counts(size);
  for (std::size_t slot = 0; slot < size; ++slot) {
    for (const auto& [row, value] : columns[slot]) {
      if (is_slot_done[slot] || is_row_done[row]) continue;
      rows_of[slot].push_back(row);
      slots_of[row].push_back(slot);
      ++slot_counts[slot];
      ++row_counts[row];
    }
  }
  peel(rows_of, slots_of, slot_counts, row_counts, take);
  peel(slots_of, rows_of, row_counts, slot_counts,
       [&](std::size_t row, std::size_t slot) { take(slot, row); });

  std::vector<std::size_t> rest;
  std::vector<Eigen::Triplet<double>> entries;
  for (std::size_t slot = 0; slot < size; ++slot) {
    if (is_slot_done[slot]) continue;
    for (const std::size_t row : rows_of[slot]) {
      if (!is_row_done[row]) entries.emplace_back(row, rest.size(), 1);
    }
    rest.push_back(slot);
  }
  if (rest.empty()) return order;
  SparseMatrix nucleus(size, rest.size());
  nucleus.setFromTriplets(entries.begin(), entries.end());
  Eigen::COLAMDOrdering<int>::PermutationType places;
  Eigen::COLAMDOrdering<int>()(nucleus, places);
  order.resize(size);
  for (std::size_t k = 0; k < rest.size(); ++k) {
    order[size - rest.size() + places.indices()(k)] = {rest[k]};
  }
  return order;
}

/// Left-looking elimination with partial pivoting (Gilbert and Peierls, 1988).
class Elimination {
 public:
  explicit Elimination(std::size_t size)
      : work_(VectorXd::Zero(size)), is_touched_(size), is_pivot_(size), lower_at_(size, kNone) {
    triangles_.pivots.resize(size);
  }

  void take(const Normal& column, Pivot pivot) {
    for (const auto& [row, value] : column) add(row, value);
    Basis::Factors& lower = triangles_.lower;
    for (; !pending_.empty(); pending_.pop()) {
      const Basis::Factors::Column& earlier = lower.columns[pending_.top()];
      const double value = work_(earlier.pivot);
      for (std::size_t k = earlier.begin; k < earlier.end && value != 0; ++k) {
        add(lower.entries[k].index, -value * lower.entries[k].value);
      }
    }
    if (pivot.row == kNone) pivot.row = largest_row();
    // If rounding has made the matrix singular, a nearby one stands in for it.
    const double diagonal = work_(pivot.row) != 0 ? work_(pivot.row) : 1e-16 * norm_of(column);
    const std::size_t lower_size = lower.entries.size();
    for (const std::size_t row : touched_) {
      const double value = std::exchange(work_(row), 0);
      is_touched_[row] = 0;
      if (value == 0 || row == pivot.row) continue;
      if (is_pivot_[row]) {
        triangles_.upper.entries.push_back({row, value / diagonal});
      } else {
        lower.entries.push_back({row, value / diagonal});
      }
    }
    touched_.clear();
    triangles_.upper.close(pivot.row, 1);
    if (lower.entries.size() > lower_size) {
      lower_at_[pivot.row] = lower.columns.size();
      lower.close(pivot.row, 1);
    }
    is_pivot_[pivot.row] = true;
    triangles_.pivots[pivot.slot] = {pivot.row, 1 / diagonal};
  }

  Basis::Triangles release() { return std::move(triangles_); }

 private:
  void add(std::size_t row, double value) {
    work_(row) += value;
    if (is_touched_[row] != 0) return;
    is_touched_[row] = 1;
    touched_.push_back(row);
    if (lower_at_[row] != kNone) pending_.push(lower_at_[row]);
  }

  [[nodiscard]] std::size_t largest_row() const {
    std::size_t best = kNone;
    for (const std::size_t row : touched_) {
      if (is_pivot_[row]) continue;
      if (best == kNone || std::abs(work_(row)) > std::abs(work_(best))) best = row;
    }
    if (best != kNone) return best;
    return std::find(is_pivot_.begin(), is_pivot_.end(), false) - is_pivot_.begin();
  }

  Basis::Triangles triangles_;
  VectorXd work_;
  std::vector<std::size_t> touched_;
  std::vector<int> is_touched_;
  std::vector<bool> is_pivot_;
  /// By row, the column of L that has its pivot there.
  std::vector<std::size_t> lower_at_;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> pending_;
};

}  // namespace

void Basis::Factors::close(std::size_t pivot, double diagonal) {
  const std::size_t begin = columns.empty() ? 0 : columns.back().end;
  if (begin < entries.size() || diagonal != 1) {
    columns.push_back({pivot, diagonal, begin, entries.size()});
  }
}

Basis::Basis(std::size_t size) {
  for (std::size_t j = 0; j < size; ++j) columns_.push_back({{j, 1}});
  factorise();
}

VectorXd Basis::solve(VectorXd v) const {
  const auto& [lower, upper, pivots] = *triangles_;
  const auto spread = [&v](const Factors& factors, const Factors::Column& column) {
    if (v(column.pivot) != 0) add_to(v, -v(column.pivot), factors.rest(column));
  };
  for (const Factors::Column& column : lower.columns) spread(lower, column);
  for (std::size_t k = upper.columns.size(); k-- > 0;) spread(upper, upper.columns[k]);
  VectorXd by_slot(v.size());
  for (Index slot = 0; slot < v.size(); ++slot)
    by_slot(slot) = v(pivots[slot].index) * pivots[slot].value;
  v.swap(by_slot);
  for (const Factors::Column& column : replacements_.columns) {
    v(column.pivot) /= column.diagonal;
    spread(replacements_, column);
  }
  return v;
}

VectorXd Basis::solve_transposed(VectorXd v) const {
  const auto& [lower, upper, pivots] = *triangles_;
  const auto gather = [&v](const Factors& factors, const Factors::Column& column) {
    v(column.pivot) -= dot(factors.rest(column), v);
  };
  for (std::size_t k = replacements_.columns.size(); k-- > 0;) {
    const Factors::Column& column = replacements_.columns[k];
    gather(replacements_, column);
    v(column.pivot) /= column.diagonal;
  }
  VectorXd by_row(v.size());
  for (Index slot = 0; slot < v.size(); ++slot)
    by_row(pivots[slot].index) = v(slot) * pivots[slot].value;
  v.swap(by_row);
  for (const Factors::Column& column : upper.columns) gather(upper, column);
  for (std::size_t k = lower.columns.size(); k-- > 0;) gather(lower, lower.columns[k]);
  return v;
}

void Basis::replace(std::size_t slot, Normal column, const VectorXd& coordinates) {
  columns_[slot] = std::move(column);
  const std::size_t before = replacements_.entries.size();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (coordinates(i) != 0 && i != slot) replacements_.entries.push_back({i, coordinates(i)});
  }
  replacements_.close(slot, coordinates(slot));
  if (replacements_.entries.size() > before) ++mixing_;
}

void Basis::rescale(std::size_t slot, double value) {
  replacements_.close(slot, value / std::exchange(columns_[slot][0].value, value));
}

bool Basis::is_stale() const {
  constexpr std::size_t kMostMixing = 100;
  const std::size_t size = triangles_->lower.entries.size() + triangles_->upper.entries.size();
  return mixing_ >= kMostMixing ||
         replacements_.entries.size() + replacements_.columns.size() > size + 12 * columns_.size();
}

void Basis::factorise() {
  Elimination elimination(columns_.size());
  for (const Pivot& pivot : elimination_order(columns_)) {
    elimination.take(columns_[pivot.slot], pivot);
  }
  triangles_ = std::make_shared<const Triangles>(elimination.release());
  replacements_ = {};
  mixing_ = 0;
}

}  // namespace riskcert::programs
