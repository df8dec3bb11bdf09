// Incremental connected components. The labels are a union-find forest in which every vertex points
// at its root, so insertions join them in place. Erasures are then checked by a search around them
// (detail/incremental/split_search.hpp). Nothing else is stored, so a fresh run leaves all that a
// repair needs. All labels are read only if a component has lost its name, which is its smallest
// vertex.
#include <vespid/algorithms/incremental/components.hpp>

#include <vespid/algorithms/detail/incremental/split_search.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The counters of one repair, which start as zeros.
struct component_counters {
  split_counters search;
  vertex_id joins;
  vertex_id lost_names;  ///< Components whose smallest vertex is in a piece that was cut off.
  vertex_id new_names;
};

struct component_tally {
  std::uint64_t explored;
  bool gave_up;
  bool any_closed;
  vertex_id joins;
};

/// New vertices, and those that have come back, are components of their own.
void admit_vertices(const graph_ref& graph, const graph_step& step,
                    device_array<vertex_id>& labels) {
  lengthen(labels, graph.id_bound(), no_vertex);
  const vertex_id first = step.erased_set_changed ? 0 : step.old_bound;
  for_each(graph.id_bound() - first, [=, label = labels.data()] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(first + i);
    if (label[v] == no_vertex && graph.contains(v)) label[v] = v;
  });
}

/// An erased vertex has lost its edges, and so has just become a component of its own.
void drop_erased_vertices(const graph_ref& graph, vertex_id* label) {
  for_each(graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    if (!graph.contains(static_cast<vertex_id>(v))) label[v] = no_vertex;
  });
}

void join_inserted(const graph_step& step, union_find forest, component_counters* counters) {
  for_each(step.arcs, [=] VESPID_DEVICE(std::size_t i) {
    if (step.kinds[i] != change_kind::inserted) return;
    if (forest.join(source_of(step.keys[i]), target_of(step.keys[i])))
      add_together(counters->joins, 1);
  });
}

/// A thread writes only its own label: halving the paths of others could undo their work.
void point_at_roots(vertex_id id_bound, vertex_id* label) {
  for_each(id_bound, [=] VESPID_DEVICE(std::size_t v) {
    for (vertex_id above = load_cached(label[v]); above != no_vertex && above != v;) {
      const vertex_id higher = load_cached(label[above]);
      if (higher == above) return;
      atomic_store(label[v], higher);
      above = higher;
    }
  });
}

void run_search(const split_search& search) {
  constexpr std::size_t vertices_per_group = 128;
  run_resident<char>(split_search::fresh_cost(search.graph) / vertices_per_group,
                     [search] VESPID_DEVICE(grid all, char& /*local*/) { search.run(all); });
}

component_tally read_tally(const component_counters* counters) {
  return evaluate<component_tally>([=] VESPID_DEVICE() {
    const split_counters& search = counters->search;
    return component_tally{search.explored, search.gave_up != 0, search.any_closed != 0,
                           counters->joins};
  });
}

/// Names anew what is left of each component whose smallest vertex was cut off.
void name_remainders(const split_search& search, vertex_id* label, component_counters* counters) {
  auto heirs = make_filled(2 * search.step.arcs, no_vertex);
  const auto heir_of = [=, region_of = search.region_of, heir = heirs.data()]
      VESPID_DEVICE(std::size_t v) -> vertex_id* {
    const vertex_id name = label[v];
    if (name == v || name == no_vertex || region_of[name] == no_region) return nullptr;
    return region_of[v] == no_region ? heir + region_of[name] : nullptr;
  };
  for_each(search.graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    vertex_id* const heir = heir_of(v);
    if (heir != nullptr && v < load_cached(*heir)) atomic_min(*heir, static_cast<vertex_id>(v));
  });
  for_each(search.graph.id_bound(), [=] VESPID_DEVICE(std::size_t v) {
    const vertex_id* const heir = heir_of(v);
    if (heir == nullptr) return;
    label[v] = *heir;
    if (*heir == v) add_together(counters->new_names, 1);
  });
}

