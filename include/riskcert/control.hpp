#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace riskcert {

/// How a long call runs. Nothing here changes its answer.
/// Both callbacks run on the calling thread only, at most 20 times a second.
struct Control {
  /// 0 uses every core that the process's affinity mask and CPU quota allow.
  std::size_t threads = 0;
  /// Return true to end the call with `Interrupted`.
  std::function<bool()> should_stop{};
  /// Told what is being done, and roughly what share of it is finished.
  std::function<void(std::string_view stage, double share)> progress{};
};

}  // namespace riskcert
