// A copy of a graph whose weights have faded with their edges' age.
//
// A walk compares only the arcs that leave one vertex, and all of those fade at the same rate. So
// the passing of time changes nothing, and each vertex has an *epoch* of its own from which age is
// counted. It moves only now and then, and keeps the latest arcs' weights within a double's range.
#pragma once

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

/// The options that rank a faded copy as `options` rank its original.
inline pagerank_options for_faded_copy(pagerank_options options) {
  options.half_life.reset();
  options.use_weights = true;
  return options;
}

inline namespace VESPID_BACKEND {

class faded_copy {
 public:
  /// Throws invalid_input if the graph has no times, or the half-life is not above zero.
  faded_copy(const graph& original, const pagerank_options& options);

  /// It is directed, keeps its in-edges, and has the original's vertices.
  [[nodiscard]] const graph& faded() const { return copy_; }

  /// Returns the step that the copy took, which lasts until the next call.
  graph_step follow(const graph& original, const graph_step& step, const pagerank_options& options);

 private:
  device_array<double> epochs_;
  graph copy_;
  changes last_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
