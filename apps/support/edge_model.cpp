#include "edge_model.hpp"

#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>

#include "graph_home.hpp"
#include "plain_graph.hpp"

namespace vespid::app {

edge_model::edge_model(const edge_list& rows)
    : directed_(rows.directed), vertices_(rows.num_vertices) {
  for (std::size_t i = 0; i < rows.sources.size(); ++i) {
    insert(detail::edge_key(rows.sources[i], rows.targets[i], directed_),
           detail::weight_at(rows, i).value_or(1), rows.duplicates.value_or(on_duplicate::keep));
  }
}

void edge_model::insert(std::uint64_t edge, double weight, on_duplicate rule) {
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
    const std::uint64_t edge = detail::edge_key(batch.sources[i], batch.targets[i], directed_);
    if (batch.kinds[i] == update_kind::insert) {
      insert(edge, batch.weights[i], batch.duplicates);
    } else {
      weights_.erase(edge);
    }
  }
}

edge_list edge_model::confirmed_edges(const graph& g) const {
  home().validate(g);
  edge_list found = home().copy_out(g, {}).edges;
  confirm(found.num_vertices == vertices_, "vertices");
  confirm(found.sources.size() == weights_.size(), "edges");
  for (std::size_t i = 0; const auto& [edge, expected] : weights_) {
    confirm(detail::ends_of(edge) == std::pair(found.sources[i], found.targets[i]), "edges");
    const double weight = detail::weight_at(found, i++).value_or(expected.value);
    confirm(weight == expected.value || std::abs(weight - expected.value) <= expected.slack,
            "weights");
  }
  return found;
}

}  // namespace vespid::app
