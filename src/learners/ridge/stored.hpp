// Members in a model file, and the checks on every number that is read from one.
#pragma once

#include <limits>
#include <vector>

#include "core/json.hpp"
#include "learners/ridge/member.hpp"

namespace riskcert::ridge {

inline constexpr double kAnyFinite = std::numeric_limits<double>::max();
/// Numbers without a unit are at most this, so that no prediction can overflow.
inline constexpr double kModest = 1e31;

double read_number(const Field& stored, double least, double most);
/// Exactly `count` numbers, none larger in size than `largest`.
std::vector<double> read_numbers(const Field& stored, std::size_t count, double largest = kModest);
/// Whole numbers below `end`, each above the one before.
std::vector<std::size_t> read_ascending(const Field& stored, std::size_t end);
/// From 1 to `most` items.
std::vector<Field> read_items(const Field& stored, std::size_t most);

json::value member_to_json(const Member& member);
Member member_from_json(const Field& stored, std::size_t outputs, std::size_t centres);

}  // namespace riskcert::ridge
