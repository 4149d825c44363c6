// Cells that are one number, but may name different things, like the versions 3.1 and 3.10.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace riskcert {

/// From here on, neighbouring whole numbers round to one double.
inline constexpr double kInexactWholeNumbers = 0x1p53;
/// Classes such as 0.5 and 1.5 are few.
inline constexpr std::size_t kMostFractionalClasses = 10;

/// Looks for such a pair, or a number too long for a double, in one column. Short whole numbers are
/// none: 1 and 1.0 are the same class.
class NumberSpellings {
 public:
  /// A column with more different fractions than `most_values` holds quantities, and has no pair.
  explicit NumberSpellings(std::size_t most_values) : most_values_(most_values) {}

  /// Returns whether its spelling may matter.
  bool add(std::string_view cell, double value);
  [[nodiscard]] bool has_twins() const { return has_twins_ && spellings_.size() <= most_values_; }

 private:
  std::size_t most_values_;
  std::unordered_map<double, std::string> spellings_;
  bool has_twins_ = false;
  std::size_t fewest_decimals_ = -1;
  std::size_t most_padded_ = 0;
};

/// Whether two spellings of one number are such a pair.
bool are_twin_numerals(std::string_view one, std::string_view other);

}  // namespace riskcert
