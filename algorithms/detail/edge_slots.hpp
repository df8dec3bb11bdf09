// Lists of a graph's edges, each with the slot at which its values are. An undirected edge is taken
// from its smaller end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/edge_table.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

VESPID_DEVICE inline bool stands_for_edge(const graph_ref& graph, arc a) {
  return graph.directed() || a.source <= a.target;
}

struct edge_slots {
  struct writer {
    vertex_id* sources;
    vertex_id* targets;
    slot_id* slots;

    VESPID_DEVICE void operator()(std::size_t row, vertex_id source, vertex_id target,
                                  slot_id slot) const {
      sources[row] = source;
      targets[row] = target;
      slots[row] = slot;
    }
  };

  explicit edge_slots(std::size_t size)
      : sources(make_array<vertex_id>(size)),
        targets(make_array<vertex_id>(size)),
        slots(make_array<slot_id>(size)) {}

  [[nodiscard]] std::size_t size() const { return slots.size(); }
  writer write() { return {sources.data(), targets.data(), slots.data()}; }

  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  device_array<slot_id> slots;
};

/// Numbers the edges from 0, in order of source and then target.
class edge_numbering {
 public:
  struct ref_type {
    graph_ref graph;
    const std::uint64_t* first;

    /// Lists are sorted, so the arcs that stand for edges are the last of each list.
    VESPID_DEVICE std::uint64_t operator()(arc a) const {
      return first[a.source + 1] - (graph.degree(a.source) - a.index);
    }
  };

  /// With `every_arc`, an undirected edge has two numbers, as in graph::to_coo.
  explicit edge_numbering(const graph_ref& graph, bool every_arc = false);

  [[nodiscard]] ref_type ref() const { return {graph_, first_.data()}; }
  [[nodiscard]] std::size_t size() const { return read_back(first_.data() + graph_.id_bound()); }

 private:
  graph_ref graph_;
  device_array<std::uint64_t> first_;
};

/// In order of source and then target.
edge_slots all_edges(const graph_ref& graph);

/// The edges that leave the `wanted` vertices and that keeps(arc) accepts, in order of source
/// alone. They are counted by source first, since all lanes would queue up at one counter.
template <class Wanted, class Keeps>
edge_slots edges_if(const graph_ref& graph, const Wanted& wanted, const Keeps& keeps) {
  auto counters = make_zeros<std::uint64_t>(graph.id_bound());
  std::uint64_t* const counter = counters.data();
  for_each_arc(graph, wanted, [=] VESPID_DEVICE(arc a) {
    if (stands_for_edge(graph, a) && keeps(a)) add_together(counter[a.source], 1);
  });
  edge_slots kept(scan_to_total<std::uint64_t>(
      counters.size(), read_from<std::uint64_t>{counter},
      [counter]
      VESPID_DEVICE(std::size_t v, std::uint64_t before, std::uint64_t) { counter[v] = before; }));
  for_each_arc(graph, wanted, [=, write = kept.write()] VESPID_DEVICE(arc a) {
    if (stands_for_edge(graph, a) && keeps(a)) {
      write(add_together(counter[a.source], 1), a.source, a.target, a.slot);
    }
  });
  return kept;
}

/// The same edges with their weights and columns.
edge_table with_values(const graph& g, edge_slots edges);

/// Throws invalid_input, with refuse_edge, for the first arc that `is_bad` accepts.
template <class IsBad>
void refuse_edges_if(const graph_ref& graph, const IsBad& is_bad, std::string_view fault) {
  constexpr auto no_arc = ~std::uint64_t{0};
  auto first = make_filled(1, no_arc);
  for_each_arc(graph, [is_bad, least = first.data()] VESPID_DEVICE(arc a) {
    if (is_bad(a)) atomic_min(*least, std::uint64_t{a.source} << 32 | a.target);
  });
  if (const std::uint64_t bad = read_back(first.data()); bad != no_arc) {
    refuse_edge(static_cast<vertex_id>(bad >> 32), static_cast<vertex_id>(bad), fault);
  }
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
