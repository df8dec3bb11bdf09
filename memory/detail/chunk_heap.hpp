// The host's side of an Ouroboros heap: it owns the tables, and sweeps between kernels.
//
// A sweep allocates every free page, sees which slabs have only free pages, builds the tables
// afresh without those slabs, and frees the remaining pages again. So a sweep works with any
// manager and any queue, it joins free chunks into gaps, and it is also how the heap grows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <vespid/memory/detail/warp_allocator.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// What the tags of a heap's chunks say.
struct chunk_usage {
  std::vector<std::uint64_t> slabs;  ///< The number of slabs of each size class.
  std::vector<chunk_gap> gaps;       ///< The chunks outside slabs, longest first.
  std::uint64_t chunks_in_gaps = 0;

  chunk_usage(std::span<const std::uint8_t> tags, std::uint32_t classes) : slabs(classes) {
    for (chunk_id chunk = 0; chunk < tags.size();) {
      if (tags[chunk] != 0) {
        const size_class kind(tags[chunk] - 1U);
        ++slabs[kind.index()];
        chunk += kind.chunks();
        continue;
      }
      const chunk_id begin = chunk;
      while (chunk < tags.size() && tags[chunk] == 0) ++chunk;
      gaps.push_back({begin, begin, chunk});
      chunks_in_gaps += chunk - begin;
    }
    std::sort(gaps.begin(), gaps.end(),
              [](chunk_gap a, chunk_gap b) { return a.length() > b.length(); });
  }
};

template <class Manager>
class chunk_heap {
 public:
  using allocator = warp_allocator<Manager>;

  /// A heap of no chunks, which will lie from `memory` on.
  explicit chunk_heap(std::uint32_t* memory)
      : memory_(memory), tables_(make_array<std::byte>(table_bytes(0))) {
    clear_tables();
  }

  [[nodiscard]] const allocator& ref() const { return ref_; }
  [[nodiscard]] std::uint32_t chunks() const { return chunks_; }
  [[nodiscard]] std::size_t table_bytes() const { return tables_.size(); }

  static std::size_t table_bytes(std::uint32_t chunks) {
    table_layout measure;
    lay_out(measure, nullptr, chunks);
    return measure.bytes();
  }

  /// The words that a heap of `chunks` keeps for the two ends of its queues.
  static std::int64_t queue_reserve(std::uint32_t chunks) {
    return Manager::queue::is_virtual ? 2LL * chunk_words * size_class::count_within(chunks) : 0;
  }

  /// The words that are left for new slabs.
  [[nodiscard]] std::int64_t spare_words() const {
    return chunks_ == 0 ? -queue_reserve(0) : read_back(&ref_.pool.state()->spare_words);
  }

  /// The free pages of each size class.
  [[nodiscard]] std::vector<std::uint64_t> free_page_counts() const {
    return tabulate<std::uint64_t>(
               ref_.classes,
               [heap = ref_] VESPID_DEVICE(std::size_t i) {
                 return heap.free_page_count(size_class(static_cast<std::uint32_t>(i)));
               })
        .to_host();
  }

  [[nodiscard]] chunk_usage usage() const {
    std::vector<std::uint8_t> tags(chunks_);
    runtime_of(this_device()).copy(tags.data(), ref_.pool.tags(), chunks_);
    return {tags, ref_.classes};
  }

  /// The pages of each size class that are allocated.
  [[nodiscard]] std::vector<std::uint64_t> live_pages() const {
    std::vector<std::uint64_t> pages = usage().slabs;
    const std::vector<std::uint64_t> free_pages = free_page_counts();
    for (std::uint32_t i = 0; i < ref_.classes; ++i) {
      pages[i] = pages[i] * size_class(i).pages() - free_pages[i];
    }
    return pages;
  }

  /// Whether the chunks outside slabs are all in the pool, but for as many as the queues may hold.
  [[nodiscard]] bool pool_is_whole() const {
    const std::uint64_t outside = usage().chunks_in_gaps;
    const auto pooled =
        evaluate<std::uint64_t>([pool = ref_.pool] VESPID_DEVICE() { return pool.free_chunks(); });
    std::uint64_t in_queues = 0;
    for (const std::uint64_t pages : free_page_counts()) in_queues += pages / chunk_words + 2;
    return pooled <= outside && outside <= pooled + in_queues;
  }

  /// Follows the heap's memory to the place that it has been copied to.
  void move_to(std::uint32_t* memory) {
    if (memory == memory_) return;
    table_layout layout(tables_.data());
    ref_ = lay_out(layout, memory, chunks_).ref;
    memory_ = memory;
  }

