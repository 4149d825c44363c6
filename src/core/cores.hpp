// How many threads this process can keep busy.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace riskcert {

/// The processors of its affinity mask, or its CPU quota if that is fewer.
std::size_t usable_cores();

/// The least CPU quota of its control group and those above, in processors, rounded up. `root`
/// stands for "/".
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root);

}  // namespace riskcert
