// Follows a graph with a breadth-first search or with shortest paths. A Search gives:
//
//   result_type, rule_type, options
//   run(graph, sources)                    the fresh result
//   cover(result, id_bound)                lengthens its labels with no_path
//   rule(graph_ref, result)                the rule on its labels; it also turns them into doubles
//                                          and back, with value_of and label_of
//   choose_parents(graph_ref, sources, result)
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <vespid/algorithms/detail/incremental/path_repair.hpp>
#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Chooses parents again for the vertices near a label that differs from `before`, or at a changed
/// arc. Returns false if a vertex lies behind arcs that add nothing, since only a fresh choice can
/// order such vertices.
template <class Rule>
bool repair_parents(const labelling<Rule>& paths, const graph_step& step,
                    const typename Rule::label_type* before, vertex_id* parent) {
  const graph_ref graph = paths.graph;
  auto marks = tabulate<std::uint8_t>(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    return std::uint8_t{paths.forward.labels[v] != before[v]};
  });
  std::uint8_t* const is_open = marks.data();
  for_each_arc(
      graph, [=] VESPID_DEVICE(vertex_id v) { return paths.label(v) != before[v]; },
      [=] VESPID_DEVICE(arc a) { atomic_store(is_open[a.target], 1); });
  for_each(step.arcs,
           [=] VESPID_DEVICE(std::size_t i) { atomic_store(is_open[target_of(step.keys[i])], 1); });

  for_each(graph.id_bound(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    if (is_open[v] != 0) parent[v] = paths.is_source(v, paths.label(v)) ? v : no_vertex;
  });
  for_each_arc(
      graph.reversed(), [=] VESPID_DEVICE(vertex_id v) { return is_open[v] != 0; },
      [=] VESPID_DEVICE(arc a) {
        if (paths.supports(paths.backward, paths.label(a.target), a.slot, paths.label(a.source))) {
          atomic_min(parent[a.source], a.target);
        }
      });

  return Rule::all_arcs_alike ||
         reduce(graph.id_bound(), 0U, [=] VESPID_DEVICE(std::size_t i) {
           const auto v = static_cast<vertex_id>(i);
           if (paths.label(v) == Rule::no_path || parent[v] == v) return 0U;
           return parent[v] == no_vertex || paths.label(parent[v]) == paths.label(v) ? 1U : 0U;
         }) == 0;
}

inline device_array<vertex_id> vertices_among(const graph_ref& graph,
                                              std::span<const vertex_id> ids) {
  return select<vertex_id>(
      ids.size(), [=] VESPID_DEVICE(std::size_t i) { return graph.contains(ids[i]); },
      [=] VESPID_DEVICE(std::size_t i) { return ids[i]; });
}

template <class Search>
class path_follower final : public result_follower<typename Search::result_type> {
  using rule_type = typename Search::rule_type;
  using label_type = typename rule_type::label_type;

 public:
  path_follower(const graph& g, std::span<const vertex_id> sources, const Search& search)
      : result_follower<typename Search::result_type>(g), search_(search) {
    std::vector<vertex_id> sorted = device_array<vertex_id>(device::cpu(), sources).to_host();
    std::ranges::sort(sorted);
    sources_ = {g.device(), sorted};
    if (!sorted.empty()) last_source_ = sorted.back();
    pin_ = graph_access::pins(g).add(std::move(sorted));
    recompute();
  }

  void recompute() override {
    this->result = {};
    with_present_sources(
        [&](auto sources) { this->result = search_.run(this->followed(), sources); });
  }

  bool repair(const graph_step& step) override {
    const graph_ref graph = this->followed().ref();
    const repair_limits limits(graph, rule_type::all_arcs_alike);
    if (step.arcs > limits.changed_arcs) return false;
    if (step.arcs == 0 && !step.erased_set_changed && step.old_bound == graph.id_bound())
      return true;

    auto& result = this->result;
    Search::cover(result, graph.id_bound());
    const labelling<rule_type> paths{
        .graph = graph,
        .forward = search_.rule(graph, result),
        .backward = search_.rule(graph.has_in_edges() ? graph.reversed() : graph, result),
        .sources = sources_};
    if (!search_.options.parents) return repair_labels(paths, step, limits);

    const device_array<label_type> before(
        this_device(), std::span<const label_type>(paths.forward.labels, graph.id_bound()));
    if (!repair_labels(paths, step, limits)) return false;
    lengthen(result.parent, graph.id_bound(), no_vertex);
    if (!graph.has_in_edges() ||
        !repair_parents(paths, step, before.data(), result.parent.data())) {
      with_present_sources([&](auto sources) { Search::choose_parents(graph, sources, result); });
    }
    return true;
  }

 private:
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

  Search search_;
  device_array<vertex_id> sources_;
  pinned_vertices::pin pin_;
  vertex_id last_source_ = 0;
  std::unique_ptr<repair_scratch> scratch_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
