// A mixture of Gaussians with full covariances, fitted by expectation maximization (Dempster, Laird
// and Rubin, 1977).
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vespid/algorithms/mining/table_view.hpp>
#include <vespid/parallel/record_set.hpp>

namespace vespid {

struct mixture_model {
  std::vector<double> weights;      ///< One weight for each cluster; they add up to 1.
  std::vector<double> means;        ///< A row for each cluster.
  std::vector<double> covariances;  ///< A symmetric matrix for each cluster.
};

struct mixture_options {
  std::uint32_t clusters = 1;
  std::uint32_t max_iterations = 100;
  /// The run has converged when an iteration changes the mean log-likelihood by less than this.
  double tolerance = 1e-3;
  double regularization = 1e-6;  ///< Added to every variance, so that none falls to zero.
  std::uint64_t seed = 0;
  std::optional<mixture_model> start;  ///< Unset: the clusters that k-means finds.
  record_set_options records;          ///< The device, and how much of the table it may hold.
};

struct mixture_result {
  mixture_model model;
  device_array<std::uint32_t> label;  ///< Each point's likeliest cluster.
  double log_likelihood = 0;  ///< The log-likelihood under `model`, as a mean over the points.
  std::uint32_t iterations = 0;
  bool converged = false;
};

/// Throws invalid_input for a bad option or value, for more clusters than distinct points, or if a
/// covariance is singular in spite of the regularization.
mixture_result gaussian_mixture(table_view points, const mixture_options& options = {},
                                stream work = {});

}  // namespace vespid
