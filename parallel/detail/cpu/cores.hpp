// How many cores the process may use.
#pragma once

#include <filesystem>
#include <optional>

namespace vespid::detail {

/// The tightest CPU quota of the process's control group and those above it, in cores, rounded up.
/// `root` is where /proc and /sys are.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The cores that the calling thread may run on, or its quota if that is less.
int usable_cores();

}  // namespace vespid::detail
