// Brandes' dependencies (2001) for a batch of searches. The arcs of shortest paths make an acyclic
// graph, in layers. One sweep down the layers counts the paths, and one back up gathers each
// vertex's dependency. Both sweeps only read from neighbours, so their sums have a fixed order.
// Layers that are too thin for the device are swept by the host.
#pragma once

#include <cmath>

#include <vespid/algorithms/detail/many_searches.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The number value * 2^exponent. Across a lattice there are more shortest paths than a double can
/// count.
struct path_count {
  double value = 0;
  int exponent = 0;

  [[nodiscard]] VESPID_HOST_DEVICE double in_units_of(int unit) const {
    return unit == exponent ? value : std::ldexp(value, exponent - unit);
  }
  VESPID_HOST_DEVICE path_count operator+(const path_count& other) const {
    const int unit = maximum{}(exponent, other.exponent);
    const double sum = in_units_of(unit) + other.in_units_of(unit);
    return sum < 0x1p256 ? path_count{sum, unit} : path_count{sum * 0x1p-256, unit + 256};
  }
  VESPID_HOST_DEVICE double operator/(const path_count& other) const {
    return in_units_of(other.exponent) / other.value;
  }
};

/// Both arrays go by visit.
struct dependencies {
  struct ref_type {
    distance_table table;
    const path_count* paths;
    const double* dependency;

    /// The shortest paths from this copy's source that use an arc, each as a share of all those to
    /// its end. `first` is the copy's first id.
    [[nodiscard]] VESPID_DEVICE double of_arc(vertex_id first, arc a) const {
      const vertex_id from = first + a.source;
      const vertex_id to = first + a.target;
      if (!table.is_tight(from, to, table.graph.one, a.slot)) return 0;
      return paths[from] / paths[to] * (1 + dependency[to]);
    }
  };

  /// `incoming` are the batch's lists, transposed. Throws invalid_input if an edge adds nothing to
  /// a shortest path, since such edges can make the paths endless.
  dependencies(const search_batch& batch, const graph_ref& incoming);

  [[nodiscard]] ref_type ref() const { return {table, paths.data(), dependency.data()}; }

  distance_table table;
  device_array<path_count> paths;
  device_array<double> dependency;  ///< 0 for a source.
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
