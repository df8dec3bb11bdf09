// The first step of a bulk allocation (bulk_allocation.hpp): threads say which pages they will
// allocate and free, and get a rank for each. Nothing in the heap changes yet.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/detail/size_class.hpp>
#include <vespid/parallel/detail/group.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail {

/// One page to allocate and one to free. A class of page_classes or more means that there is no
/// such page.
struct page_request {
  static constexpr std::uint8_t none = 0xFF;

  std::uint32_t allocate_rank = 0;
  std::uint32_t free_rank = 0;
  std::uint8_t allocate_class = none;
  std::uint8_t free_class = none;

  [[nodiscard]] VESPID_HOST_DEVICE bool allocates() const { return allocate_class < page_classes; }
  [[nodiscard]] VESPID_HOST_DEVICE bool frees() const { return free_class < page_classes; }
};

/// How many pages of each size class are to be allocated and freed. It starts as all zeros.
struct class_counts {
  struct counter {
    /// The pages freed in the high half and those allocated in the low, so that one addition counts
    /// both.
    alignas(cache_line) std::uint64_t counts;

    [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t allocated() const {
      return static_cast<std::uint32_t>(counts);
    }
    [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t freed() const {
      return static_cast<std::uint32_t>(counts >> 32);
    }
  } classes[page_classes];
};

inline namespace VESPID_BACKEND {

/// Adds up a group's requests in its shared memory, so that it adds to each of the class_counts
/// once.
class request_counter {
 public:
  /// Fills in the requests' ranks. Every lane of the group calls this.
  template <std::size_t PerLane>
  VESPID_DEVICE void assign_ranks(group lanes, class_counts& totals,
                                  page_request (&requests)[PerLane]) {
    lanes.sync();
    for (std::uint32_t c = lanes.rank(); c < page_classes; c += group::size) {
      allocated_[c] = freed_[c] = 0;
    }
    lanes.sync();
    VESPID_UNROLL
    for (page_request& request : requests) {
      if (request.allocates())
        request.allocate_rank = atomic_add(allocated_[request.allocate_class], 1);
      if (request.frees()) request.free_rank = atomic_add(freed_[request.free_class], 1);
    }
    lanes.sync();
    for (std::uint32_t c = lanes.rank(); c < page_classes; c += group::size) {
      const std::uint64_t counts = std::uint64_t{freed_[c]} << 32 | allocated_[c];
      if (counts == 0) continue;
      const std::uint64_t before = atomic_add(totals.classes[c].counts, counts);
      allocated_[c] = static_cast<std::uint32_t>(before);
      freed_[c] = static_cast<std::uint32_t>(before >> 32);
    }
    lanes.sync();
    VESPID_UNROLL
    for (page_request& request : requests) {
      if (request.allocates()) request.allocate_rank += allocated_[request.allocate_class];
      if (request.frees()) request.free_rank += freed_[request.free_class];
    }
  }

 private:
  std::uint32_t allocated_[page_classes];
  std::uint32_t freed_[page_classes];
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
