#pragma once

#include <string_view>

namespace riskcert {

/// A format that is no text.
struct OtherFormat {
  std::string_view title;
  /// How the file starts, and what follows somewhere near.
  std::string_view signature;
  std::string_view sign;
  /// For one that the Python package reads: its name there, and the extra that it needs.
  std::string_view name{};
  std::string_view extra{};
  /// For any other.
  std::string_view remedy{};
};

/// By a file's first bytes. Null for text.
const OtherFormat* other_format_of(std::string_view start);

}  // namespace riskcert
