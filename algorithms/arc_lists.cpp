#include <vespid/algorithms/arc_lists.hpp>

#include <limits>
#include <utility>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// A graph with a limit on its memory keeps no copy, since the copy would take the room of edges.
kept_copies::pointer kept_copy(const graph& g, copy_kind kind,
                               const std::function<copied_arrays()>& make) {
  const auto make_and_wait = [&] {
    const device_scope scope(g.device());
    copied_arrays made = make();
    scope->finish();
    return made;
  };
  if (graph_access::shape(g).max_memory != std::numeric_limits<std::size_t>::max()) {
    return std::make_shared<const copied_arrays>(make_and_wait());
  }
  return graph_access::attachments(g).copies.find_or_make(kind, make_and_wait);
}

copied_arrays sorted_copy(const graph_ref& graph, copy_kind kind) {
  const auto emit = [graph, kind] VESPID_DEVICE(arc a, const pair_sink& add) {
    if (kind == copy_kind::in_and_out && a.source == a.target) return;
    if (kind != copy_kind::transposed) add(a.source, a.target);
    if (kind != copy_kind::undirected || graph.find(a.target, a.source) == no_slot) {
      add(a.target, a.source);
    }
  };
  const std::size_t most = graph.num_arcs() * (kind == copy_kind::transposed ? 1 : 2);
  derived_graph lists = graph_of(collect_pairs(graph, most, emit), graph.id_bound());
  return {std::move(lists.records), std::move(lists.targets), {}, lists.ref.num_arcs()};
}

/// For each slot of `lists`, the weight of the opposite arc of `graph`; with `both_ways`, of the
/// lighter of the two arcs.
copied_arrays copied_weights(const graph_ref& graph, const graph_ref& lists, std::size_t slots,
                             bool both_ways) {
  const bool is_narrow = graph.weights() == weight_type::float32;
  auto bytes = make_array<std::byte>(slots * (is_narrow ? sizeof(float) : sizeof(double)));
  for_each_arc(lists, [=, out = static_cast<void*>(bytes.data())] VESPID_DEVICE(arc a) {
    const slot_id against = graph.find(a.target, a.source);
    const slot_id along = both_ways ? graph.find(a.source, a.target) : no_slot;
    const double weight = minimum{}(graph.weight(against == no_slot ? along : against),
                                    graph.weight(along == no_slot ? against : along));
    if (is_narrow) {
      static_cast<float*>(out)[a.slot] = static_cast<float>(weight);
    } else {
      static_cast<double*>(out)[a.slot] = weight;
    }
  });
  return {.weights = std::move(bytes)};
}

rows_view rows_of(const copied_arrays& lists) {
  return {lists.records.data(), lists.targets.data()};
}

/// A search can pull only if it has in-edges, so it takes them if they happen to be there.
void add_kept_in_edges(const graph& g, held_lists& held) {
  if (held.view.has_in_edges || held.view.weights != weight_type::none) return;
  held.lists = graph_access::attachments(g).copies.find(copy_kind::transposed);
  if (!held.lists) return;
  held.view.in = rows_of(*held.lists);
  held.view.has_in_edges = true;
}

}  // namespace

held_lists copied_lists(const graph& g, copy_kind kind) {
  held_lists held{graph_access::view(g),
                  kept_copy(g, kind, [&] { return sorted_copy(g.ref(), kind); })};
  graph_view& view = held.view;
  view.directed = kind == copy_kind::transposed;
  view.in = view.directed ? view.out : rows_of(*held.lists);
  view.out = rows_of(*held.lists);
  view.arcs = held.lists->arcs;
  view.weights = weight_type::none;
  view.has_in_edges = true;
  return held;
}

}  // namespace VESPID_BACKEND

held_lists run_arc_lists(this_backend /*on*/, const graph& g, arc_direction direction,
                         bool with_weights) {
  held_lists held{graph_access::view(g)};
  if (!with_weights) held.view.weights = weight_type::none;
  if (!g.directed() || direction == arc_direction::out) {
    add_kept_in_edges(g, held);
    return held;
  }
  if (direction == arc_direction::in && held.view.has_in_edges) {
    std::swap(held.view.out, held.view.in);
    return held;
  }

  const bool both_ways = direction == arc_direction::both;
  held = copied_lists(g, both_ways ? copy_kind::undirected : copy_kind::transposed);
  if (!with_weights || g.weights() == weight_type::none) return held;
  const copy_kind kind = both_ways ? copy_kind::undirected_weights : copy_kind::transposed_weights;
  held.weights = kept_copy(g, kind, [&] {
    return copied_weights(g.ref(), graph_ref(held.view), held.lists->targets.size(), both_ways);
  });
  held.view.weights = g.weights();
  held.view.out.values[0] = held.weights->weights.data();
  if (both_ways) held.view.in = held.view.out;
  return held;
}

}  // namespace vespid::detail
