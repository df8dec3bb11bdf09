// What kernels know of a rank's shard.
#pragma once

#include <cstdint>

#include <vespid/distributed/detail/network.hpp>
#include <vespid/distributed/partition.hpp>
#include <vespid/graph/graph_ref.hpp>

namespace vespid::detail {

struct shard_ref {
  graph_view view;  ///< The view's vertices are this rank's rows, and its targets are ids.
  vertex_partition partition;
  std::uint32_t rank;

  // These five fields describe the whole graph.
  vertex_id id_bound;
  vertex_id num_vertices;
  std::uint64_t num_arcs;
  bool directed;
  vertex_set_view erased;

  [[nodiscard]] graph_ref lists() const { return graph_ref(view); }
  /// The lists, for operators that are given their rows, and size their tables of targets by
  /// id_bound().
  [[nodiscard]] graph_ref lists_with_all_ids() const {
    graph_view wide = view;
    wide.id_bound = id_bound;
    return graph_ref(wide);
  }

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id rows() const { return view.id_bound; }
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id vertex(std::size_t row) const {
    return partition.vertex(rank, static_cast<vertex_id>(row));
  }
  [[nodiscard]] VESPID_HOST_DEVICE bool owns(vertex_id v) const {
    return partition.owner(v) == rank;
  }
  /// As many rows as any rank may have.
  [[nodiscard]] VESPID_HOST_DEVICE vertex_id most_rows() const {
    return divide_up(id_bound, partition.ranks());
  }
};

}  // namespace vespid::detail
