// Spectral clustering (Ng, Jordan and Weiss, NIPS 2001): k-means on the vertices' places in the
// leading eigenvectors of D^-1/2 A D^-1/2, scaled to unit length.
//
// A directed graph's A is its matrix plus the transpose, so opposite arcs add their weights. A loop
// adds twice its weight to its vertex's degree.
//
// Only large components are embedded. Each small component goes whole to the cluster that is
// smallest.
#pragma once

#include <cstdint>
#include <vector>

#include <vespid/graph/graph.hpp>

namespace vespid {

struct spectral_options {
  std::uint32_t clusters = 2;  ///< At most 1024.
  /// The most products with the matrix. Graphs of high diameter need many.
  std::uint32_t max_iterations = 20'000;
  double tolerance = 1e-6;  ///< The bound on the length of each eigenvector's residual.
  std::uint64_t seed = 0;
  bool use_weights = true;
};

struct spectral_result {
  /// Each vertex's cluster. Clusters are numbered from 0 in the order of their smallest members,
  /// and are not always connected. no_vertex for a vertex that is erased or has no edge of positive
  /// weight.
  device_array<vertex_id> community;
  vertex_id count = 0;
  std::vector<double> eigenvalues;  ///< One eigenvalue for each cluster asked for, falling from 1.
  std::uint32_t iterations = 0;
  bool converged = false;          ///< Whether both the eigenvectors and k-means converged.
  vertex_id small_components = 0;  ///< How many components were not embedded.
};

/// Throws invalid_input for a bad option, for more clusters than vertices with edges, or if a
/// weight in use is negative or infinite.
spectral_result spectral_clustering(const graph& g, const spectral_options& options = {},
                                    stream work = {});

}  // namespace vespid
