#include <vespid/algorithms/mining/kmeans.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <vespid/algorithms/detail/mining/point_set.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid::detail::mining {
namespace {

void check(const point_set& points, const kmeans_options& options) {
  check_clusters(options.clusters, points.size());
  check_stopping(options.max_iterations, options.tolerance);
  if (options.starts == 0) throw invalid_input("starts is 0, but it must be at least 1");
  if (std::uint64_t{options.clusters} * points.columns() > std::uint64_t{1} << 30) {
    throw invalid_input("the centres would have more than the limit of 2^30 values");
  }
  if (points.variance() > 0 && points.variance() < 1e-30) {
    throw invalid_input("the points are too close for their squared distances; scale them up");
  }
  if (options.centers.empty()) return;
  check_rows("centres", options.centers, options.clusters, points.columns());
  if (options.starts > 1) throw invalid_input("with given centres there is only one start");
}

// Each further centre is the best of a few points, drawn with chances in proportion to their
// squared distances from the centres so far.
std::vector<double> seed_centers(const point_set& points, std::uint32_t clusters,
                                 std::uint64_t seed) {
  const auto draws = 2 + static_cast<std::uint32_t>(std::log(clusters));
  device_array<float> nearest(points.device(), points.size());
  std::vector<float> latest = points.point(mix(seed) % points.size());
  std::vector<double> centers(latest.begin(), latest.end());
  for (std::uint32_t chosen = 1; chosen < clusters; ++chosen) {
    const std::vector<std::size_t> drawn =
        points.passes().draw(latest, chosen == 1, nearest.data(), draws, mix(seed + chosen));
    if (drawn.empty()) check_clusters(clusters, chosen, "distinct points");

    std::vector<float> candidates;
    for (const std::size_t index : drawn) {
      const std::vector<float> point = points.point(index);
      candidates.insert(candidates.end(), point.begin(), point.end());
    }
    const std::vector<double> inertias = points.passes().try_centers(candidates, nearest.data());
    const auto best = std::ranges::min_element(inertias) - inertias.begin();
    std::copy_n(candidates.begin() + best * points.columns(), points.columns(), latest.begin());
    centers.insert(centers.end(), latest.begin(), latest.end());
  }
  return centers;
}

// Moves each centre to its cluster's mean, and returns the sum of the squared moves.
double move_centers(const point_set& points, std::vector<double>& centers) {
  const cluster_sums found = points.passes().assign(centers, nullptr);
  double moved = 0;
  for (std::size_t i = 0; i < centers.size(); ++i) {
    const std::uint64_t size = found.sizes[i / points.columns()];
    if (size == 0) continue;
    const double mean = found.sums[i] / static_cast<double>(size);
    moved += (mean - centers[i]) * (mean - centers[i]);
    centers[i] = mean;
  }
  return moved;
}

kmeans_result iterate(const point_set& points, std::vector<double> centers,
                      const kmeans_options& options) {
  kmeans_result result{.centers = std::move(centers), .label = {points.device(), points.size()}};
  const detail::progress_counter counter("iterations", result.iterations);
  while (!result.converged && result.iterations < options.max_iterations) {
    result.converged =
        move_centers(points, result.centers) <= options.tolerance * points.variance();
    ++result.iterations;
  }
  result.sizes = points.passes().assign(result.centers, result.label.data()).sizes;
  const std::vector<double> spreads =
      points.passes().sum_moments(squares(points.columns()), result.centers, result.label.data());
  result.inertia = std::accumulate(spreads.begin(), spreads.end(), 0.0);
  return result;
}

}  // namespace

kmeans_result run_kmeans(const point_set& points, const kmeans_options& options) {
  check(points, options);
  if (!options.centers.empty()) return iterate(points, options.centers, options);
  kmeans_result best;
  for (std::uint32_t start = 0; start < options.starts; ++start) {
    const std::uint64_t seed = mix(mix(options.seed) + start);
    kmeans_result next = iterate(points, seed_centers(points, options.clusters, seed), options);
    if (start == 0 || next.inertia < best.inertia) best = std::move(next);
  }
  return best;
}

}  // namespace vespid::detail::mining

namespace vespid {

kmeans_result kmeans(table_view points, const kmeans_options& options, stream work) {
  return run_kmeans(detail::mining::point_set(points, options.records, work), options);
}

}  // namespace vespid
