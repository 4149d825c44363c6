#pragma once

#include <cstdint>
#include <vector>

#include "core/json.hpp"

namespace riskcert {

/// The least hashes of a table's rows: a random sample of them on which any table agrees.
class HashSample {
 public:
  HashSample() = default;
  /// Keeps at most `most`.
  HashSample(const std::vector<std::uint64_t>& hashes, std::size_t most);
  static HashSample from_json(const Field& stored);
  [[nodiscard]] json::object to_json() const;

  /// At least the chance that an independent row has the hash of one of the table's.
  [[nodiscard]] double chance() const { return chance_; }
  /// For hashes that are of only some of so many rows, of which `repeats` have a copy.
  void allow_for(std::size_t rows, std::size_t repeats);

  /// Whether far more rows are shared than chance explains, as a share of these or of the sample.
  [[nodiscard]] bool overlaps(const std::vector<std::uint64_t>& hashes) const;

 private:
  /// Ascending, and up to `ceiling_`.
  std::vector<std::uint64_t> least_;
  std::uint64_t ceiling_ = 0;
  double chance_ = 1;
};

/// Stored hashes keep 40 bits, which JSON holds exactly.
inline std::uint64_t shortened(std::uint64_t hash) { return hash >> 24U; }

}  // namespace riskcert
