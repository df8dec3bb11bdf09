// The mergesort for keys that are already near their places, as they are after a radix split.
//
// Two neighbouring runs of such keys overlap only in a seam: the end of A that is greater than B's
// first key, and the start of B that is less than A's last. Each pass merges the seams alone, in
// place. Any input comes out sorted; at worst every seam is its two whole runs. Usually no seam
// reaches the middle of a tile, and then one pass merges all seams.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/sort/gpu_passes.cuh>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One tile of the output of a seam that is longer than a tile.
struct seam_piece {
  run_pair seam;
  std::size_t first;

  [[nodiscard]] __device__ std::size_t begin() const { return seam.a_begin + first; }
};

/// Every thread of a cooperative grid must make each call.
template <class Shape, class Job>
class seam_merger {
  using sorter = tile_sorter<Shape, Job>;

 public:
  __device__ seam_merger(const Job& job, typename sorter::storage& shared, seam_piece* pieces)
      : job_(job), shared_(shared), pieces_(pieces) {}

  /// Merges each seam between two runs of `width` keys that lies within the nearer halves of both,
  /// and sets `is_unfinished` if any seam does not. The runs stay sorted.
  __device__ void merge_short_seams(std::size_t width, std::size_t& is_unfinished) const {
    const std::size_t half = width / 2;
    for (std::size_t middle = width * (blockIdx.x + 1); middle < job_.count;
         middle += width * gridDim.x) {
      const run_pair seam = find_seam(runs_from(middle - half, half, job_.count));
      if (seam.a_size == half || seam.b_size == half || seam.size() > Shape::size) {
        if (threadIdx.x == 0) atomic_store(is_unfinished, 1);
      } else if (seam.size() > 0) {
        sorter(shared_, job_.less).merge(job_.main, seam, job_.main, seam.a_begin);
      }
      __syncthreads();
    }
    grid{}.sync();
  }

  /// Makes runs of twice `width` keys. `listed` must be 0.
  __device__ void pass(std::size_t width, std::size_t& listed) const {
    for (std::size_t begin = 2 * width * blockIdx.x; begin + width < job_.count;
         begin += 2 * width * gridDim.x) {
      const run_pair seam = find_seam(runs_from(begin, width, job_.count));
      if (seam.size() > Shape::size) {
        list_pieces(seam, listed);
      } else if (seam.size() > 0) {
        sorter(shared_, job_.less).merge(job_.main, seam, job_.main, seam.a_begin);
      }
      __syncthreads();
    }
    grid{}.sync();

    // The pieces of one seam read what the others would overwrite, so they go by the spare buffer.
    const std::size_t count = listed;
    if (count == 0) return;
    for (std::size_t i = blockIdx.x; i < count; i += gridDim.x) merge_to_spare(pieces_[i]);
    grid{}.sync();
    for (std::size_t i = blockIdx.x; i < count; i += gridDim.x) copy_back(pieces_[i]);
    grid{}.sync();
  }

 private:
  __device__ run_pair find_seam(const run_pair& runs) const {
    const auto* const keys = job_.main.keys;
    const std::size_t middle = runs.b_begin;
    const auto last_of_a = keys[middle - 1];
    const auto first_of_b = keys[middle];
    const two_answers sizes = find_two([&](bool in_b) {
      const auto in_seam = [&](std::size_t distance) {
        return in_b ? job_.less(keys[middle + distance], last_of_a)
                    : job_.less(first_of_b, keys[middle - 1 - distance]);
      };
      // Most seams are short, and looking near the middle first saves waits.
      const std::size_t whole = in_b ? runs.b_size : runs.a_size;
      const std::size_t near = std::min<std::size_t>(whole, group::size * group::size);
      const std::size_t size = warp_search{}(0, near, in_seam);
      return size < near ? size : warp_search{}(near, whole, in_seam);
    });
    return {middle - sizes.first, sizes.first, middle, sizes.second};
  }

  __device__ void list_pieces(const run_pair& seam, std::size_t& listed) const {
    const std::size_t count = Shape::tiles(seam.size());
    const std::size_t place =
        once(block_group<Shape::threads>{}, [&] { return atomic_add(listed, count); });
    for (std::size_t i = threadIdx.x; i < count; i += Shape::threads) {
      pieces_[place + i] = {seam, i * Shape::size};
    }
  }

  __device__ void merge_to_spare(const seam_piece piece) const {
    const run_pair inputs =
        find_inputs(job_.main.keys, piece.seam, piece.first, Shape::size, job_.less);
    sorter(shared_, job_.less).merge(job_.main, inputs, job_.spare, piece.begin());
  }

  __device__ void copy_back(const seam_piece piece) const {
    const unsigned count = Shape::keys_from(piece.first, piece.seam.size());
    copy_tile(job_.spare.keys + piece.begin(), job_.main.keys + piece.begin(), count);
    if constexpr (Job::buffer::has_values) {
      copy_tile(job_.spare.values + piece.begin(), job_.main.values + piece.begin(), count);
    }
  }

  /// All loads are issued before the first store.
  template <class T>
  static __device__ void copy_tile(const T* from, T* to, unsigned count) {
    T held[Shape::items];
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) {
      held[i] = from[min(i * Shape::threads + threadIdx.x, count - 1)];
    }
    VESPID_UNROLL
    for (unsigned i = 0; i < Shape::items; ++i) {
      if (const unsigned at = i * Shape::threads + threadIdx.x; at < count) to[at] = held[i];
    }
  }

  const Job& job_;
  typename sorter::storage& shared_;
  seam_piece* pieces_;
};

template <class Tuning, class Job>
__global__ void VESPID_BLOCKS(Tuning::threads, sorter_bytes<Tuning, Job>, Tuning::blocks_wanted)
    merge_seams_kernel(const __grid_constant__ Job job, std::size_t width, unsigned passes,
                       seam_piece* pieces, std::size_t* counters) {
  __shared__ typename tile_sorter<Tuning, Job>::storage shared;
  const seam_merger<Tuning, Job> seams(job, shared, pieces);
  if (thread_index() <= passes) counters[thread_index()] = 0;
  grid{}.sync();
  seams.merge_short_seams(width, counters[passes]);
  if (counters[passes] == 0) return;
  for (unsigned pass = 0; pass < passes; ++pass) seams.pass(width << pass, counters[pass]);
}

/// Queues the sort; the host does not wait for it.
template <class Tiles, class Seams, class Job>
void sort_nearly_sorted(const Job& job) {
  constexpr auto merge_seams = merge_seams_kernel<Seams, Job>;
  const std::size_t tiles = Tiles::tiles(job.count);
  const unsigned passes = merge_passes(tiles);
  // A listed seam fills at least one piece, so at least half of all pieces are full.
  auto pieces = make_array<seam_piece>(2 * Seams::tiles(job.count));
  auto counters = make_array<std::size_t>(passes + 1);
  launch(sort_tiles_kernel<Tiles, Job>, tiles, Tiles::threads, job, job.main);
  launch_cooperative(merge_seams, resident_blocks<merge_seams>(Seams::threads), Seams::threads, job,
                     Tiles::size, passes, pieces.data(), counters.data());
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
