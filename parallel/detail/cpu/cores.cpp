#include <vespid/parallel/detail/cpu/cores.hpp>

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace vespid::detail {
namespace {

constexpr int no_quota = std::numeric_limits<int>::max();

// Without a quota, version 2 of control groups has "max" in place of a number, and version 1 has
// -1.
int quota_in(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (std::ifstream both(group / "cpu.max"); both) {
    both >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return no_quota;
  return static_cast<int>(std::min<std::int64_t>(((quota - 1) / period) + 1, no_quota));
}

// A container may see its own group at the mount point, and the rest of the path is then absent.
int tightest_quota(std::filesystem::path folder, const std::filesystem::path& group) {
  int tightest = quota_in(folder);
  for (const std::filesystem::path& name : group.relative_path()) {
    tightest = std::min(tightest, quota_in(folder /= name));
  }
  return tightest;
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  const std::filesystem::path mounts = root / "sys/fs/cgroup";
  std::ifstream groups(root / "proc/self/cgroup");
  int tightest = no_quota;
  // A line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers.
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    if (controllers.empty()) {
      tightest = std::min(tightest, tightest_quota(mounts, group));
    } else if (("," + controllers + ",").find(",cpu,") != std::string::npos) {
      tightest = std::min(tightest, tightest_quota(mounts / "cpu", group));
    }
  }
  return tightest == no_quota ? std::nullopt : std::optional(tightest);
}

int usable_cores() {
  std::array<cpu_set_t, 8> allowed{};  // One set has room for only 1,024 cores.
  sched_getaffinity(0, sizeof allowed, allowed.data());
  const int cores = CPU_COUNT_S(sizeof allowed, allowed.data());
  return std::clamp(cores, 1, cpu_quota().value_or(no_quota));
}

}  // namespace vespid::detail
