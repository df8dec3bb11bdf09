// The labels of vertices that have taken over the position of another.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <vespid/graph/types.hpp>

namespace vespid::detail {

class renamed_labels {
 public:
  [[nodiscard]] bool empty() const { return vertices_.empty(); }
  [[nodiscard]] bool has(vertex_id v) const { return v < labels_.size() && !labels_[v].empty(); }
  [[nodiscard]] const std::string& operator[](vertex_id v) const { return labels_[v]; }

  /// no_vertex if it is absent.
  [[nodiscard]] vertex_id find(std::string_view label) const {
    const auto found = empty() ? vertices_.end() : vertices_.find(std::string(label));
    return found == vertices_.end() ? no_vertex : found->second;
  }

  void set(vertex_id v, std::string_view label) {
    if (v >= labels_.size()) labels_.resize(std::size_t{v} + 1);
    vertices_.erase(labels_[v]);
    labels_[v] = label;
    vertices_.emplace(label, v);
  }

 private:
  std::vector<std::string> labels_;
  std::unordered_map<std::string, vertex_id> vertices_;
};

}  // namespace vespid::detail
