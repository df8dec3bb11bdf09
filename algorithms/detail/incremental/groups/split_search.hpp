// Gives an id of its own to each piece that a group has lost its connection with.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <vespid/algorithms/detail/incremental/groups/lasting_ids.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Two vertices that a group no longer joins: their edge has gone, or one of them has left it.
struct lost_link {
  vertex_id ends[2];
  vertex_id group;  ///< no_vertex if this is no link.
};

struct split_vertex {
  vertex_id vertex;
  vertex_id from;  ///< Its earlier group, or no_vertex if it has not moved.
};

class group_splitter {
 public:
  /// With `needs_weight`, an arc of weight 0 joins nothing.
  explicit group_splitter(bool needs_weight) : needs_weight_(needs_weight) {}

  /// About what it costs to find all pieces afresh, in vertices read.
  [[nodiscard]] static VESPID_HOST_DEVICE std::uint64_t fresh_cost(const graph_ref& graph) {
    return graph.id_bound() + graph.num_arcs() / 8;
  }

  /// Each group must be connected by its arcs and its lost links together, and a vertex may have
  /// left only one. The outcome is that of lasting_ids::take_over with each piece's smallest
  /// member. Returns nothing, and moves nothing, if that would be cheaper.
  std::optional<device_array<split_vertex>> split(const graph_ref& graph, lasting_ids& groups,
                                                  std::span<const lost_link> lost);

 private:
  bool needs_weight_;
  device_array<std::uint32_t> region_of_;  ///< Scratch space that a search leaves clean.
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
