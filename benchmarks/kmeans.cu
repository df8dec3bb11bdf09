// kmeans/: one iteration on the generalized-reduction runtime. The baseline is a kernel written for
// just this shape, with the same promises: sums in double, and the same bits on every run.
#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include <vespid/algorithms/mining/kmeans.hpp>
#include <vespid/parallel/detail/backend.hpp>

#include "cases.hpp"

namespace vespid::bench {
namespace {

constexpr std::uint32_t point_count = 10'000'000;
constexpr unsigned columns = 16;
constexpr unsigned clusters = 16;
constexpr unsigned sum_cells = clusters * columns;
constexpr unsigned cells = sum_cells + clusters;
constexpr unsigned warps = 4;
constexpr unsigned iterations = 40;
static_assert(point_count % 32 == 0);

struct center_table {
  float of[clusters][columns];
};

// A lane finds one point's centre; then each half of the warp adds 16 points to its own sums.
__global__ void __launch_bounds__(32 * warps)
    assign_by_hand(const float* points, const __grid_constant__ center_table centers, double* out) {
  __shared__ alignas(16) float tiles[warps][32][columns + 4];
  __shared__ double sums[2 * warps][sum_cells];
  __shared__ unsigned sizes[clusters];
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = threadIdx.x / 32;
  auto& tile = tiles[warp];
  double* const own = sums[threadIdx.x / 16] + lane % 16;
  for (unsigned c = 0; c < clusters; ++c) own[c * columns] = 0;
  if (threadIdx.x < clusters) sizes[threadIdx.x] = 0;
  __syncthreads();

  for (std::size_t first = (blockIdx.x * warps + warp) * 32; first < point_count;
       first += gridDim.x * warps * 32) {
    for (unsigned i = 4 * lane; i < 32 * columns; i += 4 * 32) {
      __pipeline_memcpy_async(&tile[i / columns][i % columns], points + first * columns + i, 16);
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
    unsigned nearest = 0;
    float least = INFINITY;
    VESPID_UNROLL
    for (unsigned c = 0; c < clusters; ++c) {
      float distance = 0;
      VESPID_UNROLL
      for (unsigned i = 0; i < columns; ++i) {
        const float offset = tile[lane][i] - centers.of[c][i];
        distance += offset * offset;
      }
      nearest = distance < least ? c : nearest;
      least = fminf(distance, least);
    }
    atomicAdd(&sizes[nearest], 1);
    VESPID_UNROLL
    for (unsigned i = 0; i < 16; ++i) {
      const unsigned point = i / 4 * 8 + lane / 16 * 4 + i % 4;  // The halves use different banks.
      own[__shfl_sync(~0U, nearest, point) * columns] += tile[point][lane % 16];
    }
    __syncwarp();
  }

  __syncthreads();
  for (unsigned cell = threadIdx.x; cell < cells; cell += blockDim.x) {
    double total = cell < sum_cells ? 0 : sizes[cell - sum_cells];
    for (unsigned half = 0; cell < sum_cells && half < 2 * warps; ++half) total += sums[half][cell];
    out[cell * gridDim.x + blockIdx.x] = total;
  }
}

__global__ void add_blocks(const double* parts, std::size_t blocks, double* totals) {
  double total = 0;
  for (std::size_t b = threadIdx.x; b < blocks; b += 32) total += parts[blockIdx.x * blocks + b];
  total = detail::reduce_lanes({}, total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

std::vector<double> iterate_by_hand(const float* points, std::vector<double> centers) {
  const std::size_t blocks = detail::resident_blocks<assign_by_hand>(32 * warps);
  auto parts = detail::make_array<double>(blocks * cells);
  auto totals = detail::make_array<double>(cells);
  for (unsigned iteration = 0; iteration < iterations; ++iteration) {
    center_table table{};
    for (unsigned i = 0; i < sum_cells; ++i) {
      table.of[i / columns][i % columns] = static_cast<float>(centers[i]);
    }
    detail::launch(assign_by_hand, blocks, 32 * warps, points, table, parts.data());
    detail::launch(add_blocks, cells, 32, parts.data(), blocks, totals.data());
    const std::vector<double> found = totals.to_host();
    for (unsigned i = 0; i < sum_cells; ++i) centers[i] = found[i] / found[sum_cells + i / columns];
  }
  return centers;
}

device_array<float> random_points() {
  return detail::tabulate<float>(std::size_t{point_count} * columns, [] __device__(std::size_t i) {
    return static_cast<float>(detail::mix(i) >> 40) * 0x1p-24F;
  });
}

std::vector<double> first_points(const device_array<float>& points, std::size_t count) {
  const auto first = detail::copy_to_host<float>({points.data(), count * columns});
  return {first.begin(), first.end()};
}

/// Times an iteration from the first points as centres, and returns the result of many.
kmeans_result time_iteration(outcome& result, const device_array<float>& points,
                             std::uint32_t centers) {
  const std::vector<double> start = first_points(points, centers);
  const auto run = [&](std::uint32_t count) {
    return kmeans({points, columns},
                  {.clusters = centers, .max_iterations = count, .tolerance = 0, .centers = start});
  };

  // The difference leaves out what a call does once: checking the table, and labelling it.
  double one = 0;
  double all = 0;
  time_call(one, [&] { return run(1); });
  kmeans_result found = time_call(all, [&] { return run(iterations); });
  result.figure = (all - one) / (iterations - 1);
  result.note = "a whole call of one iteration takes " + decimal(one);
  result.expect_equal("iterations", found.iterations, iterations);
  return found;
}

/// More centres than fit the fastest kernel. Some points are checked against all centres.
void measure_many_centers(outcome& result) {
  constexpr std::uint32_t centers = 64;
  constexpr std::size_t checked = 1000;
  const device_array<float> points = random_points();
  const kmeans_result found = time_iteration(result, points, centers);
  const std::vector<double> some = first_points(points, checked);
  const std::vector<std::uint32_t> labels = found.label.to_host();
  for (std::size_t i = 0; i < checked; ++i) {
    std::vector<double> squares(centers);
    for (std::size_t cell = 0; cell < found.centers.size(); ++cell) {
      squares[cell / columns] +=
          std::pow(found.centers[cell] - some[i * columns + cell % columns], 2);
    }
    result.expect(squares[labels[i]] < std::ranges::min(squares) + 1e-5,
                  "a point is not with its nearest centre");
  }
}

void measure(outcome& result) {
  const device_array<float> points = random_points();
  const kmeans_result found = time_iteration(result, points, clusters);
  const std::vector<double> start = first_points(points, clusters);
  double by_hand = 0;
  const auto expected = time_call(by_hand, [&] { return iterate_by_hand(points.data(), start); });
  result.baseline = by_hand / iterations;
  for (unsigned i = 0; i < sum_cells; ++i) {
    result.expect(std::abs(found.centers[i] - expected[i]) < 1e-4,
                  "the centres differ from those of the kernel written by hand");
  }
}

void add_all() {
  add_case("kmeans/1e7", measure);
  add_case("kmeans/1e7/64-centres", measure_many_centers);
}

const family kmeans_family(add_all);

}  // namespace
}  // namespace vespid::bench