/// Makes a component of each closed set, and returns how many more components there are.
vertex_id name_pieces(const split_search& search, std::size_t explored, vertex_id* label,
                      component_counters* counters) {
  auto names = make_filled(2 * search.step.arcs, no_vertex);
  for_each(explored, [=, name = names.data()] VESPID_DEVICE(std::size_t i) {
    const vertex_id v = search.explored[i].vertex;
    if (search.region_of[v] == no_region) return;
    atomic_min(name[search.region_of[v]], v);
    if (label[v] == v) add_together(counters->lost_names, 1);
  });
  const vertex_id lost_names = read_back(&counters->lost_names);
  if (lost_names > 0) name_remainders(search, label, counters);
  for_each(explored, [=, name = names.data()] VESPID_DEVICE(std::size_t i) {
    const vertex_id v = search.explored[i].vertex;
    if (search.region_of[v] == no_region) return;
    label[v] = name[search.region_of[v]];
    search.region_of[v] = no_region;
    if (label[v] == v) add_together(counters->new_names, 1);
  });
  return read_back(&counters->new_names) - lost_names;
}

class components_follower final : public result_follower<components_result> {
 public:
  explicit components_follower(const graph& g) : result_follower(g) { recompute(); }

  void recompute() override {
    result = {};
    result = run_components(this_backend{}, followed());
    vertices_ = followed().num_vertices();
  }

  bool repair(const graph_step& step) override {
    const graph_ref graph = followed().ref();
    constexpr std::uint64_t small = 128;
    const std::uint64_t fresh_cost = split_search::fresh_cost(graph);
    if (step.edges.erased > small + fresh_cost / 4096) return false;
    if (step.arcs > 2 * small + fresh_cost / 16) return false;

    admit_vertices(graph, step, result.label);
    result.count += followed().num_vertices() - vertices_;
    vertices_ = followed().num_vertices();
    if (step.edges.inserted + step.edges.erased > 0 && !repair_edges(graph, step)) return false;
    if (step.erased_set_changed) drop_erased_vertices(graph, result.label.data());
    return true;
  }

 private:
  bool repair_edges(const graph_ref& graph, const graph_step& step) {
    const bool searches = step.edges.erased > 0;
    // The array is moved back into the member only if the repair leaves it clean.
    device_array<region_id> region_of = std::move(region_of_);
    if (searches && region_of.size() < graph.id_bound()) {
      region_of = make_filled(with_headroom(graph.id_bound()), no_region);
    }
    const std::size_t regions = searches ? 2 * step.arcs : 0;
    auto explored = make_array<explored_vertex>(searches ? 1024 + graph.id_bound() / 4 : 0);
    auto sets = make_array<region_id>(regions);
    auto clusters = make_array<region_id>(regions);
    auto counts = make_array<open_count>(2 * regions);
    auto counters = make_zeros<component_counters>(1);
    const split_search search{.graph = graph,
                              .step = step,
                              .region_of = region_of.data(),
                              .explored = explored.data(),
                              .capacity = explored.size(),
                              .sets = {sets.data()},
                              .clusters = {clusters.data()},
                              .counts = counts.data(),
                              .counters = &counters.data()->search};

    vertex_id* const label = result.label.data();
    if (step.edges.inserted > 0) join_inserted(step, {label}, counters.data());
    if (searches) run_search(search);
    const component_tally tally = read_tally(counters.data());
    if (tally.gave_up) return false;
    if (tally.joins > 0) point_at_roots(graph.id_bound(), label);
    result.count -= tally.joins;
    if (tally.any_closed)
      result.count += name_pieces(search, tally.explored, label, counters.data());
    region_of_ = std::move(region_of);
    return true;
  }

  vertex_id vertices_ = 0;
  device_array<region_id> region_of_;
};

}  // namespace
}  // namespace VESPID_BACKEND

std::unique_ptr<result_follower<components_result>> follow_components(this_backend /*on*/,
                                                                      const graph& g) {
  return std::make_unique<components_follower>(g);
}

}  // namespace vespid::detail
