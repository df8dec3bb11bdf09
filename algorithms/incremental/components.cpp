// Incremental connected components. A repair first splits off what erasures have cut loose, within
// the old components (detail/incremental/groups/). New edges then join components, and a search
// from their ends renames all but the largest of each join. So the cost is that of the smaller
// parts.
#include <vespid/algorithms/incremental/components.hpp>

#include <array>
#include <optional>
#include <utility>

#include <vespid/algorithms/detail/incremental/arc_loop.hpp>
#include <vespid/algorithms/detail/incremental/graph_copies.hpp>
#include <vespid/algorithms/detail/incremental/groups/split_search.hpp>
#include <vespid/algorithms/detail/incremental/presence_watch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The counters of one merger, which start as zeros.
struct merger_counters {
  alignas(cache_line) std::uint64_t renamed;
  alignas(cache_line) vertex_id losers;
  std::uint32_t is_unfinished;
  slice_counters slices;
};

/// The body of the resident kernel that joins components.
struct component_merger {
  graph_ref graph;
  graph_step step;
  groups_ref groups;
  /// A union-find forest over the ids, in which a root has no_vertex and outranks its tree.
  vertex_id* above;
  vertex_id* losers;  ///< The ids that are no roots.
  vertex_id* renamed;
  std::size_t capacity;
  std::uint32_t most_rounds;
  list_slice* slices;
  merger_counters* counters;

  VESPID_DEVICE void operator()(const grid& all, nothing& /*local*/) const {
    for_each_new_arc(all, [&](vertex_id u, vertex_id v) { join(groups.id[u], groups.id[v]); });
    if (counters->losers == 0) return;
    for_each_new_arc(all, [&](vertex_id u, vertex_id v) {
      rename_and_list(u);
      rename_and_list(v);
    });
    arc_loop for_arcs(all, slices, counters->slices);
    const auto vertex_at = [&](std::size_t i) { return renamed[i]; };
    const auto visit = [&](std::size_t, vertex_id w, slot_id) { rename_and_list(w); };
    for (std::size_t begin = 0, round = 0;; ++round) {
      const std::size_t end = counters->renamed;
      if (end == begin) return;
      if (end > capacity || round == most_rounds) return atomic_store(counters->is_unfinished, 1);
      all.sync();
      for_arcs(graph, begin, end, vertex_at, visit);
      if (graph.directed()) for_arcs(graph.reversed(), begin, end, vertex_at, visit);
      begin = end;
    }
  }

  /// Gives `v` the id of its component's root. Returns whether this call did so.
  [[nodiscard]] VESPID_DEVICE bool rename(vertex_id v) const {
    const vertex_id from = atomic_load(groups.id[v]);
    if (from == no_vertex || atomic_load(above[from]) == no_vertex) return false;
    const vertex_id to = root_of(from);
    if (atomic_compare_exchange(groups.id[v], from, to) != from) return false;
    groups.count_move(v, from, to);
    return true;
  }

 private:
  template <class Visit>
  VESPID_DEVICE void for_each_new_arc(const grid& all, Visit visit) const {
    distribute_blocked(all, 0, step.arcs, [&](std::size_t i, bool exists) {
      if (!exists || step.kinds[i] != change_kind::inserted) return;
      visit(source_of(step.keys[i]), target_of(step.keys[i]));
    });
    all.sync();
  }

  [[nodiscard]] VESPID_DEVICE vertex_id root_of(vertex_id id) const {
    for (vertex_id parent = atomic_load(above[id]); parent != no_vertex;) {
      const vertex_id higher = atomic_load(above[parent]);
      if (higher != no_vertex) atomic_store(above[id], higher);
      id = parent;
      parent = higher;
    }
    return id;
  }

  /// An id from before the step outranks a new one, and then the larger group and the smaller id.
  [[nodiscard]] VESPID_DEVICE bool outranks(vertex_id a, vertex_id b) const {
    const bool is_old = groups.reported_size[a] > 0;
    if (is_old != (groups.reported_size[b] > 0)) return is_old;
    return groups.size[a] != groups.size[b] ? groups.size[a] > groups.size[b] : a < b;
  }

  VESPID_DEVICE void join(vertex_id a, vertex_id b) const {
    for (a = root_of(a), b = root_of(b); a != b; a = root_of(a), b = root_of(b)) {
      const vertex_id loser = outranks(a, b) ? b : a;
      if (atomic_compare_exchange(above[loser], no_vertex, loser == a ? b : a) != no_vertex)
        continue;
      losers[add_together(counters->losers, 1)] = loser;
      return;
    }
  }

  VESPID_DEVICE void rename_and_list(vertex_id v) const {
    if (!rename(v)) return;
    const std::uint64_t place = add_together(counters->renamed, 1);
    if (place < capacity) renamed[place] = v;
  }
};

