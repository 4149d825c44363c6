#include "core/cores.hpp"

#include <fstream>
#include <map>
#include <thread>

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include "riskcert/text.hpp"

namespace riskcert {
namespace {

using Files = std::map<std::string, std::string>;

/// The quota on a system that has only these files, or 0 if it has none.
std::size_t quota_with(const std::string& groups, const std::string& mounts, Files files) {
  const std::filesystem::path root = concat(testing::TempDir(), "riskcert-root-", getpid());
  files.insert({{"proc/self/cgroup", groups}, {"proc/self/mountinfo", mounts}});
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const std::size_t quota = cpu_quota(root).value_or(0);
  remove_all(root);
  return quota;
}

constexpr const char* kUnified =
    "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 21 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST(Cores, AQuotaIsRoundedUp) {
  for (const auto& [text, expected] : std::map<std::string, std::size_t>{{"200000 100000", 2},
                                                                         {"250000 100000", 3},
                                                                         {"1000 100000", 1},
                                                                         {"max 100000", 0},
                                                                         {"5000 0", 0},
                                                                         {"", 0}}) {
    EXPECT_EQ(quota_with("0::/", kUnified, {{"cg/cpu.max", text}}), expected) << text;
  }
  EXPECT_EQ(quota_with("", "", {}), 0);
}

TEST(Cores, TheLeastOfNestedQuotasHolds) {
  const Files files{{"cg/pod/cpu.max", "300000 100000"},
                    {"cg/pod/a:b/cpu.max", "max 100000"},
                    {"cg/pod/a:b/job/cpu.max", "800000 100000"},
                    {"cg/pod/small/cpu.max", "50000 50000"}};
  EXPECT_EQ(quota_with("0::/pod/a:b/job", kUnified, files), 3);
  EXPECT_EQ(quota_with("0::/pod/small", kUnified, files), 1);
  EXPECT_EQ(quota_with("0::/", kUnified, files), 0);
  EXPECT_EQ(quota_with("0::/../pod", kUnified, {{"cg/cpu.max", "1 1"}}), 0);
}

TEST(Cores, VersionOneIsReadWhereItsCpuControllerIsMounted) {
  const std::string mounts =
      "31 21 0:27 /box\\134x2d1 /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
      "32 21 0:28 /box\\134x2d1 /cg/c\\040p rw - cgroup cgroup rw,cpu,cpuacct\n"
      "33 21 0:29 / /cg/unified rw - cgroup2 cgroup2 rw";
  Files files{{"cg/cpuset/cpu.cfs_quota_us", "100"}, {"cg/cpuset/cpu.cfs_period_us", "100"},
              {"cg/c p/cpu.cfs_quota_us", "400000"}, {"cg/c p/cpu.cfs_period_us", "100000"},
              {"cg/c p/job/cpu.cfs_quota_us", "-1"}, {"cg/c p/job/cpu.cfs_period_us", "100000"}};
  const std::string groups = "5:cpuset:/box\\x2d1\n4:cpu,cpuacct:/box\\x2d1/job\n0::/";
  EXPECT_EQ(quota_with(groups, mounts, files), 4);
  files["cg/c p/job/cpu.cfs_quota_us"] = "150000";
  EXPECT_EQ(quota_with(groups, mounts, files), 2);
  EXPECT_EQ(quota_with("4:cpu,cpuacct:/elsewhere", mounts, files), 0);
}

#ifdef __linux__
TEST(Cores, TheAffinityMaskLimitsThem) {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}
#endif

}  // namespace
}  // namespace riskcert
