// Takes and gives back many pages of an Ouroboros heap at once, with a whole grid that has the heap
// to itself. Where the warp allocator's threads wait for each other, these meet at barriers:
//
//   book       each trade gets its rank within its size class (trade_ledger.hpp)
//   draw_up    all groups see from the totals what the pool must give, and whether it can
//   prepare    they fetch the new slabs, and the queues' new segments
//   take, give a rank names an entry of a queue, or else a page of a new slab
//   settle     the queues' brokers and the pool are brought up to date
//
// Until `prepare` nothing has changed, and after it nothing can fail.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/detail/page_manager.hpp>
#include <vespid/memory/detail/queues/array_queue.hpp>
#include <vespid/memory/detail/trade_ledger.hpp>
#include <vespid/memory/detail/warp_allocator.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

using bulk_manager = page_manager<array_queue>;
using bulk_allocator = warp_allocator<bulk_manager>;

/// What a trade comes to for each size class. Every group keeps a copy in its fast memory.
class trade_terms {
 public:
  /// Returns whether the pool can pay.
  VESPID_DEVICE bool draw_up(group lanes, const bulk_allocator& heap, const trade_ledger& ledger) {
    const std::int64_t spare_words = heap.pool.state()->spare_words;
    supplies before{};
    lanes.sync();
    for (std::uint32_t first = 0; first < page_classes; first += group::size) {
      const std::uint32_t c = first + lanes.rank();
      const supplies own =
          c < page_classes ? draw_up_class(heap, c, ledger.classes[c]) : supplies{};
      const supplies through = before + inclusive_sum(lanes, own);
      if (c < page_classes) ends_[c] = through;
      before = lanes.shuffle(through, group::size - 1);
    }
    lanes.sync();
    return before.words == 0 || before.words <= spare_words;
  }

  /// `slabs` gets the new ones: at most one for each page taken. It ends in a barrier if it does
  /// anything.
  VESPID_DEVICE void prepare(grid all, const bulk_allocator& heap, chunk_id* slabs) const {
    const supplies total = ends_[page_classes - 1];
    if (total.slabs == 0 && total.segments == 0) return;
    const group lanes = all.lanes();
    for (std::size_t i = all.group_index() * group::size + lanes.rank(); i < total.slabs;
         i += all.groups() * group::size) {
      const auto c = partition_point(0U, page_classes, [&](auto k) { return ends_[k].slabs <= i; });
      slabs[i] = heap.pool.take_promised();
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

  [[nodiscard]] VESPID_DEVICE block_id take(const bulk_allocator& heap, const chunk_id* slabs,
                                            const page_trade& trade) const {
    const class_terms& own = classes_[trade.take_class];
    return trade.take_rank < own.from_queue
               ? queue_of(heap, trade.take_class)
                     .read_settled(heap.pool, own.head + trade.take_rank)
               : new_page(slabs, trade.take_class, trade.take_rank - own.from_queue);
  }

  /// The page keeps its contents.
  VESPID_DEVICE void give(const bulk_allocator& heap, const page_trade& trade,
                          block_id page) const {
    const class_terms& own = classes_[trade.give_class];
    queue_of(heap, trade.give_class)
        .put_settled(heap.pool, own.tail + own.left_over + trade.give_rank, page);
  }

  /// Queues the pages of the new slabs that nobody takes. It goes with take and give.
  VESPID_DEVICE void give_left_overs(grid all, const bulk_allocator& heap,
                                     const chunk_id* slabs) const {
    for (auto c = static_cast<std::uint32_t>(from_last(all)); c < page_classes; c += all.groups()) {
      const class_terms& own = classes_[c];
      for (std::uint32_t i = all.lanes().rank(); i < own.left_over; i += group::size) {
        queue_of(heap, c).put_settled(heap.pool, own.tail + i,
                                      new_page(slabs, c, own.from_slabs + i));
      }
    }
  }

  VESPID_DEVICE void settle(grid all, const bulk_allocator& heap) const {
    const group lanes = all.lanes();
    for (auto c = static_cast<std::uint32_t>(from_last(all)); c < page_classes; c += all.groups()) {
      const class_terms& own = classes_[c];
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
  struct class_terms {
    std::uint64_t head;
    std::uint64_t tail;
    std::uint32_t from_queue;
    std::uint32_t from_slabs;
    std::uint32_t left_over;
    std::uint32_t given;

    [[nodiscard]] VESPID_DEVICE std::uint64_t new_tail() const { return tail + left_over + given; }
  };

  /// What the pool must give.
  struct supplies {
    std::uint32_t slabs;
    std::uint32_t segments;
    std::int64_t words;

    VESPID_DEVICE supplies operator+(const supplies& other) const {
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

  VESPID_DEVICE supplies draw_up_class(const bulk_allocator& heap, std::uint32_t c,
                                       const trade_ledger::line& booked) {
    const broker& positions = heap.bins[c].freed.positions();
    const size_class kind(c);
    class_terms own{.head = positions.head, .tail = positions.tail, .given = booked.given()};
    own.from_queue =
        static_cast<std::uint32_t>(minimum{}(std::uint64_t{booked.taken()}, own.tail - own.head));
    own.from_slabs = booked.taken() - own.from_queue;
    const std::uint32_t slabs = divide_up(own.from_slabs, kind.pages());
    own.left_over = slabs * kind.pages() - own.from_slabs;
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

  class_terms classes_[page_classes];
  supplies ends_[page_classes];  ///< For each class and all before it.
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
