// Python's extension has its own `fold_unicode`, so that pip needs no utf8proc.
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "riskcert/words.hpp"

namespace riskcert {
namespace {

/// Bytes that are no UTF-8 stay as they are.
std::string mapped(std::string_view text, int more) {
  utf8proc_uint8_t* start = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &start,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_STABLE | more));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(start, std::free);
  return size < 0 ? std::string(text) : std::string(start, start + size);
}

}  // namespace

std::string fold_unicode(std::string_view text, bool folds_case) {
  const std::string normal = mapped(text, 0);
  return folds_case ? mapped(normal, UTF8PROC_CASEFOLD) : normal;
}

}  // namespace riskcert
