#include <vespid/parallel/detail/cpu/memory_hints.hpp>

#include <sys/mman.h>

#include <memory>

namespace vespid::detail {

void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  ::madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace vespid::detail
