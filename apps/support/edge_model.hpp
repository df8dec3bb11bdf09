// What a graph should hold, kept the plainest way, for --verify.
#pragma once

#include <cstdint>
#include <map>

#include <vespid/datasets/update_reader.hpp>

namespace vespid::app {

class edge_model {
 public:
  explicit edge_model(const edge_list& rows);

  void apply(const update_batch& batch);
  /// Throws error unless the graph has just these edges. Returns them as it has them, in order.
  [[nodiscard]] edge_list confirmed_edges(const graph& g) const;

 private:
  struct merged_weight {
    double value = 0;
    double slack = 0;  // How far a sum that is taken in another order may be from it.
  };

  void insert(std::uint64_t edge, double weight, on_duplicate rule);

  bool directed_;
  vertex_id vertices_;
  std::map<std::uint64_t, merged_weight> weights_;
};

}  // namespace vespid::app
