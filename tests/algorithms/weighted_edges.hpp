// A list of weighted edges that a test writes out or builds in a loop.
#pragma once

#include <vector>

#include <vespid/graph/graph.hpp>

#include "test_device.hpp"

namespace vespid::test {

struct weighted_edges {
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  std::vector<double> weights;

  void add(vertex_id source, vertex_id target, double weight = 1) {
    sources.push_back(source);
    targets.push_back(target);
    weights.push_back(weight);
  }
  [[nodiscard]] graph build(bool directed = false) const {
    edge_batch batch{sources, targets, weights};
    batch.duplicates = on_duplicate::least;
    return graph(batch, {.directed = directed, .device = test_device()});
  }
};

}  // namespace vespid::test
