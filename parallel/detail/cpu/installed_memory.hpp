// Linux promises more memory than it has, and kills the process that uses it. So a host allocation
// seldom fails, and a large one must first be compared with the installed memory.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <optional>

namespace vespid::detail {

inline std::size_t installed_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

/// How many bytes of addresses the process may have, if `ulimit -v` has limited them.
inline std::optional<std::size_t> address_limit() {
  rlimit addresses{};
  getrlimit(RLIMIT_AS, &addresses);
  if (addresses.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return addresses.rlim_cur;
}

}  // namespace vespid::detail
