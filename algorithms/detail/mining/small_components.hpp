// Keeps small components out of a spectral embedding. Every component has the eigenvalue 1, so each
// would take an eigenvector, and a cluster, from the large ones that the user means to divide.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <vespid/graph/types.hpp>

namespace vespid::detail::mining {

class small_components {
 public:
  /// roots[i] is the smallest id in the component of members[i].
  small_components(std::span<const vertex_id> members, std::span<const vertex_id> roots,
                   std::uint32_t clusters) {
    std::vector<vertex_id> size(members.back() + std::size_t{1});
    for (const vertex_id root : roots) ++size[root];
    for (const vertex_id v : members) {
      if (size[v] > 0) small_.push_back({.root = v, .size = size[v]});
    }
    std::ranges::stable_sort(small_, std::greater<>(), &component::size);

    // A component is large if it has a tenth of an average cluster's vertices, and a cluster is
    // left for it.
    auto next = small_.begin();
    for (std::uint64_t total = 0; next != small_.end() && next - small_.begin() < clusters;
         ++next) {
      total += next->size;
      if (std::uint64_t{10} * clusters * next->size < total) break;
      size[next->root] = 0;
    }
    small_.erase(small_.begin(), next);

    for (std::size_t i = 0; i < members.size(); ++i) {
      if (size[roots[i]] == 0) continue;
      vertices_.push_back(members[i]);
      roots_.push_back(roots[i]);
    }
  }

  [[nodiscard]] vertex_id count() const { return static_cast<vertex_id>(small_.size()); }
  [[nodiscard]] std::span<const vertex_id> vertices() const { return vertices_; }

  /// From the largest down, each small component goes whole to the cluster that then has the fewest
  /// vertices.
  void assign_to_clusters(std::vector<std::uint64_t> cluster_sizes,
                          std::span<vertex_id> cluster) const {
    for (const component& next : small_) {
      const auto smallest = std::ranges::min_element(cluster_sizes);
      *smallest += next.size;
      cluster[next.root] = static_cast<vertex_id>(smallest - cluster_sizes.begin());
    }
    for (std::size_t i = 0; i < vertices_.size(); ++i) cluster[vertices_[i]] = cluster[roots_[i]];
  }

 private:
  struct component {
    vertex_id root;
    vertex_id size;
  };

  std::vector<component> small_;
  std::vector<vertex_id> vertices_;
  std::vector<vertex_id> roots_;
};

}  // namespace vespid::detail::mining
