// The mergesort on the GPU: sort each tile, then merge pairs of runs until one is left.
//
// If the GPU can hold a block for every tile, all of that is one launch with a grid barrier between
// passes. Longer inputs take two launches a pass: one cuts the merges into tiles, and one merges
// the tiles.
#pragma once

#include <cstddef>
#include <utility>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/sort/search.cuh>
#include <vespid/parallel/detail/sort/tile.cuh>
#include <vespid/parallel/detail/sort/tuning.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The tuning that a family in tuning.hpp has for a job.
template <template <std::size_t, bool> class Family, class Job>
using tuning_for = Family<sizeof(typename Job::key_type), Job::ranked>;

/// The shared memory of a block that sorts and merges tiles, and searches for their inputs.
template <class Tuning, class Job>
inline constexpr std::size_t sorter_bytes =
    sizeof(typename tile_sorter<Tuning, Job>::storage) + sizeof(two_answers);

/// The whole sort, by a cooperative grid with a block for each tile.
template <class Tuning, class Job>
__device__ void sort_in_passes(const Job& job, unsigned passes,
                               typename tile_sorter<Tuning, Job>::storage& shared) {
  using sorter = tile_sorter<Tuning, Job>;
  const std::size_t begin = std::size_t{blockIdx.x} * Tuning::size;
  sorter(shared, job.less)
      .sort(job.main, job.holder(passes), begin, Tuning::keys_from(begin, job.count));
  for (unsigned pass = 0; pass < passes; ++pass) {
    grid{}.sync();
    const auto from = job.holder(passes - pass);
    const run_pair runs = runs_around(blockIdx.x, Tuning::size, pass, job.count);
    const run_pair inputs =
        find_inputs(from.keys, runs, begin - runs.a_begin, Tuning::size, job.less);
    sorter(shared, job.less).merge(from, inputs, job.holder(passes - pass - 1), begin);
  }
}

template <class Tuning, class Job>
__global__ void VESPID_BLOCKS(Tuning::threads, sorter_bytes<Tuning, Job>, Tuning::blocks_wanted)
    resident_sort_kernel(const __grid_constant__ Job job, unsigned passes) {
  __shared__ typename tile_sorter<Tuning, Job>::storage shared;
  sort_in_passes<Tuning>(job, passes, shared);
}

template <class Tuning, class Job>
__global__ void VESPID_BLOCKS(Tuning::threads, sorter_bytes<Tuning, Job>, Tuning::blocks_wanted)
    sort_tiles_kernel(const __grid_constant__ Job job, typename Job::buffer to) {
  using sorter = tile_sorter<Tuning, Job>;
  __shared__ typename sorter::storage shared;
  const std::size_t begin = std::size_t{blockIdx.x} * Tuning::size;
  sorter(shared, job.less).sort(job.main, to, begin, Tuning::keys_from(begin, job.count));
}

// More lanes for each split would wait less often, but together they would read more than memory
// can deliver at random.
inline constexpr unsigned lanes_per_split = 4;
// The searching threads only wait for memory, so small blocks spread them thinly.
inline constexpr unsigned search_threads = 64;

template <class Tuning, class Job>
__global__ void VESPID_BLOCK(search_threads, 0)
    find_splits_kernel(const __grid_constant__ Job job, typename Job::buffer from, unsigned pass,
                       std::size_t* splits) {
  const std::size_t tile = thread_index() / lanes_per_split;
  if (tile >= Tuning::tiles(job.count)) return;
  const run_pair runs = runs_around(tile, Tuning::size, pass, job.count);
  const std::size_t split = merge_path(tile * Tuning::size - runs.a_begin, from.keys, runs,
                                       job.less, shared_search<lanes_per_split>{});
  if (threadIdx.x % lanes_per_split == 0) splits[tile] = split;
}

template <class Tuning, class Job>
__global__ void VESPID_BLOCKS(Tuning::threads, sorter_bytes<Tuning, Job>, Tuning::blocks_wanted)
    merge_tiles_kernel(const __grid_constant__ Job job, typename Job::buffer from,
                       typename Job::buffer to, unsigned pass, const std::size_t* splits) {
  using sorter = tile_sorter<Tuning, Job>;
  __shared__ typename sorter::storage shared;
  // Passes alternate in direction, so that each starts on what the last one left in the cache.
  const std::size_t tile = pass % 2 == 0 ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const std::size_t begin = tile * Tuning::size;
  const run_pair runs = runs_around(tile, Tuning::size, pass, job.count);
  const std::size_t first = begin - runs.a_begin;
  const std::size_t last = first + Tuning::keys_from(begin, job.count);
  const run_pair inputs =
      runs.part(first, splits[tile], last, last == runs.size() ? runs.a_size : splits[tile + 1]);
  sorter(shared, job.less).merge(from, inputs, to, begin);
}

/// Returns false, with nothing done, if there are more tiles than the GPU can hold blocks for.
template <class Tuning, class Job>
bool try_resident_sort(const Job& job) {
  constexpr auto kernel = resident_sort_kernel<Tuning, Job>;
  const std::size_t tiles = Tuning::tiles(job.count);
  if (tiles <= 1) {
    launch(kernel, tiles, Tuning::threads, job, 0U);
    return true;
  }
  if (tiles > resident_blocks<kernel>(Tuning::threads)) return false;
  launch_cooperative(kernel, tiles, Tuning::threads, job, merge_passes(tiles));
  return true;
}

/// Small tiles serve as long as each has a multiprocessor to itself. try_first(tuning) may sort the
/// keys in a quicker way, and says whether it has.
template <class Job, class TryFirst>
bool try_sort_in_one_launch(const Job& job, TryFirst try_first) {
  using small = tuning_for<small_sort_tuning, Job>;
  using large = tuning_for<resident_sort_tuning, Job>;
  if (std::cmp_less_equal(small::tiles(job.count), current_cuda_context().multiprocessors)) {
    return try_first(small{}) || try_resident_sort<small>(job);
  }
  return try_first(large{}) || try_resident_sort<large>(job);
}

template <class Tuning, class Job>
void streaming_sort(const Job& job) {
  const std::size_t tiles = Tuning::tiles(job.count);
  const unsigned passes = merge_passes(tiles);
  auto splits = make_array<std::size_t>(tiles);
  launch(sort_tiles_kernel<Tuning, Job>, tiles, Tuning::threads, job, job.holder(passes));
  for (unsigned pass = 0; pass < passes; ++pass) {
    const auto from = job.holder(passes - pass);
    launch(find_splits_kernel<Tuning, Job>, divide_up(tiles * lanes_per_split, search_threads),
           search_threads, job, from, pass, splits.data());
    launch(merge_tiles_kernel<Tuning, Job>, tiles, Tuning::threads, job, from,
           job.holder(passes - pass - 1), pass, splits.data());
  }
}

/// Queues the sort; the host does not wait for it. If this throws out_of_memory, no key has moved.
template <class Job>
void run_mergesort(const Job& job) {
  if (try_sort_in_one_launch(job, [](auto /*tuning*/) { return false; })) return;
  streaming_sort<tuning_for<streaming_sort_tuning, Job>>(job);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
