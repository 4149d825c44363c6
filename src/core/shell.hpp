#pragma once

#include <string>
#include <string_view>

namespace riskcert {

/// Printable text that a POSIX shell reads as exactly this one word, running nothing in it.
std::string shell_word(std::string_view word);

}  // namespace riskcert
