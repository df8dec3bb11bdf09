// One pass makes both of an iteration's steps: it finds each point's shares in the clusters, and
// sums the moments that the next model is made from.
#include <vespid/algorithms/mining/gaussian_mixture.hpp>

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>

#include <vespid/algorithms/detail/mining/dense.hpp>
#include <vespid/algorithms/detail/mining/point_set.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid {
namespace {

using namespace detail::mining;

void check_start(const mixture_model& start, std::size_t clusters, std::size_t columns) {
  check_rows("means", start.means, clusters, columns);
  if (start.weights.size() != clusters ||
      start.covariances.size() != clusters * columns * columns) {
    throw invalid_input(fmt::format(
        "the start must have {0} weights and {0} matrices of {1} by {1}", clusters, columns));
  }
  double total = 0;
  for (const double weight : start.weights) {
    check_not_negative("weight of a cluster", weight);
    total += weight;
  }
  if (std::abs(total - 1) > 1e-6) {
    throw invalid_input(fmt::format("the start's weights add up to {}, not to 1", total));
  }
  for (std::size_t c = 0; c < clusters; ++c) {
    const auto matrix =
        std::span(start.covariances).subspan(c * columns * columns, columns * columns);
    // The test also refuses what is not finite, since no comparison holds for a NaN.
    bool is_symmetric = true;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      const std::size_t row = i / columns;
      const std::size_t column = i % columns;
      const double scale = std::sqrt(matrix[row * (columns + 1)] * matrix[column * (columns + 1)]);
      is_symmetric &= std::abs(matrix[i] - matrix[column * columns + row]) <= 1e-6 * scale;
    }
    if (!is_symmetric || !inverse_cholesky(matrix, columns)) {
      throw invalid_input(
          fmt::format("covariance {} of the start is not symmetric and positive definite", c));
    }
  }
}

densities densities_of(const mixture_model& model, std::size_t columns) {
  densities found{.means = model.means};
  const std::size_t entries = columns * columns;
  for (std::size_t c = 0; c < model.weights.size(); ++c) {
    const auto whitener =
        inverse_cholesky(std::span(model.covariances).subspan(c * entries, entries), columns);
    if (!whitener) {
      throw invalid_input(fmt::format(
          "the covariance of cluster {} is singular, as when it has few points or one column "
          "follows from others; use fewer clusters or more regularization",
          c));
    }
    double log_scale = std::log(model.weights[c]);
    for (std::size_t i = 0; i < columns; ++i) {
      log_scale += std::log((*whitener)[i * (columns + 1)]) - std::log(2 * std::numbers::pi) / 2;
    }
    found.log_scales.push_back(log_scale);
    found.whiteners.insert(found.whiteners.end(), whitener->begin(), whitener->end());
  }
  return found;
}

// `sums` has all_moments of each cluster, about its row of `centers`.
mixture_model maximize(const point_set& points, const std::vector<double>& sums,
                       std::span<const double> centers, const mixture_options& options) {
  const std::size_t columns = points.columns();
  mixture_model model;
  for (std::size_t c = 0; c < options.clusters; ++c) {
    gaussian fitted(&sums[c * sums.size() / options.clusters],
                    centers.subspan(c * columns, columns));
    for (std::size_t i = 0; i < columns; ++i) {
      fitted.covariance[i * (columns + 1)] += options.regularization;
    }
    model.weights.push_back(fitted.mass / static_cast<double>(points.size()));
    model.means.insert(model.means.end(), fitted.mean.begin(), fitted.mean.end());
    model.covariances.insert(model.covariances.end(), fitted.covariance.begin(),
                             fitted.covariance.end());
  }
  return model;
}

mixture_model start_from_kmeans(const point_set& points, std::span<const moment> moments,
                                const mixture_options& options) {
  const kmeans_result found = run_kmeans(
      points, {.clusters = options.clusters, .seed = options.seed, .records = options.records});
  return maximize(points, points.passes().sum_moments(moments, found.centers, found.label.data()),
                  found.centers, options);
}

}  // namespace

mixture_result gaussian_mixture(table_view points, const mixture_options& options, stream work) {
  check_stopping(options.max_iterations, options.tolerance);
  check_not_negative("regularization", options.regularization);
  const point_set set(points, options.records, work);
  check_clusters(options.clusters, set.size());
  check_covariances(options.clusters, set.columns());
  if (options.start) check_start(*options.start, options.clusters, set.columns());

  const std::vector<moment> moments = all_moments(set.columns());
  mixture_result result{
      .model = options.start ? *options.start : start_from_kmeans(set, moments, options),
      .label = {set.device(), set.size()},
      .log_likelihood = -std::numeric_limits<double>::infinity()};
  const auto expect = [&](std::span<const moment> wanted, std::uint32_t* labels) {
    expectation found =
        set.passes().expect(densities_of(result.model, set.columns()), wanted, labels);
    if (!std::isfinite(found.log_likelihood)) {
      throw invalid_input("a point is too far from every cluster for its likelihood to be held");
    }
    result.log_likelihood = found.log_likelihood / static_cast<double>(set.size());
    return std::move(found.sums);
  };

  const detail::progress_counter counter("iterations", result.iterations);
  while (!result.converged && result.iterations < options.max_iterations) {
    const double before = result.log_likelihood;
    result.model = maximize(set, expect(moments, nullptr), result.model.means, options);
    result.converged = std::abs(result.log_likelihood - before) < options.tolerance;
    ++result.iterations;
  }
  expect({}, result.label.data());
  return result;
}

}  // namespace vespid
