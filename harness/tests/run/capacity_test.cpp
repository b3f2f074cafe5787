// The limits of containers, read from made-up copies of /proc and /sys.
#include "run/capacity.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <map>
#include <thread>

namespace pipediff {
namespace {

constexpr int64_t gib = int64_t{1} << 30;
constexpr auto unified = "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

/// The cores and the bytes that a machine with 64 and 100 GiB has left.
std::pair<int, int64_t> limits(const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  for (const auto& [name, content] : files) write_file(root.path() / name, content, Durability::disposable);
  const Capacity capacity = within_control_groups({64, 100 * gib}, root.path());
  return {capacity.cores, capacity.memory_bytes};
}

TEST(Capacity, WithoutControlGroupsItIsTheMachines) { EXPECT_EQ(limits({}), std::pair(64, 100 * gib)); }

TEST(Capacity, ReadsVersion2AndRoundsCoresUp) {
  EXPECT_EQ(limits({{"proc/self/cgroup", "0::/\n"},
                    {"proc/self/mountinfo", unified},
                    {"sys/fs/cgroup/cpu.max", "250000 100000\n"},
                    {"sys/fs/cgroup/memory.max", "2147483648\n"}}),
            std::pair(3, 2 * gib));
}

TEST(Capacity, TheTightestGroupAboveCounts) {
  EXPECT_EQ(limits({{"proc/self/cgroup", "0::/pod/job:1\n"},
                    {"proc/self/mountinfo", unified},
                    {"sys/fs/cgroup/pod/cpu.max", "400000 100000\n"},
                    {"sys/fs/cgroup/pod/memory.max", "max\n"},
                    {"sys/fs/cgroup/pod/job:1/cpu.max", "max 100000\n"},
                    {"sys/fs/cgroup/pod/job:1/memory.high", "1073741824\n"},
                    {"sys/fs/cgroup/pod/other/cpu.max", "100000 100000\n"}}),
            std::pair(4, gib));
}

TEST(Capacity, ReadsVersion1WhereOnlyTheContainersPartIsMounted) {
  std::map<std::string, std::string> files{
      {"proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/\n"},
      {"proc/self/mountinfo",
       "41 36 0:37 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
       "42 36 0:38 /docker/abc /my\\040groups/memory ro master:9 - cgroup cgroup rw,memory\n"
       "43 36 0:38 /docker/xyz /neighbour ro - cgroup cgroup rw,memory\n"},
      {"neighbour/memory.limit_in_bytes", "1000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
      {"my groups/memory/memory.limit_in_bytes", "3221225472\n"}};
  EXPECT_EQ(limits(files), std::pair(1, 3 * gib));
  files["sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "-1\n";
  files["my groups/memory/memory.limit_in_bytes"] = "9223372036854771712\n";
  EXPECT_EQ(limits(files), std::pair(64, 100 * gib));
}

TEST(Capacity, MemoryLimitsTheJobsToo) {
  EXPECT_EQ((Capacity{8, 100 * gib}.jobs()), 8);
  EXPECT_EQ((Capacity{8, gib}.jobs()), 3);
  EXPECT_EQ((Capacity{8, gib / 100}.jobs()), 1);
}

TEST(MemoryGate, SmallModulesRunTogether) {
  MemoryGate gate({4, 2 * gib});
  std::latch all_inside(4);
  std::vector<std::jthread> lanes;
  lanes.reserve(4);
  for (int lane = 0; lane < 4; ++lane)
    lanes.emplace_back([&] { gate.run(10'000, 2, [&] { all_inside.arrive_and_wait(); }); });
  lanes.clear();
  EXPECT_TRUE(all_inside.try_wait());
}

TEST(MemoryGate, ModulesThatDoNotFitRunOneAtATime) {
  MemoryGate gate({4, 2 * gib});
  EXPECT_THROW(gate.run(gib, 2, [] { throw std::runtime_error("gives its memory back"); }), std::runtime_error);
  std::atomic<int> inside = 0;
  const auto work = [&] {
    EXPECT_EQ(++inside, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    --inside;
  };
  std::vector<std::jthread> lanes;
  for (const int64_t bytes : {gib, gib / 256, gib / 256, gib})
    lanes.emplace_back([&, bytes] { gate.run(bytes, 2, work); });
}

}  // namespace
}  // namespace pipediff
