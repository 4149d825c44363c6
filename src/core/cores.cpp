// The formats are those of proc(5) and cgroups(7).
#include "core/cores.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace riskcert {
namespace {

namespace fs = std::filesystem;

bool lists_cpu(const std::string& names) {
  return ("," + names + ",").find(",cpu,") != std::string::npos;
}

/// The list of mounts writes a space or backslash in octal, as \040.
std::string without_escapes(std::string path) {
  for (std::size_t at = 0; at + 3 < path.size(); ++at) {
    if (path[at] != '\\') continue;
    unsigned code = 0;
    std::from_chars(&path[at + 1], &path[at + 4], code, 8);
    path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

/// Version 1 has a hierarchy for each list of controllers, and version 2 one without a list.
fs::path own_group(const fs::path& root, bool is_version_2) {
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (is_version_2 ? controllers.empty() : lists_cpu(controllers)) return group;
  }
  return {};
}

/// No limit is written as "max" or as -1.
std::optional<std::size_t> quota_in(const fs::path& folder, bool is_version_2) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (is_version_2) {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return 1 + (quota - 1) / period;
}

std::size_t allowed_processors() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

std::optional<std::size_t> cpu_quota(const fs::path& root) {
  std::optional<std::size_t> least;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const std::size_t dash = line.find(" - cgroup");
    if (dash == std::string::npos) continue;
    std::string unused;
    std::string top;
    std::string place;
    std::string type;
    std::string options;
    std::istringstream(line) >> unused >> unused >> unused >> top >> place;
    std::istringstream(line.substr(dash)) >> unused >> type >> unused >> options;
    const bool is_version_2 = type == "cgroup2";
    if (!is_version_2 && !lists_cpu(options)) continue;

    // A container may have mounted only the part of the hierarchy from its own group down.
    const fs::path below = own_group(root, is_version_2).lexically_relative(without_escapes(top));
    if (below.empty() || *below.begin() == "..") continue;
    fs::path folder = root / fs::path(without_escapes(place)).relative_path();
    for (const fs::path& step : "." / below) {
      const std::optional<std::size_t> quota = quota_in(folder /= step, is_version_2);
      if (quota && (!least || quota < least)) least = quota;
    }
  }
  return least;
}

std::size_t usable_cores() {
  // Read once, as that takes longer than a small prediction.
  static const std::optional<std::size_t> kQuota = cpu_quota("/");
  const std::size_t processors = allowed_processors();
  return std::min(processors, kQuota.value_or(processors));
}

}  // namespace riskcert
