// Puts an acyclic graph in layers on the frontier engine, by Kahn's method: a vertex joins the
// layer after that of the last arc to reach it. A round is one layer, so each arc is followed just
// once.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/serial/host_copy.hpp>
#include <vespid/algorithms/detail/serial/patience.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A label is the layer in its upper half, and the vertex's own id in its lower. So sorted labels
/// list the vertices layer by layer.
template <class Follow>
struct layer_rule {
  using label_type = std::uint64_t;
  static constexpr bool all_arcs_alike = false;

  label_type* labels;
  std::uint32_t* waiting;  ///< For each id, the arcs that have yet to reach it.
  Follow follow;  ///< follow(source, slot) is the arc's target, or no_vertex to leave the arc out.

  [[nodiscard]] VESPID_DEVICE label_type extend(label_type label, slot_id slot) const {
    const vertex_id target = follow(static_cast<vertex_id>(label), slot);
    return target == no_vertex ? no_label<label_type> : horizon(label, 1) | target;
  }
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type label) const {
    if (label == no_label<label_type> || atomic_subtract(waiting[v], 1) != 1) return false;
    atomic_store(labels[v], label);
    return true;
  }
  [[nodiscard]] VESPID_DEVICE static label_type horizon(label_type level, std::uint32_t /*delta*/) {
    return ((level >> 32) + 1) << 32;
  }
};

/// Each id's label. Those that `first`, the first layer, does not lead to have no_label, and so
/// have those on or behind a cycle. The array is empty if patience runs out.
template <class Graph, class Follow>
device_array<std::uint64_t> find_layers(const Graph& graph, const device_array<vertex_id>& first,
                                        device_array<std::uint32_t> waiting, const Follow& follow) {
  using rule = layer_rule<Follow>;
  auto labels = make_filled(graph.id_bound(), no_label<std::uint64_t>);
  const patience left = run_patiently(
      graph, rule{labels.data(), waiting.data(), follow}, patience(graph),
      [seed = first.data(), count = first.size()]
      VESPID_DEVICE(traversal<rule, Graph> & walk, patience & own) {
        own.spread(walk, count,
                   [&](std::size_t i) { return labelled<std::uint64_t>{seed[i], seed[i]}; });
      });
  if (left.ran_out()) return {};
  return labels;
}

/// The same labels, for a graph whose arcs are all followed.
inline device_array<std::uint64_t> find_layers_on_host(const graph_ref& graph,
                                                       const device_array<vertex_id>& first) {
  const host_copy copy(graph);
  const auto layers = copy.by_id(serial::layers(copy.lists(), copy.places_of(first)));
  return tabulate<std::uint64_t>(
      layers.size(), [layer = layers.data()] VESPID_DEVICE(std::size_t v) {
        return layer[v] == no_vertex ? no_label<std::uint64_t> : std::uint64_t{layer[v]} << 32 | v;
      });
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
