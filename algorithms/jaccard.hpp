// Jaccard similarity: the neighbours that two vertices share, over those that either has.
#pragma once

#include <span>

#include <vespid/algorithms/similarity.hpp>

namespace vespid {

inline device_array<double> jaccard(const graph& g, std::span<const vertex_id> first,
                                    std::span<const vertex_id> second, stream work = {}) {
  return similarity(g, first, second, similarity_measure::jaccard, work);
}

}  // namespace vespid
