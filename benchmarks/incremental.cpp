// incremental/: the update of a result after a batch. The baseline is a fresh run on the same
// graph.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/pagerank.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/algorithms/incremental/triangles.hpp>
#include <vespid/algorithms/modularity.hpp>

#include "cases.hpp"
#include "changing_graph.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

/// Adds measure(result, load, batch_size) for each graph and size.
void add_cases(const std::string& algorithm,
               void (*measure)(outcome&, const workload&, std::size_t)) {
  for (const workload& load : {kron21, urand22, road24}) {
    for (const std::size_t batch_size : {1'000, 100'000}) {
      add_case("incremental/" + algorithm + '/' + load.name + '/' + power_of_ten(batch_size),
               std::nullopt, [=](outcome& result) { measure(result, load, batch_size); });
    }
  }
}

void measure_bfs(outcome& result, const workload& load, std::size_t batch_size) {
  graph g = build_undirected(load, pairs_of(load));
  incremental::bfs live(g, load.source);
  time_updates(
      result, g, load, batch_size, live, [&] { return bfs(g, load.source); },
      [&](const bfs_result& found, const bfs_result& fresh) {
        result.expect(found.depth.to_host() == fresh.depth.to_host(), "the depths differ");
      });
}

void measure_sssp(outcome& result, const workload& load, std::size_t batch_size) {
  graph g = build_weighted(load);
  incremental::shortest_paths live(g, load.source);
  time_updates(
      result, g, load, batch_size, live, [&] { return shortest_paths(g, load.source); },
      [&](const shortest_paths_result& found, const shortest_paths_result& fresh) {
        result.expect(found.distance.to_host() == fresh.distance.to_host(), "the distances differ");
      });
}

void measure_components(outcome& result, const workload& load, std::size_t batch_size) {
  graph g = build_undirected(load, pairs_of(load));
  incremental::components live(g);
  time_updates(
      result, g, load, batch_size, live, [&] { return connected_components(g); },
      [&](const components_result& found, const components_result& fresh) {
        result.expect_equal("components", found.count, fresh.count);
        result.expect(found.label.to_host() == fresh.label.to_host(), "the labels differ");
      });
}

void measure_pagerank(outcome& result, const workload& load, std::size_t batch_size) {
  graph g = build_undirected(load, pairs_of(load));
  incremental::pagerank live(g);
  std::string passes;
  time_updates(
      result, g, load, batch_size, live, [&] { return pagerank(g); },
      [&](const pagerank_result& found, const pagerank_result& fresh) {
        passes = std::to_string(found.iterations) + " of " + std::to_string(fresh.iterations);
        const std::vector<double> rank = found.rank.to_host();
        const double distance = std::transform_reduce(
            rank.begin(), rank.end(), fresh.rank.to_host().begin(), 0.0, std::plus<>(),
            [](double a, double b) { return std::abs(a - b); });
        const pagerank_options usual;
        result.expect(distance <= 2 * usual.tolerance / (1 - usual.damping), "the ranks differ");
      });
  result.note += "; " + passes + " iterations";
}

/// The fresh run gives the same as the update: coefficients too. The note has the bare count's
/// time.
void measure_triangles(outcome& result, const workload& load, std::size_t batch_size) {
  graph g = build_undirected(load, pairs_of(load));
  incremental::triangles live(g);
  time_updates(
      result, g, load, batch_size, live, [&] { return clustering_coefficients(g); },
      [&](const coefficients_result& found, const coefficients_result& fresh) {
        result.expect_equal("triangles", found.triangles, fresh.triangles);
        result.expect(found.coefficient.to_host() == fresh.coefficient.to_host(),
                      "the coefficients differ");
      });
  double count_ms = 0;
  time_call(count_ms, [&] { return count_triangles(g); });
  result.note += "; count alone " + decimal(count_ms);
}

/// One iteration is the quickest fresh run.
void measure_communities(outcome& result, const workload& load, std::size_t batch_size) {
  const leiden_options options{.max_iterations = 1};
  graph g = build_undirected(load, pairs_of(load));
  incremental::communities live(g, options);
  double least_lead = 1;
  time_updates(
      result, g, load, batch_size, live, [&] { return leiden(g, options); },
      [&](const leiden_result& found, const leiden_result& fresh) {
        least_lead = std::min(least_lead, found.modularity - fresh.modularity);
        result.expect(std::abs(modularity(g, found.community) - found.modularity) < 1e-9,
                      "the modularity is not that of the labels");
      });
  result.note += "; modularity less fresh, at worst " + decimal(least_lead, 4);
  result.expect(least_lead >= -0.01, "the modularity fell behind");
}

void add_all() {
  add_cases("bfs", measure_bfs);
  add_cases("components", measure_components);
  add_cases("sssp", measure_sssp);
  add_cases("pagerank", measure_pagerank);
  add_cases("triangles", measure_triangles);
  add_cases("communities", measure_communities);
}

const family incremental_cases(add_all);

}  // namespace
}  // namespace vespid::bench
