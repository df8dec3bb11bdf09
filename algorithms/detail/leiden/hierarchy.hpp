// The levels that an iteration has climbed through, for the way back down.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <vespid/algorithms/detail/leiden/aggregate.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A stack of levels. Above the second, a level is dropped from the middle unless it is at most
/// half as large as the one below. That bounds the memory, and moves on so like a level add little.
class hierarchy {
 public:
  explicit hierarchy(const level& first) : first_(first) {}

  [[nodiscard]] const level& top() const { return above_.empty() ? first_ : above_.back().nodes; }
  [[nodiscard]] bool is_at_first() const { return above_.empty(); }

  /// `parent` gives the node of `coarse` for each node of the top level.
  void push(level coarse, device_array<vertex_id> parent) {
    const std::size_t count = above_.size();
    if (count >= 2 && 2 * size_of(top()) > size_of(above_[count - 2].nodes)) {
      parent = gather(parent, above_.back().node_of_lower);
      above_.pop_back();
    }
    above_.push_back({std::move(coarse), std::move(parent)});
  }

  /// Drops the top level, and returns its `communities` as a partition of the level below.
  partition pop(const partition& communities) {
    auto labels = gather(communities.label, above_.back().node_of_lower);
    above_.pop_back();
    return label_by_smallest(std::move(labels), communities.volumes);
  }

 private:
  struct coarse_level {
    level nodes;
    device_array<vertex_id> node_of_lower;  ///< For each node of the level below.
  };

  static std::size_t size_of(const level& nodes) { return nodes.size() + nodes.targets.size(); }

  const level& first_;
  std::vector<coarse_level> above_;
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
