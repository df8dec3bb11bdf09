#include "window_model.hpp"

#include <algorithm>
#include <set>

#include "plain_graph.hpp"

namespace vespid::app {

window_model::window_model(const graph_data& saved, const edge_list& edges)
    : directed_(edges.directed), declared_(saved.events->declared) {
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    without_time_[{edges.sources[i], edges.targets[i]}] = weight_of(edges, i).value_or(1);
  }
  const graph_data& rows = saved.events->rows;
  const column_spec& spec = rows.times.spec;
  for (std::size_t i = 0; i < rows.times.size(); ++i) {
    exact_time time = std::visit([i](const auto& all) { return static_cast<exact_time>(all[i]); },
                                 rows.times.values);
    if (spec.type == column_type::date)
      time = in_unit(time, spec.unit.value_or(time_unit::ns), time_unit::ns);
    add(time, rows.edges.sources[i], rows.edges.targets[i],
        rows.kinds.empty() ? update_kind::insert : rows.kinds[i],
        weight_of(rows.edges, i).value_or(1));
  }
}

void window_model::add(exact_time time, vertex_id u, vertex_id v, update_kind kind, double weight) {
  const edge_ends ends = directed_ || u <= v ? edge_ends(u, v) : edge_ends(v, u);
  without_time_.erase(ends);
  records_.push_back({time, ends, kind, weight});
}

edge_list window_model::rows_after(const update_batch& batch) {
  for (std::size_t i = 0; i < batch.kinds.size(); ++i) {
    add(batch.times[i], batch.sources[i], batch.targets[i], batch.kinds[i], batch.weights[i]);
  }
  std::erase_if(records_, [&](const record& old) { return old.time < batch.window_start; });
  std::ranges::stable_sort(records_, {}, &record::time);

  std::multimap<edge_ends, double> lasting(without_time_.begin(), without_time_.end());
  for (const record& next : records_) {
    next.kind == update_kind::insert ? void(lasting.emplace(next.ends, next.weight))
                                     : void(lasting.erase(next.ends));
  }
  edge_list rows{
      .num_vertices = batch.num_vertices, .directed = directed_, .duplicates = batch.duplicates};
  std::vector<double>& weights = rows.weights.emplace<std::vector<double>>();
  for (const auto& [ends, weight] : lasting) {
    rows.sources.push_back(ends.first);
    rows.targets.push_back(ends.second);
    weights.push_back(weight);
  }
  return rows;
}

void window_model::confirm_vertices(const graph_backend& g) const {
  std::set<vertex_id> vertices(declared_.begin(), declared_.end());
  for (const record& live : records_) vertices.insert({live.ends.first, live.ends.second});
  confirm(vertices.size() == g.state().vertices &&
              std::ranges::all_of(vertices, [&](vertex_id v) { return g.has_vertex(v); }),
          "vertices");
}

}  // namespace vespid::app
