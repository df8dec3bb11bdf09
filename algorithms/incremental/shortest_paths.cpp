// Incremental shortest paths. detail/incremental/path_repair.hpp has the method.
#include <vespid/algorithms/incremental/shortest_paths.hpp>

#include <limits>

#include <vespid/algorithms/detail/incremental/path_follower.hpp>
#include <vespid/algorithms/detail/path_rules.hpp>

namespace vespid::detail {
namespace {

struct distance_search {
  using result_type = shortest_paths_result;
  using rule_type = distance_rule;
  using answer_type = double;
  static constexpr answer_type no_answer = std::numeric_limits<double>::infinity();

  shortest_paths_options options;

  [[nodiscard]] result_type run(const graph& g, std::span<const vertex_id> sources) const {
    return run_shortest_paths(this_backend{}, g, sources, options);
  }
  static device_array<double>& answers(result_type& result) { return result.distance; }
  [[nodiscard]] static distance_rule rule(const graph_ref& graph, result_type& result) {
    // A repair works on the result itself, and has no horizon to need a step.
    return {.labels = reinterpret_cast<std::uint64_t*>(result.distance.data()),
            .graph = graph,
            .step = 0};
  }
  static void choose_parents(const graph_ref& graph, std::span<const vertex_id> sources,
                             result_type& result) {
    result.parent = find_tree(graph, sources, result.distance.data());
  }
};

}  // namespace

std::unique_ptr<result_follower<shortest_paths_result, double>> follow_shortest_paths(
    this_backend /*on*/, const graph& g, std::span<const vertex_id> sources,
    const shortest_paths_options& options) {
  require_along_arcs(g.directed(), options.direction, "a search that is kept current");
  return std::make_unique<path_follower<distance_search>>(g, sources, distance_search{options});
}

}  // namespace vespid::detail
