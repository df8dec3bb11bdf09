#include "partitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <vespid/parallel/error.hpp>

#include "plain_graph.hpp"

namespace vespid::app {
namespace {

void require(bool holds, std::string_view otherwise) {
  if (!holds) throw error(fmt::format("the result is wrong: {}", otherwise));
}

// For each vertex, the smallest that the accepted edges join it to.
template <class Accept>
std::vector<vertex_id> smallest_joined(const edge_list& edges, Accept accept) {
  std::vector<vertex_id> parent(edges.num_vertices);
  std::iota(parent.begin(), parent.end(), vertex_id{0});
  const auto root_of = [&](vertex_id v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    if (!accept(edges.sources[i], edges.targets[i])) continue;
    const vertex_id a = root_of(edges.sources[i]);
    const vertex_id b = root_of(edges.targets[i]);
    parent[std::max(a, b)] = std::min(a, b);
  }
  for (vertex_id& above : parent) above = parent[above];
  return parent;
}

// Only an erased vertex has no value, and it has no edges.
void check_covers(const edge_list& edges, std::span<const vertex_id> values) {
  require(values.size() == edges.num_vertices, "there is not one value for each vertex");
  for (const auto* ends : {&edges.sources, &edges.targets}) {
    require(std::ranges::none_of(*ends, [&](vertex_id v) { return values[v] == no_vertex; }),
            "a vertex with edges has no value");
  }
}

// The vertices in the order in which a depth-first search is done with them.
std::vector<vertex_id> finishing_order(const edge_list& edges) {
  const plain_graph arcs = arcs_of(edges);
  std::vector<std::size_t> next(arcs.size());
  std::vector<bool> seen(edges.num_vertices);
  std::vector<vertex_id> order;
  std::vector<vertex_id> path;
  const auto enter = [&](vertex_id v) {
    if (!seen[v]) path.push_back(v);
    seen[v] = true;
  };
  for (vertex_id root = 0; root < edges.num_vertices; ++root) {
    for (enter(root); !path.empty();) {
      if (const vertex_id u = path.back(); next[u] < arcs[u].size()) {
        enter(arcs[u][next[u]++].target);
      } else {
        order.push_back(u);
        path.pop_back();
      }
    }
  }
  return order;
}

// An undirected edge counts as two opposite arcs.
double modularity_of(const edge_list& edges, std::span<const vertex_id> community,
                     double resolution) {
  const plain_graph arcs = arcs_of(edges);
  std::vector<long double> leaving(community.size());
  std::vector<long double> entering(community.size());
  long double inside = 0;
  long double total = 0;
  for (vertex_id u = 0; u < arcs.size(); ++u) {
    for (const auto [v, listed] : arcs[u]) {
      const long double weight = listed * (u == v && !edges.directed ? 2.0L : 1.0L);
      leaving[community[u]] += weight;
      entering[community[v]] += weight;
      total += weight;
      if (community[u] == community[v]) inside += weight;
    }
  }
  if (total == 0) return 0;
  const long double expected =
      std::inner_product(leaving.begin(), leaving.end(), entering.begin(), 0.0L) / total;
  return static_cast<double>((inside - (resolution * expected)) / total);
}

}  // namespace

void verify_components(const edge_list& edges, std::span<const vertex_id> label, vertex_id count) {
  check_covers(edges, label);
  const auto expected = smallest_joined(edges, [](vertex_id, vertex_id) { return true; });
  vertex_id roots = 0;
  for (vertex_id v = 0; v < label.size(); ++v) {
    require(label[v] == no_vertex || label[v] == expected[v], "union-find gives other components");
    if (label[v] == v) ++roots;
  }
  require(roots == count, "union-find counts another number of components");
}

// Kosaraju's method finds a tree inside each strong component.
void verify_strong_components(const edge_list& edges, std::span<const vertex_id> label,
                              vertex_id count) {
  const plain_graph transposed =
      arcs_of({edges.num_vertices, edges.directed, edges.targets, edges.sources});
  std::vector<bool> seen(edges.num_vertices);
  edge_list inside{.num_vertices = edges.num_vertices};
  for (auto order = finishing_order(edges); !order.empty(); order.pop_back()) {
    std::vector<vertex_id> members;
    if (!seen[order.back()]) members.push_back(order.back());
    seen[order.back()] = true;
    for (std::size_t head = 0; head < members.size(); ++head) {
      const vertex_id u = members[head];
      for (const auto [v, weight] : transposed[u]) {
        if (seen[v]) continue;
        seen[members.emplace_back(v)] = true;
        inside.sources.push_back(u);
        inside.targets.push_back(v);
      }
    }
  }
  check_covers(edges, label);
  verify_components(inside, label, count);
}

void verify_communities(const edge_list& edges, std::span<const vertex_id> community,
                        vertex_id count, double resolution, double modularity) {
  check_covers(edges, community);
  const auto part = smallest_joined(
      edges, [&](vertex_id u, vertex_id v) { return community[u] == community[v]; });
  std::vector<bool> seen(count);
  for (vertex_id v = 0; v < community.size(); ++v) {
    if (community[v] == no_vertex || part[v] != v) continue;
    require(community[v] < count, "a community's number is out of range");
    require(!seen[community[v]], "a community is not connected");
    seen[community[v]] = true;
  }
  require(std::ranges::count(seen, false) == 0, "the communities' numbers have a gap");
  verify_modularity(edges, community, resolution, modularity);
}

void verify_modularity(const edge_list& edges, std::span<const vertex_id> community,
                       double resolution, double modularity) {
  const double expected = modularity_of(edges, community, resolution);
  require(std::abs(modularity - expected) <= 1e-6 * std::max(1.0, resolution),
          fmt::format("the communities have modularity {}, not {}", expected, modularity));
}

void verify_partition(const edge_list& edges, std::vector<vertex_id> community, vertex_id count,
                      double modularity) {
  const std::vector<bool> has_weight = has_weighted_edge(arcs_of(edges));
  vertex_id seen = 0;
  for (vertex_id v = 0; v < community.size(); ++v) {
    require(has_weight[v] == (community[v] != no_vertex), "the wrong vertices have communities");
    if (!has_weight[v]) {
      community[v] = 0;
    } else if (community[v] >= seen) {
      require(community[v] == seen++, "the communities' numbers are out of order");
    }
  }
  require(seen == count, "the number of communities is wrong");
  verify_modularity(edges, community, 1, modularity);
}

}  // namespace vespid::app
