// What the library's other parts may know of a graph and its changes, and users may not.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/kept_copies.hpp>
#include <vespid/graph/detail/pinned_vertices.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/forks.hpp>

namespace vespid::detail {

struct batch_view;
struct graph_shape;

/// What a graph holds beside its engine.
struct graph_attachments {
  std::vector<std::shared_ptr<const vertex_column>> vertex_columns;
  kept_copies copies;

  // The objects that follow the graph share the rest.
  pinned_vertices pins;
  fork_aware_mutex mutex;
  std::weak_ptr<void> transposed_copy;  ///< The mutex guards it, and what it points at.

  /// What vertex_columns must become once these vertices, in any memory, are erased.
  [[nodiscard]] std::vector<std::shared_ptr<const vertex_column>> columns_without(
      std::span<const vertex_id> vertices) const;

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t all = copies.bytes();
    for (const auto& column : vertex_columns) all += column->bytes();
    return all;
  }
};

struct graph_access {
  static graph_version version(const graph& g) { return g.version_; }
  static graph_version version(const changes& made) { return made.version_; }
  /// The log of a batch's changes, or null if no arc changed.
  static const change_log* log(const changes& made) { return made.log_.get(); }

  static const graph_shape& shape(const graph& g);
  /// For a caller that will change the graph: its kept copies go.
  static graph_engine& engine(graph& g);
  /// See graph_counts::vertex_edits.
  static std::uint64_t vertex_edits(const graph& g);
  static graph_view view(const graph& g);
  static graph_attachments& attachments(const graph& g);
  static pinned_vertices& pins(const graph& g) { return attachments(g).pins; }
  /// See graph_engine::columns.
  static std::span<column_spec> columns(graph& g);
  /// Gives the batch's one column its values and their type. The batch must have every edge. The
  /// call does not count among the graph's batches.
  static void retype(graph& g, const edge_batch& every_edge);
  /// graph::apply for a batch that is already staged. The graph's device must be current.
  static changes apply(graph& g, const batch_view& batch);
  /// graph::apply for a caller whose ids are narrower. The refusal of an id from `id_limit` on is
  /// an invalid_input, which the caller must put in its own words.
  static changes apply(graph& g, const edge_batch& batch, update_kind only_kind,
                       vertex_id id_limit);
};

}  // namespace vespid::detail
