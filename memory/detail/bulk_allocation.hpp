// Bulk allocation: allocates and frees many pages of an Ouroboros heap at once, with a whole grid
// that has the heap to itself. Where the warp allocator's threads wait for each other, the grid's
// threads meet at barriers:
//
//   assign_ranks     each request gets its rank within its size class (page_requests.hpp)
//   plan             all groups see from the totals what the pool must supply, and if it has room
//   prepare          the groups fetch the new slabs, and the queues' new segments
//   allocate, free   a rank names an entry of a queue, or else a page of a new slab
//   commit           the queues' brokers and the pool are brought up to date
//
// Until `prepare` nothing has changed, and after it nothing can fail.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/detail/page_manager.hpp>
#include <vespid/memory/detail/page_requests.hpp>
#include <vespid/memory/detail/queues/array_queue.hpp>
#include <vespid/memory/detail/warp_allocator.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using bulk_manager = page_manager<array_queue>;
using bulk_allocator = warp_allocator<bulk_manager>;

/// Where the pages of all requests come from and go to, for each size class. Every group keeps a
/// copy in its shared memory.
class bulk_allocation {
 public:
  /// Works out the plan from the totals. Returns whether the pool has room for it.
  VESPID_DEVICE bool plan(group lanes, const bulk_allocator& heap, const class_counts& totals) {
    const std::int64_t spare_words = heap.pool.state()->spare_words;
    pool_demand before{};
    lanes.sync();
    for (std::uint32_t first = 0; first < page_classes; first += group::size) {
      const std::uint32_t c = first + lanes.rank();
      const pool_demand own =
          c < page_classes ? plan_class(heap, c, totals.classes[c]) : pool_demand{};
      const pool_demand through = before + inclusive_sum(lanes, own);
      if (c < page_classes) ends_[c] = through;
      before = lanes.shuffle(through, group::size - 1);
    }
    lanes.sync();
    return before.words == 0 || before.words <= spare_words;
  }

  /// Takes the new slabs, at most one for each page allocated, and lists them in `slabs`. It ends
  /// in a barrier if it does anything.
  VESPID_DEVICE void prepare(grid all, const bulk_allocator& heap, chunk_id* slabs) const {
    const pool_demand total = ends_[page_classes - 1];
    if (total.slabs == 0 && total.segments == 0) return;
    const group lanes = all.lanes();
    for (std::size_t i = all.group_index() * group::size + lanes.rank(); i < total.slabs;
         i += all.groups() * group::size) {
      const auto c = partition_point(0U, page_classes, [&](auto k) { return ends_[k].slabs <= i; });
      slabs[i] = heap.pool.take_reserved();
      heap.pool.tags()[slabs[i]] = static_cast<std::uint8_t>(c + 1);
    }
    for (std::size_t i = from_last(all); i < total.segments; i += all.groups()) {
      const auto c =
          partition_point(0U, page_classes, [&](auto k) { return ends_[k].segments <= i; });
      const std::uint64_t end = divide_up(classes_[c].new_tail(), chunk_words);
      queue_of(heap, c).create_segment(lanes, heap.pool, end - (ends_[c].segments - i));
    }
    all.sync();
  }

  [[nodiscard]] VESPID_DEVICE block_id allocate(const bulk_allocator& heap, const chunk_id* slabs,
                                                const page_request& request) const {
    const class_plan& own = classes_[request.allocate_class];
    return request.allocate_rank < own.from_queue
               ? queue_of(heap, request.allocate_class)
                     .read_no_wait(heap.pool, own.head + request.allocate_rank)
               : new_page(slabs, request.allocate_class, request.allocate_rank - own.from_queue);
  }

  /// Queues a freed page, which keeps its contents.
  VESPID_DEVICE void free(const bulk_allocator& heap, const page_request& request,
                          block_id page) const {
    const class_plan& own = classes_[request.free_class];
    queue_of(heap, request.free_class)
        .put_no_wait(heap.pool, own.tail + own.unused + request.free_rank, page);
  }

