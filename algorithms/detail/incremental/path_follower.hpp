// Follows a graph with a breadth-first search or with shortest paths. A Search gives:
//
//   result_type, rule_type, answer_type, no_answer, options
//   run(graph, sources)                    the fresh result
//   answers(result)                        its depths or distances
//   rule(graph_ref, result)                the rule on its labels; it also turns them into doubles
//                                          and back, with value_of and label_of
//   choose_parents(graph_ref, sources, result)
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/algorithms/detail/incremental/parent_repair.hpp>
#include <vespid/algorithms/detail/incremental/path_repair.hpp>
#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

inline device_array<vertex_id> vertices_among(const graph_ref& graph,
                                              std::span<const vertex_id> ids) {
  return select<vertex_id>(
      ids.size(), [=] VESPID_DEVICE(std::size_t i) { return graph.contains(ids[i]); },
      [=] VESPID_DEVICE(std::size_t i) { return ids[i]; });
}

template <class Search>
class path_follower final
    : public result_follower<typename Search::result_type, typename Search::answer_type> {
  using answer_type = typename Search::answer_type;
  using rule_type = typename Search::rule_type;

 public:
  path_follower(const graph& g, std::span<const vertex_id> sources, const Search& search)
      : result_follower<typename Search::result_type, answer_type>(g), search_(search) {
    std::vector<vertex_id> sorted = copy_to_host(sources);
    std::ranges::sort(sorted);
    sources_ = {g.device(), sorted};
    if (!sorted.empty()) last_source_ = sorted.back();
    pin_ = graph_access::pins(g).add(std::move(sorted));
    recompute();
    publish();
  }

  void recompute() override {
    this->result = {};
    with_present_sources(
        [&](auto sources) { this->result = search_.run(this->followed(), sources); });
    check_parents();
    cover_vertices();
    dirty_.mark_all();
    compare();
  }

  bool repair(const graph_step& step) override {
    const graph& g = this->followed();
    const std::optional<graph_ref> graph = in_edges_.after(g, step);
    const repair_limits limits(g.ref(), rule_type::all_arcs_alike);
    if (!graph || step.arcs > limits.changed_arcs) return false;
    this->changed = {};
    if (step.arcs == 0 && !step.erased_set_changed && step.old_bound == g.id_bound()) return true;

    cover_vertices();
    const labelling<rule_type> paths{.graph = *graph,
                                     .forward = search_.rule(*graph, this->result),
                                     .backward = search_.rule(graph->reversed(), this->result),
                                     .sources = sources_,
                                     .dirty = dirty_.ref()};
    if (!repair_labels(paths, step, limits)) return false;
    compare();
    if (search_.options.parents) choose_parents(paths, step);
    return true;
  }

  void publish() override {
    note_reported(this->changed, reported_);
    dirty_.clear();
  }

 private:
  device_array<answer_type>& answers() { return Search::answers(this->result); }

  void cover_vertices() {
    const vertex_id bound = this->followed().id_bound();
    lengthen(answers(), bound, Search::no_answer);
    lengthen(reported_, bound, Search::no_answer);
    lengthen(this->result.parent, search_.options.parents ? bound : 0, no_vertex);
    dirty_.cover(bound);
  }

  void compare() {
    this->changed = find_changes(dirty_, reported_, read_from<answer_type>{answers().data()});
  }

  template <class Use>
  void with_present_sources(Use use) const {
    const graph& g = this->followed();
    if (g.num_vertices() == g.id_bound() && last_source_ < g.id_bound()) {
      return use(std::span<const vertex_id>(sources_));
    }
    use(std::span<const vertex_id>(vertices_among(g.ref(), sources_)));
  }

  bool repair_labels(const labelling<rule_type>& paths, const graph_step& step,
                     const repair_limits& limits) {
    // The scratch space is moved back into the member only if the repair leaves it clean.
    std::unique_ptr<repair_scratch> scratch = std::move(scratch_);
    if (!scratch || scratch->id_bound < paths.graph.id_bound()) {
      scratch.reset();
      scratch = std::make_unique<repair_scratch>(with_headroom(paths.graph.id_bound()));
    }
    if (!repair_paths(paths, step, limits, *scratch)) return false;
    scratch_ = std::move(scratch);
    return true;
  }

  void choose_parents(const labelling<rule_type>& paths, const graph_step& step) {
    auto& result = this->result;
    const bool is_local = this->changed.size() <= 64 + paths.graph.id_bound() / 32;
    if (is_local && !has_level_parents_ &&
        repair_parents(paths, step, this->changed.vertex, result.parent.data())) {
      return;
    }
    with_present_sources(
        [&](auto sources) { Search::choose_parents(paths.graph, sources, result); });
    check_parents();
  }

  void check_parents() {
    has_level_parents_ = search_.options.parents && !rule_type::all_arcs_alike &&
                         has_level_parents(answers(), this->result.parent);
  }

  Search search_;
  device_array<vertex_id> sources_;
  pinned_vertices::pin pin_;
  vertex_id last_source_ = 0;
  in_edge_supply in_edges_;
  std::unique_ptr<repair_scratch> scratch_;
  device_array<answer_type> reported_;
  dirty_blocks dirty_;
  /// The order of such parents depends on arcs far away, so every update chooses all afresh.
  bool has_level_parents_ = false;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