/// `above` is all no_vertex, before and after.
void merge_components(const graph_ref& graph, const graph_step& step, const groups_ref& groups,
                      vertex_id* above) {
  // Past these limits it is quicker to look at every vertex. A CPU's rounds are cheap.
  auto renamed = make_array<vertex_id>(256 + graph.id_bound() / 64);
  const std::uint32_t most_rounds = group::size == 1 ? ~0U : 4 + (graph.id_bound() >> 20);
  auto losers = make_array<vertex_id>(step.edges.inserted);
  auto slices = make_array<list_slice>(most_slices(graph.num_arcs(), frontier_slice));
  auto counters = make_zeros<merger_counters>(1);
  const component_merger merger{graph,         step,           groups,         above,
                                losers.data(), renamed.data(), renamed.size(), most_rounds,
                                slices.data(), counters.data()};
  constexpr std::size_t arcs_per_group = group::size == 1 ? 1024 : 4;
  run_resident<nothing>(maximum{}(step.arcs / arcs_per_group, std::size_t{group::size}), merger);

  const auto [count, is_unfinished] =
      evaluate<std::array<std::uint32_t, 2>>([made = counters.data()] VESPID_DEVICE() {
        return std::array{made->losers, made->is_unfinished};
      });
  for_each(is_unfinished != 0 ? graph.id_bound() : 0, [merger] VESPID_DEVICE(std::size_t v) {
    static_cast<void>(merger.rename(static_cast<vertex_id>(v)));
  });
  for_each(count, [above, loser = losers.data()]
           VESPID_DEVICE(std::size_t i) { above[loser[i]] = no_vertex; });
}

device_array<lost_link> erased_links(const graph_step& step, bool directed, const vertex_id* id) {
  return tabulate<lost_link>(
      step.edges.erased > 0 ? step.arcs : 0, [=] VESPID_DEVICE(std::size_t i) {
        const vertex_id u = source_of(step.keys[i]);
        const vertex_id v = target_of(step.keys[i]);
        const bool is_lost = step.kinds[i] == change_kind::erased && (directed ? u != v : u < v);
        return lost_link{{u, v}, is_lost ? id[u] : no_vertex};
      });
}

class live_components final : public component_follower {
 public:
  live_components(const graph& g, const saved_state& saved) : component_follower(g) {
    if (!saved.bytes.empty()) {
      state_reader state(saved, state_kind::components);
      const auto next_id = static_cast<vertex_id>(state.read<std::uint64_t>());
      groups_.restore(state.read_array<vertex_id>(g.device()), next_id, g.id_bound());
    }
    recompute();
    publish();
  }

  void recompute() override {
    const graph& g = followed();
    result = {};
    above_ = {};
    groups_.cover(g.id_bound());
    groups_.roll_back();
    presence_.start_from(g);
    result = run_components(this_backend{}, g);
    groups_.take_over(g.ref(), result.label.data());
    has_labels_ = true;
  }

  bool repair(const graph_step& step) override {
    const std::optional<graph_ref> graph = in_edges_.after(followed(), step);
    if (!graph) return false;
    constexpr std::uint64_t small = 128;
    const std::uint64_t fresh_cost = group_splitter::fresh_cost(*graph);
    if (step.edges.erased > small + fresh_cost / 1024) return false;
    if (step.arcs > 2 * small + fresh_cost / 16) return false;

    has_labels_ = false;
    groups_.cover(graph->id_bound());
    const device_array<vertex_id> flipped = presence_.flips(followed(), step);
    const device_array<lost_link> lost = erased_links(step, graph->directed(), ids.data());
    groups_.dismiss(*graph, flipped);
    if (!splitter_.split(*graph, groups_, lost)) return false;
    groups_.admit(*graph, flipped);
    if (step.edges.inserted == 0) return true;
    lengthen(above_, graph->id_bound(), no_vertex);
    merge_components(*graph, step, groups_.ref(), above_.data());
    return true;
  }

  void publish() override {
    changed = groups_.publish();
    result.count = groups_.totals().count;
    largest = groups_.totals().largest;
  }

  void complete_result() override {
    if (!has_labels_) result.label = smallest_members(ids);
  }

  [[nodiscard]] std::vector<group_event> history() const override {
    return history_of(groups_.moves_in(changed));
  }

  [[nodiscard]] saved_state save() const override {
    state_writer out(state_kind::components);
    out.write(std::uint64_t{groups_.next_id()});
    out.write(ids);
    return std::move(out.state);
  }

 private:
  lasting_ids groups_{ids};
  bool has_labels_ = false;
  in_edge_supply in_edges_;
  presence_watch presence_;
  group_splitter splitter_{false};
  device_array<vertex_id> above_;
};

}  // namespace
}  // namespace VESPID_BACKEND

std::unique_ptr<component_follower> follow_components(this_backend /*on*/, const graph& g,
                                                      const saved_state& saved) {
  return std::make_unique<live_components>(g, saved);
}

}  // namespace vespid::detail
