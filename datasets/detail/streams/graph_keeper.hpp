// What a replay does with its graph. Another keeper may hold the edges elsewhere, as on MPI ranks.
#pragma once

#include <utility>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/update_reader.hpp>

namespace vespid::detail {

class graph_keeper {
 public:
  virtual ~graph_keeper() = default;

  /// The other calls are given this graph. It has at least the vertices.
  virtual graph build(const graph_data& start, const graph_options& options) {
    return build_graph(start, options);
  }
  /// How many rows `start` has, wherever they are.
  virtual std::uint64_t edges_listed(const graph_data& start) { return start.edges.sources.size(); }
  virtual std::uint64_t num_edges(const graph& g) { return g.num_edges(); }
  virtual changes apply(graph& g, const update_batch& batch) { return batch.apply_to(g); }
  virtual graph_data copy_out(const graph& g, vertex_labels labels) {
    return export_graph(g, std::move(labels));
  }
};

}  // namespace vespid::detail
