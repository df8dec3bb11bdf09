#include <vespid/parallel/detail/cpu/memory_hints.hpp>

#include <sys/mman.h>

#include <memory>

#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {

void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  ::madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void fault_in(void* start, std::size_t bytes) {
  constexpr std::size_t small_page = 4096;
  auto* const room = static_cast<volatile char*>(start);
  share_stretches(bytes, huge_page, [room](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; at += small_page) room[at] = 0;
  });
}

}  // namespace vespid::detail
