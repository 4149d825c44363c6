// When two words are one category or label.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "table/spelling.hpp"

namespace riskcert {

inline bool is_declared(const Column& column) { return column.declared != Declared::nothing; }

/// A label or other value. Numbers come first, by value, and then words, by their bytes.
struct Label {
  std::variant<double, std::string> value;
  /// Its spelling, if that was declared. It then tells "1.1" from "1.10".
  std::string declared{};

  [[nodiscard]] std::string name() const;
  bool operator<(const Label& other) const {
    return value != other.value ? value < other.value : declared < other.declared;
  }
};

/// The word at a position in a text column's `words`.
Label label_of(const Column& column, std::size_t code);

/// The number that stands for a name, of which there may be millions. It is negative and huge, so
/// that it meets no number that a file would use as a name.
double stand_in(std::string_view name);

/// A model's categories or classes, among which later words are looked up.
class Vocabulary {
 public:
  static constexpr std::size_t kUnknown = std::numeric_limits<std::size_t>::max();

  /// `known` must outlive the vocabulary.
  explicit Vocabulary(std::span<const std::string> known, Spelling spelling = Spelling::loose);

  /// The position of this very word, or else of the only one with its key.
  [[nodiscard]] std::size_t find(std::string_view word) const;
  /// The same for each of a column's words. Those that it declares apart are kept apart.
  [[nodiscard]] std::vector<std::size_t> find_words(const Column& column) const;

 private:
  std::span<const std::string> known_;
  Spelling spelling_;
  std::unordered_multimap<std::string, std::size_t> by_key_;
};

}  // namespace riskcert
