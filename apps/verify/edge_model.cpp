#include "edge_model.hpp"

#include <cmath>

#include "plain_graph.hpp"

namespace vespid::app {

edge_model::edge_model(const edge_list& rows)
    : directed_(rows.directed), vertices_(rows.num_vertices) {
  for (std::size_t i = 0; i < rows.sources.size(); ++i) {
    insert(key_of(rows.sources[i], rows.targets[i]), weight_of(rows, i).value_or(1),
           rows.duplicates.value_or(on_duplicate::keep));
  }
}

edge_model::edge_ends edge_model::key_of(vertex_id u, vertex_id v) const {
  return directed_ || u <= v ? edge_ends(u, v) : edge_ends(v, u);
}

void edge_model::insert(edge_ends edge, double weight, on_duplicate rule) {
  const auto [place, is_new] = weights_.try_emplace(edge, merged_weight{.value = weight});
  auto& [value, slack] = place->second;
  if (is_new || rule == on_duplicate::keep) return;
  if (rule == on_duplicate::sum) {
    slack += 1e-15 * (std::abs(value) + std::abs(weight));
    value += weight;
  } else if (rule == on_duplicate::replace || weight < value) {
    value = weight;
  }
}

void edge_model::apply(const update_batch& batch) {
  vertices_ = batch.num_vertices;
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    const edge_ends edge = key_of(batch.sources[i], batch.targets[i]);
    if (batch.kinds[i] == update_kind::insert) {
      insert(edge, batch.weights[i], batch.duplicates);
    } else {
      weights_.erase(edge);
    }
  }
}

edge_list edge_model::confirmed_edges(graph_backend& g) const {
  g.validate();
  edge_list found = g.copy_out({}).edges;
  confirm(found.num_vertices == vertices_, "vertices");
  confirm(found.sources.size() == weights_.size(), "edges");
  for (std::size_t i = 0; const auto& [edge, expected] : weights_) {
    confirm(edge == std::pair(found.sources[i], found.targets[i]), "edges");
    const double weight = weight_of(found, i++).value_or(expected.value);
    confirm(weight == expected.value || std::abs(weight - expected.value) <= expected.slack,
            "weights");
  }
  return found;
}

}  // namespace vespid::app
