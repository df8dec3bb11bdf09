// What one block does in the mergesort: sort a tile, or merge two runs into one.
//
// A thread finds its share of a merge by a merge-path search, fetches it in the conflict-free order
// of layout.hpp, and orders it in registers with a network. A short tile is filled up with copies
// of its greatest key, which stay at the end and are never written out.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/group.hpp>
#include <vespid/parallel/detail/sort/job.hpp>
#include <vespid/parallel/detail/sort/layout.hpp>
#include <vespid/parallel/detail/sort/merge_path.hpp>
#include <vespid/parallel/detail/sort/network.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Every thread of the block must make each call. Put a barrier between two calls.
template <class Shape, class Job>
class tile_sorter {
  using Key = typename Job::key_type;
  using Less = typename Job::less_type;
  using buffer = typename Job::buffer;
  static constexpr bool ranked = Job::ranked;
  static constexpr unsigned warps = Shape::threads / group::size;

 public:
  struct storage {
    // The keys are stored as bytes, since Key may have a constructor, and aligned so that a key is
    // read in one access.
    alignas(sizeof(Key)) unsigned char keys[Shape::size * sizeof(Key)];
    alignas(Key) unsigned char greatest_of_warp[warps * sizeof(Key)];
    unsigned origins[ranked ? Shape::size : 1];
    unsigned split_of_warp[warps + 1];
  };

  __device__ tile_sorter(storage& shared, const Less& less) : shared_(shared), less_(less) {}

  /// Sorts the `count` keys from `begin` on into the same places of `to`, which may be `from`.
  __device__ void sort(const buffer& from, const buffer& to, std::size_t begin, unsigned count) {
    const Key* const keys = from.keys + begin;
    fill([&](unsigned position) { return keys[min(position, count - 1)]; });
    each_item([&](unsigned i) { items_[i] = {key_at(own_position(i)), own_position(i)}; });
    if (count < Shape::size) pad_with_greatest(count);
    order<sorter<Shape::items>>();
    for (unsigned team = 2; team <= Shape::threads && team / 2 * Shape::items < count; team *= 2) {
      merge_in_teams(team);
    }
    write(from, to, begin, count, [&](unsigned origin) { return begin + origin; });
  }

  /// Merges `runs`, at most a tile in all, to `begin` in `to`. The runs may overlap the output.
  __device__ void merge(const buffer& from, const run_pair& runs, const buffer& to,
                        std::size_t begin) {
    const auto a_size = static_cast<unsigned>(runs.a_size);
    const auto count = static_cast<unsigned>(runs.size());
    const auto origin_at = [&](unsigned position) {
      return position < a_size ? position : a_size + Shape::b_position(position);
    };
    const auto source_of = [&](unsigned origin) {
      return (origin < a_size ? runs.a_begin : runs.b_begin - a_size) + origin;
    };
    const unsigned padding = count < Shape::size ? origin_of_greatest(from.keys, runs) : count;
    fill([&](unsigned position) {
      const unsigned origin = origin_at(position);
      return from.keys[source_of(origin < count ? origin : padding)];
    });

    const unsigned before = own_position(0);
    const bool has_keys = before < count;
    const unsigned a = has_keys ? split(before, 0, a_size, Shape::size - a_size) : a_size;
    const unsigned next = next_split(a, Shape::threads);
    const unsigned a_end = threadIdx.x + 1 == Shape::threads ? a_size : next;
    if (has_keys) gather(a, before - a, a_end - a, origin_at);
    write(from, to, begin, count, source_of);
  }

 private:
  struct item {
    Key key;
    unsigned origin;
  };

  template <class Body>
  static __device__ void each_item(const Body& body) {
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) body(i);
  }

  /// Threads hold neighbouring keys, but move them to and from global memory in stripes.
  static __device__ unsigned own_position(unsigned i) { return threadIdx.x * Shape::items + i; }
  static __device__ unsigned striped_position(unsigned i) {
    return i * Shape::threads + threadIdx.x;
  }

  static __device__ void sync_team(unsigned team_size) {
    team_size <= group::size ? __syncwarp() : __syncthreads();
  }

  __device__ Key& key_at(unsigned position) const {
    return reinterpret_cast<Key*>(shared_.keys)[stored_at<Shape::items, sizeof(Key)>(position)];
  }

  __device__ unsigned& origin_at(unsigned position) const {
    return shared_.origins[stored_at<Shape::items, sizeof(unsigned)>(position)];
  }

  __device__ void store(unsigned position, const item& stored) const {
    key_at(position) = stored.key;
    if constexpr (ranked) origin_at(position) = stored.origin;
  }

  /// All loads are issued before the first is needed.
  template <class Load>
  __device__ void fill(const Load& load) {
    each_item([&](unsigned i) { items_[i].key = load(striped_position(i)); });
    each_item([&](unsigned i) { key_at(striped_position(i)) = items_[i].key; });
    __syncthreads();
  }

  __device__ void pad_with_greatest(unsigned count) {
    const auto greater = [&](const Key& x, const Key& y) { return less_(x, y) ? y : x; };
    Key* const of_warp = reinterpret_cast<Key*>(shared_.greatest_of_warp);
    Key greatest = items_[0].key;
    each_item([&](unsigned i) { greatest = greater(greatest, items_[i].key); });
    greatest = reduce_lanes(group{}, greatest, greater);
    if (group{}.rank() == 0) of_warp[threadIdx.x / group::size] = greatest;
    __syncthreads();
    for (unsigned warp = 0; warp < warps; ++warp) greatest = greater(greatest, of_warp[warp]);
    each_item([&](unsigned i) {
      if (own_position(i) >= count) items_[i].key = greatest;
    });
  }

  __device__ unsigned origin_of_greatest(const Key* keys, const run_pair& runs) const {
    const bool in_a =
        runs.a_size > 0 && runs.b_size > 0 &&
        less_(keys[runs.b_begin + runs.b_size - 1], keys[runs.a_begin + runs.a_size - 1]);
    return static_cast<unsigned>(in_a ? runs.a_size : runs.size()) - 1;
  }

  template <class Network>
  __device__ void order() {
    run_network<Network>(items_, [&](const item& x, const item& y) -> bool {
      if constexpr (ranked) {
        return less_(x.key, y.key) | (!less_(y.key, x.key) & (x.origin < y.origin));
      } else {
        return less_(x.key, y.key);
      }
    });
  }

  /// How many of the first `outputs` keys come from A, for runs that start at A[first], B[first].
  __device__ unsigned split(unsigned outputs, unsigned first, unsigned a_size,
                            unsigned b_size) const {
    return merge_path(outputs, a_size, b_size, [&](unsigned i, unsigned j) {
      return less_(key_at(Shape::b_position(first + j)), key_at(first + i));
    });
  }

  /// The next thread's split. The last thread of a team gets no meaningful one.
  __device__ unsigned next_split(unsigned own, unsigned team_size) const {
    const unsigned next = __shfl_down_sync(~0U, own, 1);
    if (team_size <= group::size) return next;
    const unsigned lane = group{}.rank();
    const unsigned warp = threadIdx.x / group::size;
    if (lane == 0) shared_.split_of_warp[warp] = own;
    __syncthreads();
    return lane + 1 == group::size ? shared_.split_of_warp[warp + 1] : next;
  }

  template <class OriginAt>
  __device__ void gather(unsigned a, unsigned b, unsigned from_a, const OriginAt& origin_of) {
    each_item([&](unsigned step) {
      const unsigned position = Shape::gather_position(step, a, b, from_a);
      items_[step].key = key_at(position);
      if constexpr (ranked) items_[step].origin = origin_of(position);
    });
    order<bitonic_merger<Shape::items>>();
  }

  __device__ bool is_clear_of_other_run(const team_member<Shape>& self) const {
    return self.outputs_before < self.run_size
               ? !less_(key_at(Shape::b_position(self.run_begin)), items_[Shape::items - 1].key)
               : !less_(items_[0].key, key_at(self.run_begin + self.run_size - 1));
  }

  __device__ void merge_in_teams(unsigned team_size) {
    const team_member<Shape> self(threadIdx.x, team_size);
    // Teams of up to a warp keep to one part of the tile; the first round takes that part over.
    sync_team(team_size == 2 ? Shape::threads : team_size);
    each_item([&](unsigned i) { store(self.store_position(i), items_[i]); });
    sync_team(team_size);

    // Padding needs no work, and nor does much of an input that is nearly in order.
    const bool stays = team_size >= group::size && is_clear_of_other_run(self);
    const unsigned before = self.outputs_before;
    const unsigned a = stays ? min(before, self.run_size)
                             : split(before, self.run_begin, self.run_size, self.run_size);
    const unsigned next = next_split(a, team_size);
    if (stays) return;
    gather(self.run_begin + a, self.run_begin + before - a,
           (self.is_last() ? self.run_size : next) - a,
           [&](unsigned position) { return origin_at(position); });
  }

  template <class SourceOf>
  __device__ void write(const buffer& from, const buffer& to, std::size_t begin, unsigned count,
                        const SourceOf& source_of) {
    __syncthreads();
    each_item([&](unsigned i) { store(own_position(i), items_[i]); });
    __syncthreads();
    const auto each_output = [&](const auto& body) {
      each_item([&](unsigned i) {
        if (striped_position(i) < count) body(i, striped_position(i));
      });
    };
    Key* const keys = to.keys + begin;
    each_output([&](unsigned, unsigned position) { keys[position] = key_at(position); });
    if constexpr (buffer::has_values) {
      typename Job::value_type values[Shape::items];
      each_output([&](unsigned i, unsigned position) {
        values[i] = from.values[source_of(origin_at(position))];
      });
      __syncthreads();  // The values may be rearranged in place.
      each_output([&](unsigned i, unsigned position) { to.values[begin + position] = values[i]; });
    }
  }

  storage& shared_;
  const Less& less_;
  item items_[Shape::items];
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
