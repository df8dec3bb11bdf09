// A stable counting sort of items by the rank that they go to.
//
// A group takes a tile of items, and goes through it twice: to count its items for each rank and,
// once the counts have been summed into places, to put each in its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <vespid/distributed/detail/network.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

inline constexpr std::uint32_t no_rank = ~0U;

template <class RankOf>
class rank_buckets {
 public:
  static constexpr std::size_t tile = 1024;

  /// rank_of(i) may be no_rank, which leaves the item out.
  rank_buckets(std::uint32_t ranks, std::size_t count, const RankOf& rank_of)
      : pass_{rank_of, count, divide_up(count, tile)}, out_(ranks) {
    if (count > std::numeric_limits<std::uint32_t>::max()) {
      throw invalid_input("a rank cannot send 2^32 arcs or more at once");
    }
    if (count > 0) find_places();
  }

  /// For each rank, the places of its items.
  [[nodiscard]] const std::vector<stretch>& out() const { return out_; }
  [[nodiscard]] std::size_t size() const { return out_.back().first + out_.back().count; }

  /// Calls put(i, place) for each item. It may be called once.
  template <class Put>
  void scatter(const Put& put) {
    for_each_group(pass_.tiles, [pass = pass_, next = places_.data(), put]
                   VESPID_DEVICE(group lanes, std::size_t t) { pass.run(lanes, t, next, put); });
  }

  // What follows is public only because nvcc allows no device lambda in a private member.

  struct tile_pass {
    RankOf rank_of;
    std::size_t count;
    std::size_t tiles;

    /// `next` is indexed by rank and then by tile, and grows by one for each item.
    template <class Put>
    VESPID_DEVICE void run(group lanes, std::size_t t, std::uint32_t* next, const Put& put) const {
      const std::size_t end = minimum{}((t + 1) * tile, count);
      for (std::size_t first = t * tile; first < end; first += group::size) {
        const std::size_t i = first + lanes.rank();
        const std::uint32_t rank = i < end ? rank_of(i) : no_rank;
        const lane_subset same_rank(lanes, rank != no_rank, rank);
        const std::uint32_t place = same_rank.once([&] {
          std::uint32_t& own = next[rank * tiles + t];
          return (own += same_rank.size()) - same_rank.size();
        });
        lanes.sync();
        if (rank != no_rank) put(i, place + same_rank.rank());
      }
    }
  };

  void find_places() {
    const std::size_t tiles = pass_.tiles;
    auto counts = make_zeros<std::uint32_t>(out_.size() * tiles);
    std::uint32_t* const count = counts.data();
    for_each_group(tiles, [pass = pass_, count] VESPID_DEVICE(group lanes, std::size_t t) {
      pass.run(lanes, t, count, [](std::size_t, std::uint32_t) {});
    });
    places_ = prefix_sums<std::uint32_t>(counts.size(),
                                         [count] VESPID_DEVICE(std::size_t i) { return count[i]; });
    const std::vector<std::uint32_t> starts =
        tabulate<std::uint32_t>(out_.size() + 1, [tiles, place = places_.data()]
                                VESPID_DEVICE(std::size_t rank) { return place[rank * tiles]; })
            .to_host();
    for (std::size_t rank = 0; rank < out_.size(); ++rank) {
      out_[rank] = {starts[rank], starts[rank + 1] - starts[rank]};
    }
  }

 private:
  tile_pass pass_;
  std::vector<stretch> out_;
  device_array<std::uint32_t> places_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
