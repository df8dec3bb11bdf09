// Linux promises more memory than it has, and kills the process that uses it. So a host allocation
// seldom fails, and a large one must first be compared with the installed memory.
#pragma once

#include <unistd.h>

#include <cstddef>

namespace vespid::detail {

inline std::size_t installed_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

}  // namespace vespid::detail
