// The textbook algorithms, on one thread of the host, for the shapes on which the frontier engine
// gives up (patience.hpp). Each gives exactly the engine's result. All arrays are the host's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// A graph's lists, end to end.
struct host_lists {
  device_array<std::uint64_t> starts;  ///< For each id, and then the number of arcs.
  device_array<vertex_id> targets;
  device_array<double> weights;  ///< Empty if every arc weighs 1.

  [[nodiscard]] vertex_id id_bound() const { return static_cast<vertex_id>(starts.size() - 1); }
  [[nodiscard]] std::uint64_t start(vertex_id v) const { return starts.data()[v]; }
  [[nodiscard]] std::span<const vertex_id> neighbors(vertex_id v) const {
    return {targets.data() + start(v), targets.data() + start(v + 1)};
  }
};

namespace serial {

// With `until`, only the answers up to that vertex's are final.
std::vector<std::uint32_t> depths(const host_lists& lists, std::span<const vertex_id> sources,
                                  std::uint32_t max_depth, vertex_id until = no_vertex);
std::vector<double> distances(const host_lists& lists, std::span<const vertex_id> sources,
                              vertex_id until = no_vertex);

/// For each id, the smallest member of its strong component.
std::vector<vertex_id> strong_components(const host_lists& lists);

/// Each id's layer, as in layers.hpp, or no_vertex if it has none. `first` is the first layer.
std::vector<std::uint32_t> layers(const host_lists& lists, std::span<const vertex_id> first);

/// The lists hold every edge from both ends. Loops do not count.
std::vector<std::uint32_t> core_numbers(const host_lists& lists);

}  // namespace serial
}  // namespace vespid::detail
