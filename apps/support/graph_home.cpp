#include "graph_home.hpp"

#include <algorithm>
#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/read_graph.hpp>

namespace vespid::app {
namespace {

graph_home* chosen_home = nullptr;

}  // namespace

graph_home& home() { return *chosen_home; }
void set_home(graph_home& chosen) { chosen_home = &chosen; }

graph_data graph_home::read(const std::string& file, const read_options& options) {
  return read_graph(file, options);
}

file_survey graph_home::survey(const graph_data& data) {
  return {.isolated = detail::isolated_vertices(data.edges).size() - data.erased.size(),
          .times = time_range(data.times)};
}

std::optional<std::pair<exact_time, exact_time>> time_range(const edge_column& times) {
  if (times.empty()) return std::nullopt;
  const auto range_of = [&](const auto& all) {
    const auto [first, last] = std::ranges::minmax_element(all);
    return std::pair(times[first - all.begin()], times[last - all.begin()]);
  };
  return std::visit(range_of, times.values);
}

std::optional<weighted_edge> graph_home::find_bad_weight(const graph& g) {
  return first_bad_weight(export_graph(g).edges);
}

std::optional<weighted_edge> first_bad_weight(const edge_list& edges) {
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    const double weight = detail::weight_at(edges, i).value_or(1);
    if (weight < 0 || !std::isfinite(weight)) return {{edges.sources[i], edges.targets[i], weight}};
  }
  return std::nullopt;
}

}  // namespace vespid::app
