// Checks that the ranks ask for the same thing, and hands the call to a back end.
#include <vespid/distributed/algorithms.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/distributed/detail/run_algorithms.hpp>
#include <vespid/distributed/detail/shard.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::network;
using detail::shard_ref;

/// Returns run(backend, network, shard_ref).
template <class Run>
auto on_shards(const sharded_graph& g, stream work, Run run) {
  const detail::shard& own = detail::shard_access::of(g);
  return together(own.net(), [&] {
    return detail::dispatch(g.device(), work,
                            [&](auto on) { return run(on, own.net(), own.ref()); });
  });
}

std::vector<vertex_id> own_seeds(const sharded_graph& g, network& net,
                                 std::span<const vertex_id> sources) {
  const std::vector<vertex_id> all = detail::copy_to_host(sources);
  net.require_same("the sources", std::vector<std::uint64_t>(all.begin(), all.end()));
  std::vector<vertex_id> rows;
  for (const vertex_id v : all) {
    if (!g.has_vertex(v)) detail::refuse_vertex("the source", v);
    if (g.partition().owner(v) == net.rank()) rows.push_back(g.partition().row(v));
  }
  std::ranges::sort(rows);
  rows.resize(rows.size() - std::ranges::unique(rows).size());
  return rows;
}

template <class... Values>
void require_same_options(network& net, Values... values) {
  net.require_same("the options",
                   std::array{std::bit_cast<std::uint64_t>(static_cast<double>(values))...});
}

}  // namespace

bfs_result bfs(const sharded_graph& g, std::span<const vertex_id> sources,
               const bfs_options& options, stream work) {
  return on_shards(g, work, [&](auto on, network& net, const shard_ref& own) {
    require_same_options(net, options.parents, options.max_depth, options.direction);
    detail::require_along_arcs(g.directed(), options.direction, "a search of a sharded graph");
    return run_bfs(on, net, own, own_seeds(g, net, sources), options);
  });
}

shortest_paths_result shortest_paths(const sharded_graph& g, std::span<const vertex_id> sources,
                                     const shortest_paths_options& options, stream work) {
  return on_shards(g, work, [&](auto on, network& net, const shard_ref& own) {
    require_same_options(net, options.parents, options.direction);
    detail::require_along_arcs(g.directed(), options.direction, "a search of a sharded graph");
    return run_shortest_paths(on, net, own, own_seeds(g, net, sources), options);
  });
}

components_result connected_components(const sharded_graph& g, stream work) {
  return on_shards(g, work, [](auto on, network& net, const shard_ref& own) {
    return run_components(on, net, own);
  });
}

pagerank_result pagerank(const sharded_graph& g, const pagerank_options& options, stream work) {
  if (options.half_life) throw invalid_input("a sharded graph's PageRank has no half-life");
  return on_shards(g, work, [&](auto on, network& net, const shard_ref& own) {
    require_same_options(net, options.damping, options.tolerance, options.use_weights,
                         options.iterations.has_value(),
                         options.iterations.value_or(options.max_iterations));
    return run_pagerank(on, net, own, options);
  });
}

}  // namespace vespid