  /// Returns empty slabs to the pool, and makes the heap `chunks` long. The memory must be there,
  /// and no block may lie past it. If the sweep throws, nothing has changed. If the length stays,
  /// so does ref().
  void sweep(std::uint32_t chunks) {
    const uninterruptible whole_sweep;
    auto tables = make_array<std::byte>(chunks == chunks_ ? 0 : table_bytes(chunks));
    auto tags = make_array<std::uint8_t>(chunks_);
    auto free_in_slab = make_zeros<std::uint32_t>(chunks_);
    const device_array<block_id> pages = drain(free_in_slab.data());

    std::uint8_t* const kept = tags.data();
    for_each(chunks_,
             [=, pool = ref_.pool, freed = free_in_slab.data()] VESPID_DEVICE(std::size_t chunk) {
               const std::uint8_t tag = pool.tags()[chunk];
               kept[chunk] = tag != 0 && freed[chunk] < size_class(tag - 1U).pages() ? tag : 0;
             });
    if (!tables.empty()) tables_ = std::move(tables);
    chunks_ = chunks;
    clear_tables();
    runtime_of(this_device())
        .copy(ref_.pool.tags(), kept, std::min<std::size_t>(chunks, tags.size()));
    fill_pool();

    const std::size_t count = pages.size();
    for_each_lane(
        count, [=, heap = ref_, page = pages.data()] VESPID_DEVICE(group lanes, std::size_t i) {
          heap.free(lanes, i < count && kept[page[i] / chunk_units] != 0 ? page[i] : no_block);
        });
  }

  // The steps of a sweep. They are public only because nvcc allows no lambda in a private member.

  /// Allocates every free page, and counts them by slab.
  device_array<block_id> drain(std::uint32_t* free_in_slab) {
    std::vector<std::uint64_t> ends = free_page_counts();
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const device_array<std::uint64_t> class_ends(this_device(), ends);
    const std::size_t count = ends.back();
    auto pages = make_array<block_id>(count);
    for_each_lane(count, [=, heap = ref_, end = class_ends.data(),
                          page = pages.data()] VESPID_DEVICE(group lanes, std::size_t i) {
      const size_class kind(partition_point(0U, heap.classes, [&](auto c) { return end[c] <= i; }));
      const block_id block = heap.allocate(lanes, i < count ? kind.units() : 0);
      if (i >= count) return;
      page[i] = block;
      add_together(free_in_slab[block / chunk_units], 1);
    });
    return pages;
  }

  /// Gives a new pool the chunks that have no tag.
  void fill_pool() {
    const chunk_usage found = usage();
    pool_state state{};
    state.spare_words = std::int64_t{chunks_} * chunk_words - queue_reserve(chunks_);
    for (std::uint32_t i = 0; i < ref_.classes; ++i) {
      state.spare_words -= std::int64_t(found.slabs[i]) * Manager::slab_cost(size_class(i));
    }
    state.gap_count = static_cast<std::uint32_t>(
        std::ranges::count_if(found.gaps, [](chunk_gap gap) { return gap.length() > 1; }));
    runtime& device = runtime_of(this_device());
    device.copy(ref_.pool.state(), &state, sizeof state);
    device.copy(ref_.pool.gaps(), found.gaps.data(), std::span(found.gaps).size_bytes());
    for_each(found.gaps.size() - state.gap_count,
             [pool = ref_.pool, singles = ref_.pool.gaps() + state.gap_count]
             VESPID_DEVICE(std::size_t i) { pool.give(singles[i].begin); });
  }

 private:
  struct parts {
    allocator ref;
    std::vector<typename allocator::bin> bins;
  };

  void clear_tables() {
    fill_bytes(tables_.data(), tables_.size(), 0);
    table_layout layout(tables_.data());
    const auto [ref, bins] = lay_out(layout, memory_, chunks_);
    ref_ = ref;
    runtime_of(this_device()).copy(ref.bins, bins.data(), std::span(bins).size_bytes());
  }

  static parts lay_out(table_layout& tables, std::uint32_t* memory, std::uint32_t chunks) {
    const std::uint32_t classes = size_class::count_within(chunks);
    parts made{{chunk_pool(tables, memory, chunks), tables.take<typename allocator::bin>(classes),
                classes},
               {}};
    const typename Manager::shared common(tables, chunks);
    for (std::uint32_t i = 0; i < classes; ++i) {
      const size_class kind(i);
      made.bins.push_back(
          {Manager(tables, common, kind, chunks), bump_allocator(tables, kind, chunks)});
    }
    return made;
  }

  std::uint32_t* memory_;
  std::uint32_t chunks_ = 0;
  device_array<std::byte> tables_;
  allocator ref_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
