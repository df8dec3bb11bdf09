// incremental/: the update of a result after a batch. The baseline is a fresh run on the same
// graph.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/incremental/cores.hpp>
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
               [=](outcome& result) { measure(result, load, batch_size); });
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

/// The mean, over many batches, of the sum of the six updates. Each finds its changed() as it goes.
/// Shortest paths follow a weighted twin of the graph.
void measure_all(outcome& result, const workload& load, std::size_t batch_size, device where) {
  constexpr int batches = 200;
  graph g = build_undirected(load, pairs_of(load, where));
  graph weighted = build_weighted(load, where);
  const std::vector<std::uint32_t> degrees = g.degrees().to_host();
  const auto hub = static_cast<vertex_id>(std::ranges::max_element(degrees) - degrees.begin());
  const vertex_id source = load.source != 0 ? load.source : hub;
  incremental::bfs depths(g, source);
  incremental::shortest_paths distances(weighted, source);
  incremental::components parts(g);
  incremental::pagerank ranks(g);
  incremental::triangles triangles(g);
  incremental::communities groups(g);
  incremental::cores cores(g);

  std::map<std::string, double> means;
  double cores_ms = 0;
  for (int batch = 0; batch < batches; ++batch) {
    const changes made = apply_mixed_batch(g, load, batch_size, 100 + batch);
    const changes also = apply_mixed_batch(weighted, load, batch_size, 100 + batch);
    const auto time = [](auto& live, const changes& step) {
      return host_ms([&] { live.update(step); }) / batches;
    };
    means["bfs"] += time(depths, made);
    means["sssp"] += time(distances, also);
    means["components"] += time(parts, made);
    means["pagerank"] += time(ranks, made);
    means["triangles"] += time(triangles, made);
    means["communities"] += time(groups, made);
    cores_ms += time(cores, made);
  }
  for (const auto& [name, ms] : means) {
    result.figure += ms;
    result.note += name + ' ' + decimal(ms) + ", ";
  }
  result.note += "and cores " + decimal(cores_ms);

  result.expect(depths.result().depth.to_host() == bfs(g, source).depth.to_host(),
                "the depths differ");
  result.expect(
      distances.result().distance.to_host() == shortest_paths(weighted, source).distance.to_host(),
      "the distances differ");
  result.expect_equal("components", parts.count(), connected_components(g).count);
  result.expect_equal("triangles", triangles.result().triangles, count_triangles(g));
  result.expect(cores.result().core.to_host() == core_numbers(g).core.to_host(),
                "the cores differ");
  result.expect(pagerank(g, {.start = ranks.result().rank}).iterations <= 2,
                "the ranks have not converged");
  const double lag = leiden(g).modularity - groups.result().modularity;
  result.note += "; modularity behind by " + decimal(lag, 4);
  result.expect(lag <= 0.005, "the modularity fell behind");
}

void add_all_six(const workload& load, std::size_t batch_size, bool on_gpu = true) {
  add_case(std::string(on_gpu ? "" : "cpu/") + "incremental/all/" + load.name + '/' +
               (batch_size == 10 ? "10" : power_of_ten(batch_size)),
           [=](outcome& result) {
             measure_all(result, load, batch_size, on_gpu ? device::cuda() : device::cpu());
           });
}

void add_all() {
  add_all_six(kron21, 10);
  add_all_six({.name = "kron24", .kind = graph_kind::kron, .scale = 24}, 10);
  add_all_six(kron21, 1000);
  add_all_six(road24, 1000);
  for (const std::size_t batch_size : {10, 1000}) {
    add_all_six({.name = "kron15", .kind = graph_kind::kron, .scale = 15}, batch_size, false);
    add_all_six({.name = "kron18", .kind = graph_kind::kron, .scale = 18}, batch_size, false);
    add_all_six({.name = "road20", .kind = graph_kind::road, .scale = 20}, batch_size, false);
  }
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
