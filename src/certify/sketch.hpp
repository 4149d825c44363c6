#pragma once

#include <cstdint>
#include <vector>

#include "core/json.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// Enough of a table's rows to know them again in another, shuffled or among other rows: the least
/// of their hashes, which is a random sample that any table agrees on.
class Sketch {
 public:
  Sketch() = default;
  /// `hashes` are of the table's preprocessed rows.
  Sketch(const std::vector<std::uint64_t>& hashes, const Table& table, bool uses_target);
  /// Of some of a table's rows, of which about `repeats` have a copy.
  static Sketch of_some(const std::vector<std::uint64_t>& hashes, std::size_t rows,
                        std::size_t repeats);
  static Sketch from_json(const Field& stored);
  [[nodiscard]] json::object to_json() const;

  /// Whether these are the same rows, or far more of them are shared than chance repeats explain.
  [[nodiscard]] bool overlaps(const std::vector<std::uint64_t>& hashes, const Table& table,
                              bool uses_target) const;

  /// How many of the table's groups are among those that were sampled here, by name.
  [[nodiscard]] std::size_t shared_groups(const Table& table) const;

 private:
  /// Ascending, and up to `ceiling_`.
  std::vector<std::uint64_t> least_;
  std::uint64_t ceiling_ = 0;
  /// At least the chance that an independent row equals one of the table's.
  double chance_ = 1;
  /// Of all rows and their targets, in any order.
  std::uint64_t sum_ = 0;
  /// The least hashes of the groups' names, ascending.
  std::vector<std::uint64_t> groups_;
};

}  // namespace riskcert
