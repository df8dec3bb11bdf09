// Scratch memory for the lanes of one warp: FDGMalloc (Widmer, Wodniok, Weber and Goesele, 2013).
// Blocks are cut from superblocks, which are chunks of a heap, and are all freed together.
// docs/warp_arena.md shows its use.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/heap.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/detail/single_lane.hpp>

namespace vespid {
namespace detail {

/// Stands at the start of every block that an arena takes from its heap.
struct alignas(unit_bytes) superblock {
  /// The room in a superblock that fills a chunk. A larger request gets a superblock of its own
  /// size.
  static constexpr std::uint32_t units = chunk_units - 1;

  superblock* next;
  std::uint64_t used;  ///< The units handed out so far. The count may pass the superblock's end.

  [[nodiscard]] VESPID_HOST_DEVICE std::byte* room() {
    return reinterpret_cast<std::byte*>(this + 1);
  }
};

/// Fills the start of an arena's first superblock, which stays until the arena ends.
struct arena_header {
  static constexpr std::uint32_t units = 1;

  superblock first;     ///< All other superblocks are chained from its `next`.
  superblock* current;  ///< The superblock that blocks are being cut from.

  VESPID_HOST_DEVICE void reset() { *this = {{nullptr, units}, &first}; }
};

static_assert(sizeof(superblock) == unit_bytes &&
              sizeof(arena_header) == (1 + arena_header::units) * unit_bytes);

inline namespace VESPID_BACKEND {

/// atomic_add by all of `lanes`: lanes that name the same place share one atomic operation, and get
/// their stretches in order. It sums bit by bit with votes, which work whatever gaps a group has.
template <class Group>
VESPID_DEVICE std::uint64_t add_in_order(Group lanes, std::uint64_t& place, std::uint32_t amount) {
  const std::uint64_t address = reinterpret_cast<std::uintptr_t>(&place);
  const std::uint32_t peers = lanes.match(static_cast<std::uint32_t>(address)) &
                              lanes.match(static_cast<std::uint32_t>(address >> 32));
  std::uint64_t before = 0;
  std::uint64_t total = 0;
  for (unsigned bit = 0; any(lanes, amount != 0); ++bit, amount /= 2) {
    const std::uint32_t voters = lanes.ballot(amount % 2 == 1) & peers;
    before += std::uint64_t{rank_among(lanes, voters)} << bit;
    total += std::uint64_t{count_bits(voters)} << bit;
  }
  const std::uint64_t first = rank_among(lanes, peers) == 0 ? atomic_add(place, total) : 0;
  return lanes.shuffle(first, lowest_bit(peers)) + before;
}

}  // namespace VESPID_BACKEND
}  // namespace detail

inline namespace VESPID_BACKEND {

/// A local variable of a kernel. The lanes that start it together are its members, and all of them
/// must reach tidy_up() and the destructor, which wait for the others. Heap is any heap_ref.
template <class Heap, class Members = decltype(detail::active_lanes())>
class warp_arena {
 public:
  /// The members are the lanes that happen to be here with one heap: any subset of a warp.
  VESPID_DEVICE explicit warp_arena(const Heap& heap) : warp_arena(heap.peers(), heap) {}

  /// The members are a whole warp_group. Starting takes 8 KiB from the heap; if it has no room for
  /// that, every allocation gives null.
  VESPID_DEVICE warp_arena(Members members, const Heap& heap) : members_(members), heap_(heap) {
    header_ = detail::lane_subset(members_, true).once([&] {
      auto* const header = static_cast<detail::arena_header*>(take(heap_, detail::chunk_bytes));
      if (header != nullptr) header->reset();
      return header;
    });
    members_.sync();
  }

  warp_arena(const warp_arena&) = delete;
  warp_arena& operator=(const warp_arena&) = delete;

  /// Gives everything back to the heap.
  VESPID_DEVICE ~warp_arena() {
    on_one_member([&] {
      free_superblocks();
      give_back(heap_, header_);
    });
  }

  /// Any members may allocate, at any time. Returns a block aligned to 16 bytes; or null if `bytes`
  /// is 0, or if the heap has no room for it.
  [[nodiscard]] VESPID_DEVICE void* allocate(std::size_t bytes) const {
    if (header_ == nullptr || bytes == 0 || bytes > max_heap_bytes) return nullptr;
    const auto units = static_cast<std::uint32_t>(detail::divide_up(bytes, detail::unit_bytes));
    if (units <= superblock::units) return cut(units);
    superblock* const own = add_superblock(sizeof(superblock) + bytes, units);
    return own == nullptr ? nullptr : own->room();
  }

  /// Frees all blocks. The arena can be used again.
  VESPID_DEVICE void tidy_up() const {
    on_one_member([&] {
      free_superblocks();
      header_->reset();
    });
  }

 private:
  using superblock = detail::superblock;

  // The heap's code is long and seldom needed, so a kernel gets only one copy of it.
  VESPID_NOINLINE static VESPID_DEVICE void* take(Heap heap, std::size_t bytes) {
    return heap.allocate(detail::single_lane{}, bytes);
  }
  VESPID_NOINLINE static VESPID_DEVICE void give_back(Heap heap, void* block) {
    heap.free(detail::single_lane{}, block);
  }

  /// The one lane whose block would cross the end of the superblock fetches the next superblock.
  /// The lanes behind it try again. No lane waits for that lane at a vote, so members may have
  /// diverged in any way.
  [[nodiscard]] VESPID_DEVICE std::byte* cut(std::uint32_t units) const {
    for (;; detail::pause()) {
      superblock* const current = detail::atomic_load<detail::acquire>(header_->current);
      const std::uint64_t start =
          detail::add_in_order(detail::active_lanes(), current->used, units);
      if (start + units <= superblock::units) return current->room() + start * detail::unit_bytes;
      if (start > superblock::units) continue;

      superblock* const fresh = add_superblock(detail::chunk_bytes, units);
      if (fresh == nullptr) {
        // No block starts after this one, so the cursor can go back, for the others to try.
        detail::atomic_store(current->used, start);
        return nullptr;
      }
      detail::atomic_store<detail::release>(header_->current, fresh);
      return fresh->room();
    }
  }

  [[nodiscard]] VESPID_DEVICE superblock* add_superblock(std::size_t bytes,
                                                         std::uint32_t used) const {
    auto* const fresh = static_cast<superblock*>(take(heap_, bytes));
    if (fresh != nullptr) *fresh = {detail::atomic_exchange(header_->first.next, fresh), used};
    return fresh;
  }

  VESPID_DEVICE void free_superblocks() const {
    for (superblock* block = header_->first.next; block != nullptr;) {
      superblock* const next = block->next;
      give_back(heap_, block);
      block = next;
    }
  }

  /// Runs `work` after all members have come, and before any goes on.
  template <class Work>
  VESPID_DEVICE void on_one_member(Work work) const {
    members_.sync();
    if (detail::lane_subset(members_, true).rank() == 0 && header_ != nullptr) work();
    members_.sync();
  }

  Members members_;
  Heap heap_;
  detail::arena_header* header_ = nullptr;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid
