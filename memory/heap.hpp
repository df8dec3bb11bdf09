// A heap from which any thread of a kernel allocates and frees: Ouroboros, in its six variants.
// Compiled by nvcc it lives on the current GPU, and otherwise on the CPU. docs/heap.md compares the
// variants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

#include <vespid/memory/detail/chunk_heap.hpp>
#include <vespid/memory/detail/chunk_manager.hpp>
#include <vespid/memory/detail/page_manager.hpp>
#include <vespid/memory/detail/queues/array_queue.hpp>
#include <vespid/memory/detail/queues/list_queue.hpp>
#include <vespid/memory/detail/queues/standard_queue.hpp>
#include <vespid/parallel/detail/peers.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/parallel/groups.hpp>

namespace vespid {

/// What a heap's queues hold.
enum class heap_manager : std::uint8_t {
  /// Freed pages. This manager is the faster; its memory changes size class only in reclaim().
  page,
  /// Chunks that have a freed page. This manager gives empty chunks to other size classes by
  /// itself.
  chunk,
};

/// Where the queues keep their entries.
enum class heap_queue : std::uint8_t {
  standard,           ///< In fixed rings beside the heap, sized for the worst case.
  virtualized_array,  ///< In chunks of the heap, found through a directory.
  virtualized_list,   ///< In chunks of the heap, linked to each other.
};

inline constexpr std::size_t min_heap_bytes = std::size_t{2} << 20;
inline constexpr std::size_t max_heap_bytes = std::size_t{detail::max_chunks} * detail::chunk_bytes;

namespace detail {
inline namespace VESPID_BACKEND {

template <heap_queue Queue>
using queue_for = std::tuple_element_t<static_cast<std::size_t>(Queue),
                                       std::tuple<standard_queue, array_queue, list_queue>>;

template <heap_manager Manager, heap_queue Queue>
using manager_for =
    std::conditional_t<Manager == heap_manager::page, page_manager<queue_for<Queue>>,
                       chunk_manager<queue_for<Queue>>>;

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

template <class Heap, class Members>
class warp_arena;

/// A handle to pass by value into kernels.
template <heap_manager Manager = heap_manager::page,
          heap_queue Queue = heap_queue::virtualized_array>
class heap_ref {
  using allocator = detail::warp_allocator<detail::manager_for<Manager, Queue>>;

 public:
  heap_ref(const allocator& blocks, std::byte* memory) : blocks_(blocks), memory_(memory) {}

  // Any thread may call these at any time.

  /// Returns a block aligned to 16 bytes; or null if `bytes` is 0, or if the heap has no room for
  /// it.
  [[nodiscard]] VESPID_DEVICE void* allocate(std::size_t bytes) const {
    return allocate(peers(), bytes);
  }
  /// Frees a block that allocate() gave to any thread, or does nothing for null. It never fails.
  VESPID_DEVICE void free(void* block) const { free(peers(), block); }

  // Every lane of a warp_group calls these together, with 0 or null if it needs nothing.

  template <class Group>
  [[nodiscard]] VESPID_DEVICE void* allocate(Group lanes, std::size_t bytes) const {
    const std::size_t units =
        bytes > max_heap_bytes ? 0 : detail::divide_up(bytes, detail::unit_bytes);
    const detail::block_id block = blocks_.allocate(lanes, static_cast<std::uint32_t>(units));
    return block == detail::no_block ? nullptr : memory_ + std::size_t{block} * detail::unit_bytes;
  }

  template <class Group>
  VESPID_DEVICE void free(Group lanes, void* block) const {
    blocks_.free(lanes, block == nullptr ? detail::no_block : id_of(block));
  }

 private:
  template <class Heap, class Members>
  friend class warp_arena;

  VESPID_DEVICE auto peers() const { return detail::peers_at(memory_); }

  [[nodiscard]] VESPID_DEVICE detail::block_id id_of(void* block) const {
    const std::size_t offset = static_cast<std::byte*>(block) - memory_;
    return static_cast<detail::block_id>(offset / detail::unit_bytes);
  }

  allocator blocks_;
  std::byte* memory_;
};

/// Owns the memory. No kernel may be using the heap during a call of its members.
template <heap_manager Manager = heap_manager::page,
          heap_queue Queue = heap_queue::virtualized_array>
class heap {
 public:
  explicit heap(std::size_t bytes)
      : memory_(detail::make_array<std::byte>(checked(bytes))),
        chunks_(reinterpret_cast<std::uint32_t*>(memory_.data())) {
    sweep();
  }

  [[nodiscard]] heap_ref<Manager, Queue> ref() { return {chunks_.ref(), memory_.data()}; }

  /// Makes all free memory that fills whole chunks available to every size, and joins neighbouring
  /// chunks for large blocks. Live blocks stay where they are.
  void reclaim() { sweep(); }

  /// The bytes in live blocks, each counted at the size of its class.
  [[nodiscard]] std::size_t used_bytes() const {
    const detail::device_scope scope(memory_.device());
    const auto pages = chunks_.live_pages();
    std::size_t units = 0;
    for (std::uint32_t i = 0; i < pages.size(); ++i)
      units += pages[i] * detail::size_class(i).units();
    return units * detail::unit_bytes;
  }

  /// The memory that the allocator's tables take beside the heap itself.
  [[nodiscard]] std::size_t table_bytes() const { return chunks_.table_bytes(); }

 private:
  static std::size_t checked(std::size_t bytes) {
    if (bytes < min_heap_bytes || bytes > max_heap_bytes) {
      throw invalid_input("a heap must have at least 2 MiB and less than 64 GiB, not " +
                          std::to_string(bytes) + " bytes");
    }
    return bytes;
  }

  void sweep() {
    const detail::device_scope scope(memory_.device());
    chunks_.sweep(static_cast<std::uint32_t>(memory_.size() / detail::chunk_bytes));
    scope->finish();
  }

  device_array<std::byte> memory_;
  detail::chunk_heap<detail::manager_for<Manager, Queue>> chunks_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid
