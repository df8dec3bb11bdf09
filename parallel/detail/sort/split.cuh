// The mergesort in one launch, for integer keys that may be spread evenly over their range.
//
// A merge pass of such a launch mostly waits, and there are up to ten. If no value of the highest
// bits has more keys than a tile, one stable split on those bits replaces all passes but one: the
// tiles are sorted, and each bucket that lies across two of them is merged. If some bucket is
// larger than a tile, the blocks learn that before any key has moved, and make the usual passes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/parallel/detail/sort/gpu_passes.cuh>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The counts of four neighbouring buckets, added as one word. A count that overflows carries into
/// the next or off the end, and so lowers the sum of all.
using four_counts = std::uint64_t;

__device__ inline unsigned count_in(four_counts counts, unsigned k) {
  return static_cast<std::uint16_t>(counts >> 16 * k);
}

/// Every thread of a cooperative grid, with a block for each tile, must make each call.
template <class Shape, class Job>
class tile_splitter {
  using Key = typename Job::key_type;
  static constexpr unsigned warps = Shape::threads / group::size;

 public:
  static constexpr unsigned bucket_bits = 10;
  static constexpr unsigned buckets = 1U << bucket_bits;
  /// The table has a row of counts for each tile, and one for the totals. A thread has a column.
  static constexpr unsigned columns = buckets / 4;
  static_assert(Shape::threads == columns);

  struct storage {
    /// Each warp's counts; in the end, those of the tile's earlier warps.
    alignas(four_counts) std::uint16_t by_warp[warps][buckets];
    /// For each bucket, where this tile's keys start in the output.
    unsigned first_place[buckets];
    unsigned keys_of_warp[warps];
    run_pair seam;
  };

  __device__ tile_splitter(const Job& job, unsigned shift, four_counts* table, storage& shared)
      : job_(job), shift_(shift), table_(table), shared_(shared) {}

  /// Moves the keys to the spare buffer, bucket by bucket, and gives the bucket that this tile then
  /// shares with the one before it. Returns false, with no key moved, if a bucket is too large.
  __device__ bool try_split(run_pair& seam) {
    rank_keys();
    grid{}.sync();
    add_up_columns();
    grid{}.sync();
    if (!find_places()) return false;
    scatter();
    seam = shared_.seam;
    grid{}.sync();
    return true;
  }

 private:
  [[nodiscard]] static __device__ unsigned warp() { return threadIdx.x / group::size; }

  /// A warp holds consecutive keys, so that ranking them round by round keeps their order.
  [[nodiscard]] static __device__ unsigned source_of_item(unsigned i) {
    return blockIdx.x * Shape::size + (warp() * Shape::items + i) * group::size + group{}.rank();
  }

  [[nodiscard]] __device__ unsigned bucket_of(Key key) const {
    return static_cast<unsigned>(std::min(key >> shift_, Key{buckets - 1}));
  }

  [[nodiscard]] __device__ std::uint16_t& count_in_warp(unsigned bucket) const {
    return shared_.by_warp[warp()][bucket];
  }

  /// Does the job of group::match, which is slow when nearly all lanes differ.
  [[nodiscard]] static __device__ std::uint32_t lanes_with(unsigned bucket) {
    std::uint32_t alike = ~0U;
    VESPID_UNROLL
    for (unsigned bit = 0; bit < bucket_bits; ++bit) {
      const bool is_set = (bucket >> bit & 1U) != 0;
      alike &= group{}.ballot(is_set) ^ (is_set ? 0 : ~0U);
    }
    return alike;
  }

  __device__ void rank_keys() {
    const group lanes;
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) {
      keys_[i] = job_.main.keys[std::min<std::size_t>(source_of_item(i), job_.count - 1)];
    }
    for (unsigned b = lanes.rank(); b < buckets; b += group::size) count_in_warp(b) = 0;
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) {
      const unsigned bucket = bucket_of(keys_[i]);
      const std::uint32_t alike = lanes_with(bucket) & lanes.ballot(source_of_item(i) < job_.count);
      lanes.sync();
      ranks_[i] = count_in_warp(bucket) + rank_among(lanes, alike);
      lanes.sync();
      if (alike >> lanes.rank() == 1) count_in_warp(bucket) = ranks_[i] + 1;
    }
    __syncthreads();
    four_counts before = 0;
    for (auto& counts : shared_.by_warp) {
      VESPID_UNROLL
      for (unsigned k = 0; k < 4; ++k) {
        before += four_counts{std::exchange(counts[4 * threadIdx.x + k], count_in(before, k))}
                  << 16 * k;
      }
    }
    table_[blockIdx.x * columns + threadIdx.x] = before;
  }

  /// Makes each entry of the table the count of all earlier tiles. A warp takes a column.
  __device__ void add_up_columns() const {
    constexpr unsigned loads = 8;
    const group lanes;
    const unsigned tiles = gridDim.x;
    for (unsigned c = grid{}.group_index(); c < columns; c += grid{}.groups()) {
      four_counts total = 0;
      for (unsigned first = 0; first < tiles; first += loads * group::size) {
        const unsigned begin = first + lanes.rank() * loads;
        four_counts before[loads + 1] = {};
        VESPID_UNROLL
        for (unsigned k = 0; k < loads; ++k) {
          before[k + 1] = before[k] + (begin + k < tiles ? table_[(begin + k) * columns + c] : 0);
        }
        const four_counts through = total + inclusive_sum(lanes, before[loads]);
        const four_counts start = through - before[loads];
        VESPID_UNROLL
        for (unsigned k = 0; k < loads; ++k) {
          if (begin + k < tiles) table_[(begin + k) * columns + c] = start + before[k];
        }
        total = lanes.shuffle(through, group::size - 1);
      }
      if (lanes.rank() == 0) table_[tiles * columns + c] = total;
    }
  }

  /// Finds where this tile's keys go. Returns false, in all blocks alike, if a bucket is too large.
  __device__ bool find_places() const {
    const four_counts totals = table_[gridDim.x * columns + threadIdx.x];
    const four_counts earlier = table_[blockIdx.x * columns + threadIdx.x];
    unsigned own = 0;
    bool is_too_large = false;
    for (unsigned k = 0; k < 4; ++k) {
      own += count_in(totals, k);
      is_too_large |= count_in(totals, k) > Shape::size;
    }
    const unsigned through = inclusive_sum(group{}, own);
    if (group{}.rank() == group::size - 1) shared_.keys_of_warp[warp()] = through;
    if (__syncthreads_or(is_too_large)) return false;

    unsigned place = through - own;
    unsigned all_keys = 0;
    for (unsigned w = 0; w < warps; ++w) {
      place += w < warp() ? shared_.keys_of_warp[w] : 0;
      all_keys += shared_.keys_of_warp[w];
    }
    const unsigned begin = blockIdx.x * Shape::size;
    VESPID_UNROLL
    for (unsigned k = 0; k < 4; ++k) {
      const unsigned end = place + count_in(totals, k);
      shared_.first_place[4 * threadIdx.x + k] = place + count_in(earlier, k);
      if (place <= begin && begin < end) shared_.seam = {place, begin - place, begin, end - begin};
      place = end;
    }
    __syncthreads();
    return all_keys == job_.count;
  }

  __device__ void scatter() const {
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) {
      if (source_of_item(i) >= job_.count) break;
      const unsigned bucket = bucket_of(keys_[i]);
      const unsigned place = shared_.first_place[bucket] + count_in_warp(bucket) + ranks_[i];
      job_.spare.keys[place] = keys_[i];
      if constexpr (Job::buffer::has_values) {
        job_.spare.values[place] = job_.main.values[source_of_item(i)];
      }
    }
  }

  const Job& job_;
  unsigned shift_;
  four_counts* table_;
  storage& shared_;
  Key keys_[Shape::items];
  unsigned ranks_[Shape::items];  ///< Each key's rank among the warp's keys of the same bucket.
};

template <class Tuning, class Job>
inline constexpr std::size_t split_sort_bytes =
    std::max(sizeof(typename tile_splitter<Tuning, Job>::storage) + sizeof(two_answers),
             sorter_bytes<Tuning, Job>);

template <class Tuning, class Job>
__global__ void VESPID_BLOCKS(Tuning::threads, split_sort_bytes<Tuning, Job>, Tuning::blocks_wanted)
    split_sort_kernel(const __grid_constant__ Job job, unsigned shift, four_counts* table,
                      unsigned passes) {
  using splitter = tile_splitter<Tuning, Job>;
  using sorter = tile_sorter<Tuning, Job>;
  __shared__ union {
    typename splitter::storage split;
    typename sorter::storage sort;
  } shared;
  run_pair seam;
  if (!splitter(job, shift, table, shared.split).try_split(seam)) {
    __syncthreads();
    return sort_in_passes<Tuning>(job, passes, shared.sort);
  }
  const std::size_t begin = std::size_t{blockIdx.x} * Tuning::size;
  sorter(shared.sort, job.less)
      .sort(job.spare, job.main, begin, Tuning::keys_from(begin, job.count));
  grid{}.sync();
  if (seam.a_size > 0) sorter(shared.sort, job.less).merge(job.main, seam, job.main, seam.a_begin);
}

/// Nearly all keys should be below 2^key_bits. Returns false, with nothing done, if there are too
/// few tiles for a split to pay, or more than the GPU can hold blocks for.
template <class Tuning, class Job>
bool try_split_sort(const Job& job, unsigned key_bits) {
  using splitter = tile_splitter<Tuning, Job>;
  constexpr auto kernel = split_sort_kernel<Tuning, Job>;
  constexpr std::size_t fewest_tiles = 17;
  const std::size_t tiles = Tuning::tiles(job.count);
  if (tiles < fewest_tiles || tiles > resident_blocks<kernel>(Tuning::threads)) {
    return false;
  }
  const unsigned shift = std::clamp(key_bits, +splitter::bucket_bits, 64U) - splitter::bucket_bits;
  auto table = make_array<four_counts>((tiles + 1) * splitter::columns);
  launch_cooperative(kernel, tiles, Tuning::threads, job, shift, table.data(), merge_passes(tiles));
  return true;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
