// k-means: Lloyd's iteration, from centres that greedy k-means++ picks (Arthur and Vassilvitskii,
// SODA 2007). A point goes to its nearest centre, the first if several tie. A cluster that falls
// empty keeps its centre.
#pragma once

#include <cstdint>
#include <vector>

#include <vespid/algorithms/mining/table_view.hpp>
#include <vespid/parallel/record_set.hpp>

namespace vespid {

struct kmeans_options {
  std::uint32_t clusters = 8;
  std::uint32_t max_iterations = 300;
  /// The run has converged when the squares of the centres' moves add up to at most this, times the
  /// mean of the columns' variances.
  double tolerance = 1e-4;
  std::uint64_t seed = 0;
  std::uint32_t starts = 1;     ///< How many seedings to try. The least inertia wins.
  std::vector<double> centers;  ///< Centres to start from, row by row, in place of a seeding.
  record_set_options records;   ///< The device, and how much of the table it may hold.
};

struct kmeans_result {
  std::vector<double> centers;  ///< A row for each centre.
  device_array<std::uint32_t> label;
  std::vector<std::uint64_t> sizes;
  double inertia = 0;  ///< The sum of the squared distances from points to their centres.
  std::uint32_t iterations = 0;
  bool converged = false;
};

/// Throws invalid_input for a bad option or value, or for more clusters than distinct points.
kmeans_result kmeans(table_view points, const kmeans_options& options = {}, stream work = {});

}  // namespace vespid
