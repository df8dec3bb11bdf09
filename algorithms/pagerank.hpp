// PageRank: the share of its time that a random walk spends at each vertex. With the chance
// `damping` the walk follows an arc, chosen in proportion to the weights; otherwise, and wherever
// no arc leads on, it jumps to a vertex chosen by the personalization.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

struct pagerank_options {
  double damping = 0.85;  ///< At least 0, and below 1.
  /// The run has converged once an iteration changes the ranks by no more than this in all. Single
  /// precision is used where it is enough for this tolerance.
  double tolerance = 1e-6;
  std::uint32_t max_iterations = 1000;
  std::optional<std::uint32_t> iterations;  ///< Run exactly this many iterations, converged or not.
  bool use_weights = true;
  /// For each id, a number in proportion to the chance of jumping there. Empty: all vertices alike.
  std::span<const double> personalization;
  /// Ranks to start from, such as those before a batch. Vertices past its end start from 0.
  std::span<const double> start;
  /// If set, an edge's weight is halved for each such length by which its time, in the column
  /// `time`, is before that of the latest edge from the same vertex.
  std::optional<time_length> half_life;
  /// incremental::pagerank reports a vertex once its rank has moved by more than this share.
  double report_above = 0.01;
};

struct pagerank_result {
  device_array<double> rank;  ///< The ranks sum to 1. An erased vertex has 0.
  std::uint32_t iterations = 0;
  bool converged = true;
};

namespace detail {
pagerank_result run_pagerank(backend<device_kind::cpu>, const graph& g,
                             const pagerank_options& options);
pagerank_result run_pagerank(backend<device_kind::cuda>, const graph& g,
                             const pagerank_options& options);
}  // namespace detail

/// Throws invalid_input for a bad option; for a weight, personalization or start that is negative
/// or infinite; and if the personalization or the start sums to zero.
inline pagerank_result pagerank(const graph& g, const pagerank_options& options = {},
                                stream work = {}) {
  return detail::dispatch(g.device(), work,
                          [&](auto on) { return detail::run_pagerank(on, g, options); });
}

}  // namespace vespid
