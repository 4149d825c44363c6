#include "certify/sketch.hpp"

#include <algorithm>

#include "bounds/binomial.hpp"
#include "core/digest.hpp"
#include "core/random.hpp"
#include "data/roles.hpp"
#include "data/row_digests.hpp"
#include "riskcert/bounds.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kKeptHashes = 1024;
// Hashes keep 40 bits, which JSON holds exactly.
constexpr unsigned kDroppedHashBits = 24;
constexpr std::uint64_t kLargestHash = ~0ULL >> kDroppedHashBits;
// Each of the two steps takes fresh rows for old ones at most so often.
constexpr double kFalseRefusal = 1e-5;

std::vector<std::uint64_t> sorted_short(std::vector<std::uint64_t> hashes,
                                        std::uint64_t ceiling = kLargestHash) {
  for (std::uint64_t& hash : hashes) hash >>= kDroppedHashBits;
  std::erase_if(hashes, [&](std::uint64_t hash) { return hash > ceiling; });
  std::ranges::sort(hashes);
  return hashes;
}

void keep_different(std::vector<std::uint64_t>& sorted) {
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
}

std::uint64_t sum_of(const std::vector<std::uint64_t>& hashes, const Table& table,
                     bool uses_target) {
  const std::vector<std::uint64_t> targets =
      uses_target ? cell_digests(table.target.value()) : std::vector<std::uint64_t>(hashes.size());
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < hashes.size(); ++i) sum += scramble(hashes[i] + targets[i]);
  return sum >> 11U;
}

std::vector<std::uint64_t> group_hashes(const Table& table) {
  std::vector<std::uint64_t> hashes;
  if (const Target* groups = find_role(table, Role::group)) {
    for (const std::string& name : levels_of(table, *groups, "group").names)
      hashes.push_back(scramble(digest_of_text(name)));
  }
  return sorted_short(std::move(hashes));
}

}  // namespace

// A new row equals an old one about as often as an old one equals another (Good, Biometrika 40,
// 1953).
Sketch Sketch::of_some(const std::vector<std::uint64_t>& hashes, std::size_t rows,
                       std::size_t repeats) {
  Sketch sketch;
  sketch.least_ = sorted_short(hashes);
  keep_different(sketch.least_);
  sketch.ceiling_ = kLargestHash;
  sketch.chance_ = bounds::hold_out(rows, std::min(rows, repeats), kFalseRefusal).upper;
  return sketch;
}

Sketch::Sketch(const std::vector<std::uint64_t>& hashes, const Table& table, bool uses_target) {
  const std::vector<std::uint64_t> all = sorted_short(hashes);
  std::size_t repeats = 0;
  for (std::size_t i = 0; i < all.size(); ++i)
    repeats +=
        (i > 0 && all[i] == all[i - 1]) || (i + 1 < all.size() && all[i] == all[i + 1]) ? 1 : 0;
  *this = of_some({}, all.size(), repeats);
  least_ = all;
  keep_different(least_);
  if (least_.size() > kKeptHashes) {
    least_.resize(kKeptHashes);
    ceiling_ = least_.back();
  }
  sum_ = sum_of(hashes, table, uses_target);
  groups_ = group_hashes(table);
  groups_.resize(std::min(groups_.size(), kKeptHashes));
}

Sketch Sketch::from_json(const Field& stored) {
  Sketch sketch;
  for (const std::size_t hash : stored["least"].counts()) sketch.least_.push_back(hash);
  std::ranges::sort(sketch.least_);
  sketch.ceiling_ = stored["ceiling"].count();
  sketch.chance_ = std::clamp(stored["chance"].number(), 1e-12, 1.0);
  sketch.sum_ = stored["sum"].count();
  if (const std::optional<Field> groups = stored.find("groups")) {
    for (const std::size_t hash : groups->counts()) sketch.groups_.push_back(hash);
    std::ranges::sort(sketch.groups_);
  }
  return sketch;
}

json::object Sketch::to_json() const {
  json::object stored{
      {"least", to_array(least_)}, {"ceiling", ceiling_}, {"chance", chance_}, {"sum", sum_}};
  if (!groups_.empty()) stored["groups"] = to_array(groups_);
  return stored;
}

std::size_t Sketch::shared_groups(const Table& table) const {
  return std::ranges::count_if(group_hashes(table), [&](std::uint64_t hash) {
    return std::ranges::binary_search(groups_, hash);
  });
}

bool Sketch::overlaps(const std::vector<std::uint64_t>& hashes, const Table& table,
                      bool uses_target) const {
  if (sum_ == sum_of(hashes, table, uses_target)) return true;
  std::vector<std::uint64_t> sampled = sorted_short(hashes, ceiling_);
  keep_different(sampled);
  const auto shared = std::ranges::count_if(
      sampled, [&](std::uint64_t hash) { return std::ranges::binary_search(least_, hash); });
  if (shared == 0 || chance_ == 1) return false;
  const bounds::Binomial by_chance{static_cast<double>(sampled.size()), chance_};
  return by_chance.log_above(static_cast<double>(shared - 1)).value < std::log(kFalseRefusal);
}

}  // namespace riskcert
