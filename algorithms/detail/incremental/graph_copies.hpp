// Copies of a directed graph that take the same batches, so that a repair can go against the arcs.
#pragma once

#include <memory>
#include <optional>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Gives in-edges to a graph that keeps none. All the objects that follow it share one transposed
/// copy, which goes with the last of them.
class in_edge_supply {
 public:
  /// The graph after this step, with in-edges. Nothing if there is no memory for them.
  std::optional<graph_ref> after(const graph& g, const graph_step& step);

 private:
  std::shared_ptr<void> copy_;
};

/// It has no weights.
class undirected_copy {
 public:
  explicit undirected_copy(const graph& original);

  [[nodiscard]] const graph& lists() const { return copy_; }
  [[nodiscard]] graph_ref ref() const { return copy_.ref(); }

  /// Returns the arcs that changed in the copy, which last until the next call.
  graph_step follow(const graph_ref& original, const graph_step& step);

 private:
  graph copy_;
  changes last_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
