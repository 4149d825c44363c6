#include "numerics/tiles.hpp"

#include <cstdlib>
#include <string>

#include "riskcert/message.hpp"

namespace riskcert {
namespace {

const Tiles* choose_tiles() {
  const std::vector<const Tiles*> paths = available_tiles();
  const char* wanted = std::getenv("RISKCERT_ISA");  // NOLINT(concurrency-mt-unsafe): read once
  if (wanted == nullptr || *wanted == '\0') return paths.back();
  std::string names;
  for (const Tiles* path : paths) {
    if (std::string_view(wanted) == path->name) return path;
    add_to_list(names, path->name);
  }
  fail("RISKCERT_ISA is \"", wanted, "\", but this processor runs only ", names);
}

}  // namespace

std::vector<const Tiles*> available_tiles() {
  std::vector<const Tiles*> paths{&kScalarTiles};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) paths.push_back(&kAvx2Tiles);
  if (__builtin_cpu_supports("avx512f")) paths.push_back(&kAvx512Tiles);
#elif defined(__aarch64__)
  paths.push_back(&kNeonTiles);
#endif
  return paths;
}

const Tiles& tiles() {
  static const Tiles* const kChosen = choose_tiles();
  return *kChosen;
}

}  // namespace riskcert
