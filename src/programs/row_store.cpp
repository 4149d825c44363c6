#include "programs/row_store.hpp"

#include <algorithm>

namespace riskcert::programs {

double term_size(std::span<const Entry> normal, const VectorXd& point, double reach) {
  double size = 0.01 * reach * norm_of(normal);
  for (const auto& [j, value] : normal) size += std::abs(value * point(j));
  return size;
}

RowStore::RowStore(std::size_t variables)
    : lower_{std::vector(variables, kNone), VectorXd::Constant(variables, -kInfinity)},
      upper_{std::vector(variables, kNone), VectorXd::Constant(variables, kInfinity)} {}

std::size_t RowStore::append(const Halfspace& row, std::size_t group, bool is_soft) {
  entries_.insert(entries_.end(), row.normal.begin(), row.normal.end());
  starts_.push_back(entries_.size());
  rows_.push_back(
      {.limit = row.limit, .norm = norm_of(row.normal), .group = group, .is_soft = is_soft});
  return rows_.size() - 1;
}

std::size_t RowStore::add(const Halfspace& row, std::size_t group, bool is_soft) {
  if (is_soft) {
    keys_.resize(std::max(keys_.size(), group + 1), kNone);
    if (keys_[group] == kNone) keys_[group] = general_.emplace_back(append({}, group, true));
  }
  const std::size_t index = append(row, group, is_soft);
  if (group != kNone || row.normal.size() != 1) return general_.emplace_back(index);
  const auto [j, value] = row.normal[0];
  Bound& bound = value > 0 ? upper_ : lower_;
  if (value * bound.values(j) > row.limit) {
    bound.rows[j] = index;
    bound.values(j) = row.limit / value;
  }
  return index;
}

void RowStore::add_equality(const Halfspace& row) {
  general_.push_back(append(row, kNone, false));
  rows_.back().is_equality = true;
}

void RowStore::remove_group(std::size_t group) {
  std::erase_if(general_, [&](std::size_t row) { return rows_[row].group == group; });
  listed_.clear();
}

void RowStore::forget_excuses() {
  for (Row& row : rows_) row.excused = 0;
}

std::size_t RowStore::opposite(std::size_t row) const {
  if (normal(row).size() != 1) return kNone;
  const std::size_t j = normal(row)[0].index;
  if (lower_.rows[j] == row) return upper_.rows[j];
  return upper_.rows[j] == row ? lower_.rows[j] : kNone;
}

Halfspace RowStore::side(std::size_t row, const VectorXd& point) const {
  const Row& own = rows_[row];
  Halfspace space{{normal(row).begin(), normal(row).end()}, own.limit};
  if (own.is_soft) {
    const std::size_t key = keys_[own.group];
    for (const auto& [j, value] : normal(key)) space.normal.push_back({j, -value});
    return {normal_of(std::move(space.normal)), own.limit - rows_[key].limit};
  }
  if (own.is_equality && dot(space.normal, point) < own.limit) {
    for (Entry& entry : space.normal) entry.value = -entry.value;
    space.limit = -own.limit;
  }
  return space;
}

inline bool RowStore::is_open(std::size_t row) const {
  const Row& own = rows_[row];
  return !own.is_active && !(own.is_soft && keys_[own.group] == row);
}

inline double RowStore::excess(std::size_t row, const VectorXd& point) const {
  const Row& own = rows_[row];
  const double amount = dot(normal(row), point) - own.limit;
  if (!own.is_soft) return own.is_equality ? std::abs(amount) : amount;
  const std::size_t key = keys_[own.group];
  return amount - (dot(normal(key), point) - rows_[key].limit);
}

double RowStore::side_norm(std::size_t row) const {
  return rows_[row].norm + (rows_[row].is_soft ? rows_[keys_[rows_[row].group]].norm : 0);
}

bool RowStore::is_noise(std::size_t row, double amount, const VectorXd& point, double reach) const {
  const auto size_of = [&](std::size_t i) {
    return term_size(normal(i), point, reach) + std::abs(rows_[i].limit);
  };
  const double size = size_of(row) + (rows_[row].is_soft ? size_of(keys_[rows_[row].group]) : 0);
  return amount <= std::max(kNoise * size, rows_[row].excused);
}

/// Calls take(row, distance) for each of `rows` that is more than `least` away, which may grow.
template <class Take>
void RowStore::scan(const std::vector<std::size_t>& rows, const VectorXd& point, double reach,
                    const double& least, const Take& take) const {
  for (const std::size_t row : rows) {
    const double amount = is_open(row) ? excess(row, point) : 0;
    if (amount > 0 && amount > least * side_norm(row) && !is_noise(row, amount, point, reach)) {
      take(row, std::min(amount / side_norm(row), std::numeric_limits<double>::max()));
    }
  }
}

template <class Take>
void RowStore::scan_bounds(const VectorXd& point, double reach, const double& least,
                           const Take& take) const {
  for (Index j = 0; j < point.size(); ++j) {
    const double above = point(j) - upper_.values(j);
    const double below = lower_.values(j) - point(j);
    const double distance = std::max(above, below);
    if (!(distance > least)) continue;
    const std::size_t row = (above > below ? upper_ : lower_).rows[j];
    if (is_open(row) && !is_noise(row, excess(row, point), point, reach)) take(row, distance);
  }
}

std::size_t RowStore::list_worst(const VectorXd& point, double reach, std::size_t count) {
  // A heap, with the least of the worst so far on top.
  std::vector<std::pair<double, std::size_t>> outside;
  double least = 0;
  scan(general_, point, reach, least, [&](std::size_t row, double distance) {
    if (outside.size() == count) {
      std::ranges::pop_heap(outside);
      outside.pop_back();
    }
    outside.emplace_back(-distance, row);
    std::ranges::push_heap(outside);
    if (outside.size() == count) least = -outside.front().first;
  });
  listed_.clear();
  for (const auto& [distance, row] : outside) listed_.push_back(row);
  return worst_listed(point, reach);
}

std::size_t RowStore::worst_listed(const VectorXd& point, double reach) const {
  std::size_t worst = kNone;
  double farthest = 0;
  const auto take = [&](std::size_t row, double distance) {
    worst = row;
    farthest = distance;
  };
  scan(listed_, point, reach, farthest, take);
  scan_bounds(point, reach, farthest, take);
  return worst;
}

/// By Harris's rule (Math. Programming 5, 1973): of the rows that are crossed before any is passed
/// by more than rounding error, the one that is met most squarely.
std::pair<std::size_t, double> RowStore::first_crossed(const VectorXd& from,
                                                       const VectorXd& to) const {
  struct Crossing {
    std::size_t row;
    double room;
    double rate;
  };
  const double slack = 1e-11 * largest(from);
  const double least_rate = 1e-9 * largest(to - from);
  std::vector<Crossing> crossings;
  double farthest = 1;
  std::vector<std::size_t> rows = general_;
  for (Index j = 0; j < to.size(); ++j) {
    if (to(j) < lower_.values(j)) rows.push_back(lower_.rows[j]);
    if (to(j) > upper_.values(j)) rows.push_back(upper_.rows[j]);
  }
  for (const std::size_t row : rows) {
    if (!is_open(row) || side_norm(row) == 0) continue;
    const double after = excess(row, to) / side_norm(row);
    if (after <= slack) continue;
    const double room = -excess(row, from) / side_norm(row);
    if (room < -slack || after + room <= least_rate) continue;
    crossings.push_back({row, std::max(room, 0.0), after + room});
    farthest = std::min(farthest, (crossings.back().room + slack) / crossings.back().rate);
  }
  Crossing first{kNone, 0, 0};
  for (const Crossing& crossing : crossings) {
    if (crossing.room / crossing.rate <= farthest && crossing.rate > first.rate) first = crossing;
  }
  return {first.row, first.row == kNone ? 1 : first.room / first.rate};
}

}  // namespace riskcert::programs
