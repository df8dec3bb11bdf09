#include <vespid/datasets/detail/large_arrays.hpp>

#include <sys/mman.h>

#include <string>

#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

void discard_pages(void* start, std::size_t bytes) {
  constexpr std::size_t any_page = std::size_t{64} << 10;
  if (std::align(any_page, any_page, start, bytes) == nullptr) return;
  ::madvise(start, bytes / any_page * any_page, MADV_DONTNEED);
}

void page_release::operator()(void* start) const { ::munmap(start, bytes); }

std::unique_ptr<void, page_release> map_zeros(std::size_t bytes, filling use) {
  if (bytes == 0) return nullptr;
  // One call for all of its small pages costs less than a fault for each.
  const int at_once = use == filling::dense && bytes < 2 * huge_page ? MAP_POPULATE : 0;
  void* const start =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | at_once, -1, 0);
  if (start == MAP_FAILED) {
    throw out_of_memory("the host has no room for " + std::to_string(bytes) + " more bytes");
  }
  if (use == filling::dense && at_once == 0) prefer_huge_pages(start, bytes);
  return {start, {bytes}};
}

}  // namespace vespid::detail
