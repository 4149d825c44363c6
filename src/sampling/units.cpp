#include "sampling/units.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/random.hpp"
#include "sampling/block_length.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"
#include "table/times.hpp"

namespace riskcert {
namespace {

/// Gathers `units.rows` by group, keeping their order otherwise.
void gather_groups(const Table& table, const Target& column, Units& units) {
  const Levels levels = levels_of(table, column, "group");
  constexpr std::size_t kUnmet = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> places(levels.names.size(), kUnmet);
  units.starts = {0};
  for (const std::size_t i : units.rows) {
    std::size_t& place = places[levels.codes[i]];
    if (place == kUnmet) {
      place = units.size();
      units.starts.push_back(0);
    }
    ++units.starts[place + 1];
  }
  std::partial_sum(units.starts.begin(), units.starts.end(), units.starts.begin());
  std::vector<std::size_t> next = units.starts;
  for (const std::size_t i : std::vector(units.rows))
    units.rows[next[places[levels.codes[i]]]++] = i;
}

void cut_blocks(const Table& table, std::optional<std::size_t> block, Units& units) {
  const std::size_t rows = units.rows.size();
  if (!block) {
    fail(option::time, " needs ", option::block, " or ", option::group,
         ", to say which rows count as one independent draw. For these rows, try ",
         option::block(concat(suggest_block(table, units.rows))));
  }
  option::block.check(static_cast<double>(*block));
  if (*block > rows)
    fail(option::block, " is ", *block, ", but ", table.source, " has only ",
         count_of(rows, "row"));
  for (std::size_t start = rows % *block; start <= rows; start += *block)
    units.starts.push_back(start);
}

/// Rows of one time are shuffled by their values, whatever their order in the file. Each copy gets
/// a place of its own: sorted by value alone, like outcomes would fill whole blocks.
void sort_by_time(const std::vector<double>& times, std::vector<std::uint64_t> places,
                  std::vector<std::size_t>& rows) {
  const auto key = [&](std::size_t i) { return std::pair(times[i], places[i]); };
  std::ranges::sort(rows, {}, key);
  std::pair<double, std::uint64_t> previous;
  std::uint64_t copy = 0;
  for (const std::size_t i : rows) {
    copy = key(i) == previous ? copy + 1 : 0;
    previous = key(i);
    places[i] = scramble(scramble(places[i] + copy) + std::bit_cast<std::uint64_t>(times[i] + 0.0));
  }
  std::ranges::sort(rows, {}, key);
}

}  // namespace

std::string unit_name(const Table& table, std::optional<std::size_t> block) {
  const Target* group = find_role(table, Role::group);
  if (group == nullptr) return "block of " + count_of(block.value_or(1), "row");
  return group->column.name.empty() ? "group" : group->column.name;
}

std::shared_ptr<const Units> units_of(const Table& table, std::optional<std::size_t> block,
                                      const std::vector<std::uint64_t>& digests) {
  const Target* group = find_role(table, Role::group);
  const Target* time = find_role(table, Role::time);
  if (block && time == nullptr)
    fail(option::block, " needs ", option::time, ", which puts the rows in order");
  if (block && group != nullptr)
    fail(option::block, " and ", option::group, " are two ways to form blocks; give one");
  if (group == nullptr && time == nullptr) return nullptr;

  Units units{time == nullptr ? Unit::group : Unit::block, unit_name(table, block),
              first_indices(digests.size())};
  std::vector<double> times;
  if (time != nullptr) {
    times = times_of(table, *time);
    sort_by_time(times, digests, units.rows);
    if (times.size() > 1 && times[units.rows.front()] == times[units.rows.back()])
      fail(table.source, ": every row has the same ", option::time, ", which gives no order");
  }
  group != nullptr ? gather_groups(table, *group, units) : cut_blocks(table, block, units);
  for (std::size_t u = 1; time != nullptr && u < units.size(); ++u)
    units.overlap = units.overlap || times[units[u].front()] < times[units[u - 1].back()];
  return std::make_shared<const Units>(std::move(units));
}

}  // namespace riskcert
