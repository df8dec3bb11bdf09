#include <vespid/streams/graph_backend.hpp>

#include <algorithm>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/graph/errors.hpp>

namespace vespid {

graph_data graph_backend::read(const std::filesystem::path& file, const read_options& options) {
  return read_graph(file, options);
}

file_survey graph_backend::survey(const graph_data& data) {
  return {.isolated = detail::isolated_vertices(data.edges).size() - data.erased.size(),
          .times = data.times.range()};
}

void graph_backend::build(const graph_data& data, const graph_options& options) {
  graph_.emplace(build_graph(data, options));
}

message graph_backend::build_merging(graph_data& data, const graph_options& options,
                                     weight_meaning weights, bool keeps_times) {
  std::optional<on_duplicate>& rule = data.edges.duplicates;
  const bool had_rule = rule.has_value();
  const std::optional<on_duplicate> fallback = detail::rule_for(weights);
  const bool needs_rule = !rule && fallback && detail::has_weights(data.edges);
  // Rows with times are events, so opposite ones are never one edge that is listed twice.
  if (needs_rule && data.times.spec.type != column_type::untyped) rule = fallback;
  if (fallback && !keeps_times) data.times = {};
  try {
    build(data, options);
  } catch (const repeated_edge&) {
    if (!needs_rule) throw;
    rule = fallback;
    build(data, options);
  }
  const graph_state built = state();
  const std::uint64_t merged = count_rows(data) - built.edges;
  if (merged == 0) return {};
  return detail::merge_notice(merged, built.weights != weight_type::none, rule, !had_rule);
}

const graph& graph_backend::local() const {
  if (events_) return events_->graph();
  if (!graph_) throw invalid_input("this needs a graph whose edges are all in one process");
  return *graph_;
}

graph_state graph_backend::state() const {
  const graph& g = local();
  return {.vertices = g.num_vertices(),
          .id_bound = g.id_bound(),
          .edges = g.num_edges(),
          .loops = g.num_loops(),
          .directed = g.directed(),
          .weights = g.weights(),
          .where = g.device(),
          .memory_bytes = (events_ ? events_->memory() : g.memory()).held};
}

facts graph_backend::describe() const {
  const graph_state now = state();
  facts all{{"vertices", now.vertices},
            {"edges", now.edges},
            {"directed", now.directed},
            {"device", now.where.name()}};
  if (now.ranks) all.emplace_back("ranks", *now.ranks);
  return all;
}

}  // namespace vespid
