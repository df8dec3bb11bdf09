#include "plain_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <tuple>

#include <vespid/parallel/error.hpp>

namespace vespid::app {

std::optional<double> weight_of(const edge_list& edges, std::size_t i) {
  if (const auto* floats = std::get_if<std::vector<float>>(&edges.weights)) return (*floats)[i];
  if (const auto* doubles = std::get_if<std::vector<double>>(&edges.weights)) return (*doubles)[i];
  return std::nullopt;
}

plain_graph arcs_of(const edge_list& edges, arc_direction direction) {
  plain_graph arcs(edges.num_vertices);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    const vertex_id u = edges.sources[i];
    const vertex_id v = edges.targets[i];
    const double weight = weight_of(edges, i).value_or(1);
    if (!edges.directed || direction != arc_direction::in) arcs[u].push_back({v, weight});
    if (!edges.directed || direction != arc_direction::out) arcs[v].push_back({u, weight});
  }
  for (std::vector<plain_arc>& list : arcs) {
    std::ranges::sort(list, {}, [](plain_arc a) { return std::tuple(a.target, a.weight); });
    list.erase(std::ranges::unique(list, {}, &plain_arc::target).begin(), list.end());
  }
  return arcs;
}

std::vector<double> dijkstra(const plain_graph& arcs, vertex_id source) {
  std::vector<double> distance(arcs.size(), std::numeric_limits<double>::infinity());
  using entry = std::pair<double, vertex_id>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> nearest;
  nearest.emplace(distance[source] = 0, source);
  while (!nearest.empty()) {
    const auto [own, u] = nearest.top();
    nearest.pop();
    if (own > distance[u]) continue;
    for (const auto [v, weight] : arcs[u]) {
      if (own + weight < distance[v]) nearest.emplace(distance[v] = own + weight, v);
    }
  }
  return distance;
}

std::vector<std::vector<vertex_id>> neighbors_of(const plain_graph& arcs) {
  std::vector<std::vector<vertex_id>> lists(arcs.size());
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) {
      if (u == v) continue;
      lists[u].push_back(v);
      if (!has_arc(arcs, v, u)) lists[v].push_back(u);
    }
  }
  for (auto& list : lists) std::ranges::sort(list);
  return lists;
}

bool has_arc(const plain_graph& arcs, vertex_id source, vertex_id target) {
  return std::ranges::binary_search(arcs[source], target, {}, &plain_arc::target);
}

std::vector<bool> has_weighted_edge(const plain_graph& arcs) {
  std::vector<bool> found(arcs.size());
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) {
      if (weight != 0) found[u] = found[v] = true;
    }
  }
  return found;
}

std::vector<double> presence_in(const graph_backend& g) {
  std::vector<double> present(g.state().id_bound);
  for (vertex_id v = 0; v < present.size(); ++v) present[v] = g.has_vertex(v) ? 1 : 0;
  return present;
}

std::vector<double> plain_product(const plain_graph& arcs, std::span<const double> x,
                                  bool transposed) {
  std::vector<double> y(arcs.size());
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, weight] : arcs[u]) y[transposed ? v : u] += weight * x[transposed ? u : v];
  }
  return y;
}

void confirm(bool holds, std::string_view what) {
  if (!holds) throw error(fmt::format("the result is wrong: a serial method finds other {}", what));
}

void confirm_close(std::span<const double> found, std::span<const double> expected,
                   double tolerance, std::string_view what) {
  double greatest = 0;
  for (const double value : expected) greatest = std::max(greatest, std::abs(value));
  const auto is_close = [&](double a, double b) {
    return a == b || std::abs(a - b) <= tolerance * greatest;
  };
  confirm(std::ranges::equal(found, expected, is_close), what);
}

}  // namespace vespid::app
