// incremental/: the update of a result after a batch. The baseline is a fresh run on the same
// graph.
#include <cstddef>
#include <optional>
#include <string>

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/shortest_paths.hpp>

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

void add_all() {
  add_cases("bfs", measure_bfs);
  add_cases("components", measure_components);
  add_cases("sssp", measure_sssp);
}

const family incremental_cases(add_all);

}  // namespace
}  // namespace vespid::bench
