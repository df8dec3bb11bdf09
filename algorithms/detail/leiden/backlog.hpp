// The lists that are too long for shared memory. They wait until a barrier, and are then
// distributed evenly over all groups.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/tally_table.hpp>
#include <vespid/parallel/detail/balanced_loop.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// The slices of a hub's list are adjacent, and each brings one block to the hub's table.
struct hub_slice {
  vertex_id node;
  std::uint32_t index;
  std::uint32_t count;   ///< The number of the hub's slices.
  std::uint32_t placed;  ///< In the first slice: how many of the hub's entries have a place.
};

template <class Summary>
struct backlog {
  /// Each lane of a group brings a node and the length of its list.
  VESPID_DEVICE void add(group lanes, vertex_id v, std::uint32_t length) const {
    const backlog_size own = backlog_size::of_list(length);
    if (const std::uint32_t adders = lanes.ballot(own.lists > 0); adders != 0) {
      const auto first = once(lanes, [&] { return atomic_add(size->lists, count_bits(adders)); });
      if (own.lists > 0) lists[first + rank_among(lanes, adders)] = v;
    }
    const auto count = static_cast<std::uint32_t>(own.slices);
    append_slices(lanes, slices, size->slices, 0, count, [&](shared_item item) {
      return hub_slice{lanes.shuffle(v, item.owner), item.index, lanes.shuffle(count, item.owner),
                       0};
    });
  }

  [[nodiscard]] VESPID_DEVICE std::uint32_t* block(std::size_t slice) const {
    return block_words + slice * tally_block::size;
  }

  backlog_size* size;
  vertex_id* lists;
  // Each of these arrays has an entry, or a block, for each slice.
  hub_slice* slices;
  std::uint32_t* block_words;
  Summary* summaries;
};

/// Tallies leave the backlog and its blocks empty, so they are cleared only when they grow.
class backlog_space {
 public:
  template <class Summary>
  backlog<Summary> reserve(backlog_size most) {
    static_assert(sizeof(Summary) <= summary_bytes);
    if (most.lists > lists_.size()) lists_ = make_array<vertex_id>(most.lists);
    if (most.slices > slices_.size()) {
      blocks_ = {};
      blocks_ = make_zeros<std::uint32_t>(most.slices * tally_block::size);
      slices_ = make_array<hub_slice>(most.slices);
      summaries_ = make_array<std::byte>(most.slices * summary_bytes);
    }
    return {size_.data(), lists_.data(), slices_.data(), blocks_.data(),
            reinterpret_cast<Summary*>(summaries_.data())};
  }

 private:
  static constexpr std::size_t summary_bytes = 24;

  device_array<backlog_size> size_ = make_zeros<backlog_size>(1);
  device_array<vertex_id> lists_;
  device_array<hub_slice> slices_;
  device_array<std::uint32_t> blocks_;
  device_array<std::byte> summaries_;
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
