// triangles/: their number. clustering/ also counts them by vertex, and truss/ peels them.
#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <vespid/algorithms/triangles.hpp>
#include <vespid/algorithms/truss.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void add_triangles(const workload& load, std::uint64_t expected) {
  add_case(std::string("triangles/") + load.name, [=](outcome& result) {
    const graph& g = cached_graph(load);
    const auto found = time_call(result.figure, [&] { return count_triangles(g); });
    result.expect_equal("triangles", found, expected);
  });
}

void measure_clustering(outcome& result) {
  const graph& g = cached_graph(kron21);
  const std::vector<std::uint64_t> corners =
      time_call(result.figure, [&] { return clustering_coefficients(g); }).triangles_at.to_host();
  result.expect_equal("corners", std::reduce(corners.begin(), corners.end()),
                      3 * std::uint64_t{949'503'656});
}

/// Checks a sample of the edges against the definition: an edge's number is the greatest k for
/// which k - 2 of its triangles have other sides whose numbers are at least k.
void expect_truss_numbers(outcome& result, const truss_result& found, vertex_id vertices) {
  const std::vector<vertex_id> sources = found.sources.to_host();
  const std::vector<vertex_id> targets = found.targets.to_host();
  const std::vector<std::uint32_t> numbers = found.truss.to_host();
  std::vector<std::vector<std::pair<vertex_id, std::uint32_t>>> lists(vertices);
  for (std::size_t e = 0; e < numbers.size(); ++e) {
    lists[sources[e]].emplace_back(targets[e], numbers[e]);
    lists[targets[e]].emplace_back(sources[e], numbers[e]);
  }
  for (std::size_t e = 0; e < numbers.size(); e += numbers.size() / 5000) {
    const auto& others = lists[targets[e]];
    std::vector<std::uint32_t> triangles;
    for (const auto& [third, number] : lists[sources[e]]) {
      const auto other = std::ranges::lower_bound(others, std::pair(third, 0U));
      if (other != others.end() && other->first == third)
        triangles.push_back(std::min(number, other->second));
    }
    std::ranges::sort(triangles, std::greater{});
    std::uint32_t k = 2;
    while (k - 2 < triangles.size() && triangles[k - 2] > k) ++k;
    result.expect_equal("a truss number", numbers[e], k);
  }
}

void add_truss(const workload& load) {
  add_case(std::string("truss/") + load.name, [=](outcome& result) {
    const graph g = build_undirected(load, pairs_of(load));
    const auto found = time_call(result.figure, [&] { return truss_numbers(g); });
    expect_truss_numbers(result, found, g.id_bound());
    result.note = "up to " + std::to_string(found.max_truss);
  });
}

void add_all() {
  add_triangles(kron21, 949'503'656);
  add_triangles(urand22, 653);
  add_triangles(road24, 0);
  add_case("clustering/kron21", measure_clustering);
  add_truss({.name = "kron18", .kind = graph_kind::kron, .scale = 18});
  add_truss({.name = "kron20", .kind = graph_kind::kron, .scale = 20});
}

const family triangles(add_all);

}  // namespace
}  // namespace vespid::bench
