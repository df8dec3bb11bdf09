// What the fresh and the incremental searches for paths share: their rules for the frontier engine,
// and how they choose parents.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/traversal.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

static_assert(unreached == no_label<std::uint32_t>);

struct depth_rule : least_label_rule<std::uint32_t> {
  static constexpr bool all_arcs_alike = true;
  static constexpr label_type no_path = unreached;

  std::uint32_t max_depth;

  [[nodiscard]] VESPID_DEVICE std::uint32_t extend(std::uint32_t depth, slot_id /*arc*/) const {
    return depth < max_depth ? depth + 1 : unreached;
  }
  [[nodiscard]] VESPID_DEVICE static double value_of(std::uint32_t depth) {
    return depth == unreached ? std::numeric_limits<double>::infinity() : depth;
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t label_of(double value) const {
    return value >= 0 && value <= max_depth ? static_cast<std::uint32_t>(value) : unreached;
  }
};

/// A label is the bits of a distance.
struct distance_rule {
  using label_type = std::uint64_t;
  static constexpr bool all_arcs_alike = false;
  static constexpr label_type no_path = 0x7FF0'0000'0000'0000;  ///< The bits of infinity.

  label_type* labels;
  graph_ref graph;
  double step;

  [[nodiscard]] VESPID_DEVICE label_type extend(label_type label, slot_id slot) const {
    return same_bits<label_type>(same_bits<double>(label) + graph.weight(slot));
  }
  [[nodiscard]] VESPID_DEVICE bool lower(vertex_id v, label_type label) const {
    return label < atomic_load(labels[v]) && label < atomic_min(labels[v], label);
  }
  [[nodiscard]] VESPID_DEVICE label_type horizon(label_type level, std::uint32_t delta) const {
    return maximum{}(same_bits<label_type>(same_bits<double>(level) + step * delta), level + 1);
  }
  [[nodiscard]] VESPID_DEVICE static double value_of(label_type label) {
    return same_bits<double>(label);
  }
  [[nodiscard]] VESPID_DEVICE static label_type label_of(double value) {
    return same_bits<label_type>(value);
  }
};

/// A distance_rule's step for some lists of `g`. Throws invalid_input for a weight that is no
/// length.
double distance_step(const graph& g, const graph_ref& lists);

// Sources are on the device. With `until`, only the answers up to that vertex's are final.
device_array<std::uint32_t> find_depths(const graph_ref& graph, std::span<const vertex_id> sources,
                                        std::uint32_t max_depth, vertex_id until = no_vertex);
device_array<double> find_distances(const graph& g, const arc_lists& lists,
                                    std::span<const vertex_id> sources,
                                    vertex_id until = no_vertex);

device_array<vertex_id> find_parents(const graph_ref& graph, const std::uint32_t* depth);
device_array<vertex_id> find_tree(const graph_ref& graph, std::span<const vertex_id> sources,
                                  const double* distance);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
