#include "doubts/unit_sample.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/random.hpp"
#include "table/samples.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMostSampledUnits = 192;
constexpr std::size_t kRowsInUnitSample = 512;

/// Numbers the different values 0, 1, ... in order of appearance. An open hash table, since
/// std::unordered_map would spend most of its time allocating.
class ValueNumbering {
 public:
  explicit ValueNumbering(std::size_t most) : slots_(std::bit_ceil(2 * most + 1)) {}

  std::size_t number_of(double value) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = scramble(std::bit_cast<std::uint64_t>(value + 0.0)) & mask;  // -0 is 0
    while (slots_[slot] != 0 && values_[slots_[slot] - 1] != value) slot = (slot + 1) & mask;
    if (slots_[slot] == 0) {
      values_.push_back(value);
      slots_[slot] = static_cast<std::uint32_t>(values_.size());
    }
    return slots_[slot] - 1;
  }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  std::vector<std::uint32_t> slots_;  // a value's number plus 1, or 0 when free
  std::vector<double> values_;
};

/// Whether a third of the values, taken in a row in the given order, hold two thirds of the rows.
bool rows_are_bunched(std::span<const std::vector<std::size_t>> members,
                      std::span<const std::size_t> order) {
  const std::size_t width = order.size() / 3;
  std::vector<std::size_t> rows_before{0};
  std::size_t fullest = 0;
  for (const std::size_t unit : order) {
    rows_before.push_back(rows_before.back() + members[unit].size());
    const std::size_t end = rows_before.size() - 1;
    fullest = std::max(fullest, rows_before[end] - rows_before[end - std::min(end, width)]);
  }
  return 3 * fullest > 2 * rows_before.back();
}

}  // namespace

UnitSample sample_units(const ColumnView& column, std::span<const std::size_t> rows) {
  ValueNumbering numbering(rows.size());
  std::vector<std::vector<std::size_t>> members;
  for (const std::size_t row : rows) {
    const double value = column[row];
    if (std::isnan(value)) continue;
    if (value != std::floor(value)) return {};
    const std::size_t unit = numbering.number_of(value);
    if (unit == members.size()) members.emplace_back();
    members[unit].push_back(row);
    if (2 * members[unit].size() > rows.size()) return {};
  }

  std::vector<std::size_t> units = first_indices(members.size());
  if (column.text() == nullptr) {
    const std::vector<double>& values = numbering.values();
    std::sort(units.begin(), units.end(), [&](auto a, auto b) { return values[a] < values[b]; });
  }

  UnitSample sample{.values = members.size(), .is_bunched = rows_are_bunched(members, units)};
  std::erase_if(units, [&](std::size_t unit) { return members[unit].size() < 2; });
  const std::vector<std::size_t> chosen = evenly_spaced(units.size(), kMostSampledUnits);
  Random random(0);
  for (const std::size_t place : chosen) {
    std::vector<std::size_t>& left = members[units[place]];
    sample.sizes.push_back(std::min(left.size(), kRowsInUnitSample / chosen.size() + 1));
    // At random: in a sorted file, a value's first rows would be alike for that reason alone.
    for (std::size_t k = 0; k < sample.sizes.back(); ++k) {
      std::swap(left[k], left[k + random.below(left.size() - k)]);
      sample.rows.push_back(left[k]);
    }
  }
  return sample;
}

std::vector<std::size_t> number_values(const ColumnView& column,
                                       std::span<const std::size_t> rows) {
  ValueNumbering numbering(rows.size());
  std::vector<std::size_t> numbers;
  numbers.reserve(rows.size());
  for (const std::size_t row : rows) {
    const double value = column[row];
    numbers.push_back(
        numbering.number_of(std::isnan(value) ? static_cast<double>(row) + 0.5 : value));
  }
  return numbers;
}

std::size_t count_values(const ColumnView& column, std::size_t rows) {
  boost::unordered_flat_set<double> values;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!std::isnan(column[row])) values.insert(column[row] + 0.0);
  }
  return values.size();
}

}  // namespace riskcert
