// Leiden clustering. An iteration climbs through ever smaller levels, and on each one it
//
//   1. moves nodes between communities                          (detail/leiden/move.hpp)
//   2. refines each community into connected pieces             (refine.hpp)
//   3. makes each piece a node, which starts in its community   (aggregate.hpp)
//
// The climb ends when refinement joins no two nodes, and those nodes are the communities. Nothing
// is lost by separating the nodes that still share one, as no two of them gain by being together.
// The iteration then descends, moves nodes again on the finer levels (hierarchy.hpp), and splits
// any community that this has disconnected (connect.hpp).
//
// The second iteration begins with annealing (move.hpp). Once an iteration adds too little for the
// arcs that it reads, the later ones revisit only what has changed (revisit.hpp).
#include <vespid/algorithms/leiden.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

#include <vespid/algorithms/detail/leiden/aggregate.hpp>
#include <vespid/algorithms/detail/leiden/bad_input.hpp>
#include <vespid/algorithms/detail/leiden/connect.hpp>
#include <vespid/algorithms/detail/leiden/first_level.hpp>
#include <vespid/algorithms/detail/leiden/hierarchy.hpp>
#include <vespid/algorithms/detail/leiden/iterate.hpp>
#include <vespid/algorithms/detail/leiden/modularity.hpp>
#include <vespid/algorithms/detail/leiden/move.hpp>
#include <vespid/algorithms/detail/leiden/refine.hpp>
#include <vespid/algorithms/detail/leiden/revisit.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace clustering {
namespace {

/// Adds a level whose nodes are the pieces, and carries the communities up to it. Returns false,
/// and does neither, if every piece is a single node.
bool ascend(context& shared, hierarchy& levels, const partition& pieces, partition& communities) {
  grouping groups = number_pieces(pieces);
  if (groups.representative.size() == levels.top().size()) return false;
  level coarse = aggregate(shared, levels.top(), pieces, groups);
  levels.push(std::move(coarse), std::move(groups.parent));
  communities =
      label_by_smallest(gather(communities.label, groups.representative), communities.volumes);
  return true;
}

void climb(context& shared, hierarchy& levels, partition communities) {
  for (double least_gain = tuning::least_sweep_gain; levels.top().lists.num_arcs() > 0;
       least_gain *= tuning::sweep_gain_decay) {
    move_nodes(shared, levels.top(), communities, least_gain);
    if (!ascend(shared, levels, refine(shared, levels.top(), communities), communities)) return;
  }
}

/// Starts with a community for each node of the top level.
outcome descend(context& shared, hierarchy& levels, double least_gain, double resolution) {
  partition communities = singletons(levels.top());
  while (!levels.is_at_first()) {
    communities = levels.pop(communities);
    move_nodes(shared, levels.top(), communities, least_gain);
  }
  communities = label_by_smallest(std::move(communities.label), communities.volumes);
  const level_ref vertices = levels.top().ref();
  split_disconnected(vertices, communities);
  const double reached = modularity(vertices, communities, shared.model.total, resolution);
  return {std::move(communities), reached, 1};
}

outcome iterate(context& shared, const level& first, partition communities, double resolution) {
  hierarchy levels(first);
  climb(shared, levels, std::move(communities));
  return descend(shared, levels, tuning::least_descent_gain, resolution);
}

/// An iteration from `now` that takes the communities apart only where they differ from `before`.
outcome revisit(context& shared, const level& first, const partition& before, const partition& now,
                double resolution) {
  hierarchy levels(first);
  partition communities = copy_of(now);
  ascend(shared, levels, pieces_around(find_disturbed(first.ref(), before, now), first, now),
         communities);
  climb(shared, levels, std::move(communities));
  return descend(shared, levels, tuning::least_iteration_gain, resolution);
}

/// Counts the iteration that gave `next`, swaps the two if it is better, and returns its gain.
double keep_better(outcome& best, outcome& next) {
  next.iterations = ++best.iterations;
  const double gain = next.modularity - best.modularity;
  if (gain > 0) std::swap(best, next);
  return gain;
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
  return keep_better(best, next);
}

outcome cluster(context& shared, const level& first, const leiden_options& options) {
  shared.seed = options.seed;
  const double resolution = options.resolution;
  outcome best = iterate(shared, first, singletons(first), resolution);
  if (options.max_iterations == 1 || first.totals.arcs == 0) return best;
  const progress_counter counter("iterations", best.iterations);

  // Annealing may lose, so its gain says nothing about stability.
  partition annealed = copy_of(best.communities);
  anneal(shared, first, annealed);
  outcome other = iterate(shared, first, std::move(annealed), resolution);
  keep_better(best, other);

  const double whole_gain =
      std::clamp(tuning::whole_gain_per_arc * static_cast<double>(first.totals.arcs),
                 tuning::least_whole_gain, tuning::most_whole_gain);
  for (bool is_whole = true; best.iterations < options.max_iterations;) {
    // After a gain, `other` holds the communities from before it.
    other = is_whole ? iterate(shared, first, copy_of(best.communities), resolution)
                     : revisit(shared, first, other.communities, best.communities, resolution);
    const double gain = keep_better(best, other);
    if (gain < tuning::least_iteration_gain) break;
    is_whole = is_whole && gain >= whole_gain;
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
