// Leiden clustering. An iteration climbs through ever smaller levels, and on each one it
//
//   1. moves nodes between communities                          (detail/leiden/move.hpp)
//   2. refines each community into connected pieces             (refine.hpp)
//   3. makes each piece a node, which starts in its community   (aggregate.hpp)
//
// An iteration ends when refinement joins no two nodes, and those nodes are its result: every one
// was built from connected pieces alone. Nothing is lost by separating the nodes that still share a
// community, as no two of them gain by being together.
#include <vespid/algorithms/leiden.hpp>

#include <cstddef>
#include <utility>

#include <vespid/algorithms/detail/leiden/aggregate.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/leiden/iterate.hpp>
#include <vespid/algorithms/detail/leiden/modularity.hpp>
#include <vespid/algorithms/detail/leiden/move.hpp>
#include <vespid/algorithms/detail/leiden/refine.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace clustering {
namespace {

outcome iterate(context& shared, const level& first, partition communities, double resolution) {
  device_array<vertex_id> node_of_vertex = own_ids(first.size());
  level coarse;
  const level* nodes = &first;
  double least_gain = tuning::least_sweep_gain;
  while (nodes->lists.num_arcs() > 0) {
    move_nodes(shared, *nodes, communities, least_gain);
    const partition pieces = refine(shared, *nodes, communities);
    const grouping groups = number_pieces(pieces);
    if (groups.representative.size() == nodes->size()) break;

    coarse = aggregate(shared, *nodes, pieces, groups);
    nodes = &coarse;
    communities =
        label_by_smallest(gather(communities.label, groups.representative), communities.volumes);
    node_of_vertex = gather(groups.parent, node_of_vertex);
    least_gain *= tuning::sweep_gain_decay;
  }
  return {label_by_smallest(std::move(node_of_vertex), nodes->volumes),
          modularity(*nodes, shared.model.total, resolution), 1};
}

leiden_result number_communities(const graph_ref& graph, const outcome& best) {
  const vertex_id count = graph.id_bound();
  const vertex_id* const smallest = best.communities.label.data();
  const auto sums = prefix_sums<vertex_id>(count, [=] VESPID_DEVICE(std::size_t v) {
    return smallest[v] == v && graph.contains(smallest[v]) ? 1 : 0;
  });
  const vertex_id* const number = sums.data();
  auto community = tabulate<vertex_id>(count, [=] VESPID_DEVICE(std::size_t v) {
    return graph.contains(static_cast<vertex_id>(v)) ? number[smallest[v]] : no_vertex;
  });
  return {std::move(community), read_back(number + count), best.modularity, best.iterations};
}

}  // namespace

null_model null_model_of(mass total, bool directed, double resolution) {
  if (directed) resolution *= tuning::directed_tie_break;
  return {total, total == 0 ? 0 : resolution / static_cast<double>(total)};
}

null_model model_of(const level& first, double resolution) {
  const mass total = reduce(first.size(), mass{0}, read_from<mass>{first.volumes.out.data()});
  return null_model_of(total, first.volumes.directed(), resolution);
}

double improve(context& shared, const level& first, outcome& best, double resolution) {
  outcome next = iterate(shared, first, copy_of(best.communities), resolution);
  next.iterations = ++best.iterations;
  const double gain = next.modularity - best.modularity;
  if (gain > 0) best = std::move(next);
  return gain;
}

outcome cluster(context& shared, const level& first, const leiden_options& options) {
  shared.seed = options.seed;
  outcome best = iterate(shared, first, singletons(first), options.resolution);
  const progress_counter counter("iterations", best.iterations);
  while (best.iterations < options.max_iterations) {
    if (improve(shared, first, best, options.resolution) < tuning::least_iteration_gain) break;
  }
  return best;
}

}  // namespace clustering
}  // namespace VESPID_BACKEND

leiden_result run_leiden(this_backend /*on*/, const graph& g, const leiden_options& options) {
  using namespace clustering;
  check_options(options);
  const level first = first_level(g.ref(), choose_scale(g.ref(), options.use_weights));
  context shared{model_of(first, options.resolution)};
  return number_communities(g.ref(), cluster(shared, first, options));
}

}  // namespace vespid::detail