  /// Queues the pages of the new slabs that no request needs. It runs between the same barriers as
  /// allocate and free.
  VESPID_DEVICE void queue_unused_pages(grid all, const bulk_allocator& heap,
                                        const chunk_id* slabs) const {
    for (auto c = static_cast<std::uint32_t>(from_last(all)); c < page_classes; c += all.groups()) {
      const class_plan& own = classes_[c];
      for (std::uint32_t i = all.lanes().rank(); i < own.unused; i += group::size) {
        queue_of(heap, c).put_no_wait(heap.pool, own.tail + i,
                                      new_page(slabs, c, own.from_slabs + i));
      }
    }
  }

  VESPID_DEVICE void commit(grid all, const bulk_allocator& heap) const {
    const group lanes = all.lanes();
    for (auto c = static_cast<std::uint32_t>(from_last(all)); c < page_classes; c += all.groups()) {
      const class_plan& own = classes_[c];
      const std::uint64_t new_head = own.head + own.from_queue;
      queue_of(heap, c).finish_reading(lanes, heap.pool, own.head, new_head);
      if (lanes.rank() != 0) continue;
      broker& positions = heap.bins[c].freed.positions();
      positions.head = new_head;
      positions.tail = own.new_tail();
      positions.count = static_cast<std::int64_t>(own.new_tail() - new_head);
      if (c == 0) heap.pool.state()->spare_words -= ends_[page_classes - 1].words;
    }
  }

 private:
  struct class_plan {
    std::uint64_t head;
    std::uint64_t tail;
    std::uint32_t from_queue;
    std::uint32_t from_slabs;
    std::uint32_t unused;
    std::uint32_t freed;

    [[nodiscard]] VESPID_DEVICE std::uint64_t new_tail() const { return tail + unused + freed; }
  };

  /// What the pool must supply.
  struct pool_demand {
    std::uint32_t slabs;
    std::uint32_t segments;
    std::int64_t words;

    VESPID_DEVICE pool_demand operator+(const pool_demand& other) const {
      return {slabs + other.slabs, segments + other.segments, words + other.words};
    }
  };

  /// The last groups are the least likely to have other work.
  static VESPID_DEVICE std::size_t from_last(grid all) {
    return all.groups() - 1 - all.group_index();
  }

  static VESPID_DEVICE const array_queue& queue_of(const bulk_allocator& heap, std::uint32_t c) {
    return heap.bins[c].freed.pages();
  }

  VESPID_DEVICE pool_demand plan_class(const bulk_allocator& heap, std::uint32_t c,
                                       const class_counts::counter& counted) {
    const broker& positions = heap.bins[c].freed.positions();
    const size_class kind(c);
    class_plan own{.head = positions.head, .tail = positions.tail, .freed = counted.freed()};
    own.from_queue = static_cast<std::uint32_t>(
        minimum{}(std::uint64_t{counted.allocated()}, own.tail - own.head));
    own.from_slabs = counted.allocated() - own.from_queue;
    const std::uint32_t slabs = divide_up(own.from_slabs, kind.pages());
    own.unused = slabs * kind.pages() - own.from_slabs;
    classes_[c] = own;
    const auto segments = static_cast<std::uint32_t>(divide_up(own.new_tail(), chunk_words) -
                                                     divide_up(own.tail, chunk_words));
    return {slabs, segments, slabs * bulk_manager::slab_cost(kind)};
  }

  [[nodiscard]] VESPID_DEVICE block_id new_page(const chunk_id* slabs, std::uint32_t c,
                                                std::uint32_t number) const {
    const size_class kind(c);
    const std::uint32_t first_slab = c > 0 ? ends_[c - 1].slabs : 0;
    return slabs[first_slab + number / kind.pages()] * chunk_units +
           number % kind.pages() * kind.units();
  }

  class_plan classes_[page_classes];
  pool_demand ends_[page_classes];  ///< The demand of each class and all classes before it.
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
