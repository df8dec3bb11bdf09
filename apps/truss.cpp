#include <algorithm>
#include <map>
#include <set>

#include <vespid/algorithms/truss.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

using edge = std::pair<vertex_id, vertex_id>;

/// Removes an edge that is in the fewest triangles, again and again.
std::map<edge, std::uint32_t> peel_edges(std::vector<std::vector<vertex_id>> lists) {
  const auto shared_by = [&](edge ends) {
    std::vector<vertex_id> shared;
    std::ranges::set_intersection(lists[ends.first], lists[ends.second],
                                  std::back_inserter(shared));
    return shared;
  };
  std::map<edge, std::uint32_t> value;  // An edge's triangles while it is left, and then its truss.
  std::set<std::pair<std::uint32_t, edge>> left;
  for (vertex_id u = 0; u < lists.size(); ++u) {
    for (const vertex_id v : lists[u]) {
      if (u < v) left.emplace(value[{u, v}] = shared_by({u, v}).size(), edge{u, v});
    }
  }
  for (std::uint32_t k = 2; !left.empty();) {
    const edge ends = left.extract(left.begin()).value().second;
    value[ends] = k = std::max(k, value[ends] + 2);
    for (const vertex_id w : shared_by(ends)) {
      for (const edge side : {std::minmax(ends.first, w), std::minmax(ends.second, w)}) {
        left.erase({value[side], side});
        left.emplace(--value[side], side);
      }
    }
    std::erase(lists[ends.first], ends.second);
    std::erase(lists[ends.second], ends.first);
  }
  return value;
}

void run_truss(const arguments& given, graph_backend& backend) {
  analysis job(given, backend);
  job.build();
  const truss_result found = job.timed("truss", [&] { return truss_numbers(job.graph()); });
  const std::vector<vertex_id> sources = found.sources.to_host();
  const std::vector<vertex_id> targets = found.targets.to_host();
  const std::vector<std::uint32_t> truss = found.truss.to_host();
  const auto verify = [&](const edge_list& edges) {
    const auto expected = peel_edges(neighbors_of(arcs_of(edges)));
    confirm(expected.size() == truss.size(), "edges");
    for (std::size_t i = 0; const auto& [ends, k] : expected) {
      confirm(ends == edge(sources[i], targets[i]) && k == truss[i], "truss numbers");
      ++i;
    }
  };
  const auto innermost = static_cast<std::uint64_t>(std::ranges::count(truss, found.max_truss));
  job.report({{"max_truss", found.max_truss}, {"edges_in_max_truss", innermost}},
             {.columns = {{"truss", "truss", truss}}, .pairs = vertex_pairs{sources, targets}},
             verify);
}

}  // namespace

command truss_command() {
  return {.name = "truss",
          .operands = {"FILE"},
          .summary = "Find the edges that triangles hold together most tightly",
          .description =
              "Truss numbers, with loops and directions ignored. The k-truss is the largest part "
              "in which\n"
              "every edge is in k - 2 triangles. -o writes a row an edge, with the greatest k that "
              "holds it.\n",
          .examples = "  vespid truss social.graph -o trusses.csv\n",
          .groups = {reading_options(), result_options(), machine_options()},
          .run = run_truss};
}

}  // namespace vespid::app
