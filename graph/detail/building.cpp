#include <vespid/graph/detail/building.hpp>

#include <algorithm>

namespace vespid::detail {

weight_type first_weights(const edge_batch& edges) {
  return first_weights(edges.weights.type(), edges.duplicates.value_or(on_duplicate::replace));
}

void keep_latest_times(batch_view& part, const graph_shape& shape) {
  for (std::size_t c = 0; c < shape.columns.size(); ++c) {
    const column_spec& column = shape.columns[c];
    if (column.name != time_column || part.columns[c] == nullptr) continue;
    if (column.type == column_type::category) continue;
    const bool is_typed = column.type != column_type::untyped;
    part.latest = {static_cast<std::uint8_t>(c), is_typed ? column.type : part.column_types[c]};
  }
}

// Rows that say which of them erase are a stream of updates, in which the later one replaces.
bool needs_distinct_pairs(const edge_batch& edges, const graph_shape& shape) {
  return !edges.duplicates && edges.kinds.empty() && edges.weights.type() != weight_type::none &&
         shape.weights != weight_type::none;
}

bool has_times(const edge_batch& edges) {
  return std::ranges::count(edges.columns, time_column, &column_span::name) > 0;
}

std::optional<repeated_edge> find_repeated_edge(const built_graph& built, bool directed) {
  if (built.rows == built.edges) return std::nullopt;
  // An arc that comes twice, or differs from its mirror image, tells the user the most.
  arc_key pair = built.mark_arcs(false);
  if (pair == no_key) {
    if (built.rows == built.arcs && !built.has_times) return std::nullopt;
    pair = built.mark_arcs(true);
  }
  const vertex_id u = source_of(pair);
  const vertex_id v = target_of(pair);
  return directed || u <= v ? repeated_edge(u, v) : repeated_edge(v, u);
}

}  // namespace vespid::detail
