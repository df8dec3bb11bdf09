// Incremental breadth-first search. detail/incremental/path_repair.hpp has the method.
#include <vespid/algorithms/incremental/bfs.hpp>

#include <vespid/algorithms/detail/incremental/path_follower.hpp>
#include <vespid/algorithms/detail/path_rules.hpp>

namespace vespid::detail {
namespace {

struct depth_search {
  using result_type = bfs_result;
  using rule_type = depth_rule;
  using answer_type = std::uint32_t;
  static constexpr answer_type no_answer = unreached;

  bfs_options options;

  [[nodiscard]] bfs_result run(const graph& g, std::span<const vertex_id> sources) const {
    return run_bfs(this_backend{}, g, sources, options);
  }
  static device_array<std::uint32_t>& answers(bfs_result& result) { return result.depth; }
  [[nodiscard]] depth_rule rule(const graph_ref& /*graph*/, bfs_result& result) const {
    return {{result.depth.data()}, options.max_depth};
  }
  static void choose_parents(const graph_ref& graph, std::span<const vertex_id> /*sources*/,
                             bfs_result& result) {
    result.parent = find_parents(graph, result.depth.data());
  }
};

}  // namespace

std::unique_ptr<result_follower<bfs_result, std::uint32_t>> follow_bfs(
    this_backend /*on*/, const graph& g, std::span<const vertex_id> sources,
    const bfs_options& options) {
  require_along_arcs(g.directed(), options.direction, "a search that is kept current");
  return std::make_unique<path_follower<depth_search>>(g, sources, depth_search{options});
}

}  // namespace vespid::detail
