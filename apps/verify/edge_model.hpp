// What a graph should hold, kept the plainest way, for --verify.
#pragma once

#include <map>
#include <utility>

#include <vespid/streams/graph_backend.hpp>

namespace vespid::app {

class edge_model {
 public:
  explicit edge_model(const edge_list& rows);

  void apply(const update_batch& batch);
  /// Throws error unless the graph has just these edges. Returns them as it has them, in order.
  [[nodiscard]] edge_list confirmed_edges(graph_backend& g) const;

 private:
  using edge_ends = std::pair<vertex_id, vertex_id>;
  struct merged_weight {
    double value = 0;
    double slack = 0;  // How far a sum that is taken in another order may be from it.
  };

  [[nodiscard]] edge_ends key_of(vertex_id u, vertex_id v) const;
  void insert(edge_ends edge, double weight, on_duplicate rule);

  bool directed_;
  vertex_id vertices_;
  std::map<edge_ends, merged_weight> weights_;
};

}  // namespace vespid::app
