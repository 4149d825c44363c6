#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "riskcert/claim.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// The groups or blocks of a table: sets of rows that may depend on each other in any way.
struct Units {
  Unit kind = Unit::group;
  /// Such as "patient" or "block of 200 rows".
  std::string name{};
  /// All rows, unit by unit. Blocks are in the order of time, after the earliest rows that are left
  /// over, and groups in that of their first rows.
  std::vector<std::size_t> rows{};
  /// Unit u is from `starts[u]` up to `starts[u + 1]`.
  std::vector<std::size_t> starts{};
  /// Whether groups that stand for blocks overlap in time.
  bool overlap = false;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::size_t> operator[](std::size_t unit) const {
    return std::span(rows).subspan(starts[unit], starts[unit + 1] - starts[unit]);
  }
};

/// Null if each row is its own unit. Rows of one time are shuffled by their `digests`, so that the
/// order of the file does not matter.
std::shared_ptr<const Units> units_of(const Table& table, std::optional<std::size_t> block,
                                      const std::vector<std::uint64_t>& digests);

/// What a claim calls one of the units.
std::string unit_name(const Table& table, std::optional<std::size_t> block);

}  // namespace riskcert
