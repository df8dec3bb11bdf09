// The steps that the algorithms take together with the other ranks.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/distributed/detail/shard_ref.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Ids in order of their owners, and the route that takes them there.
struct addressed_ids {
  device_array<vertex_id> ids;
  route way;
};

addressed_ids address(network& net, vertex_partition partition, std::span<const vertex_id> ids);

/// The other ranks' vertices to which some lists have arcs. Each is fetched once, however many arcs
/// lead to it.
class halo {
 public:
  halo(network& net, const shard_ref& own, const graph_ref& lists);

  /// `by_id` has the values of this rank's vertices, and gets those of the halo.
  template <class T>
  void fetch(T* by_id) const {
    if (way_.longest == 0) return;
    const auto replies = tabulate<T>(asked_.size(), [by_id, id = asked_.data()]
                                     VESPID_DEVICE(std::size_t i) { return by_id[id[i]]; });
    const auto [values] = net_->send(way_, replies);
    for_each(wanted_.size(), [by_id, id = wanted_.data(), value = values.data()]
             VESPID_DEVICE(std::size_t i) { by_id[id[i]] = value[i]; });
  }

 private:
  network* net_;
  device_array<vertex_id> wanted_;  ///< The other ranks' vertices that this rank wants.
  device_array<vertex_id> asked_;   ///< This rank's vertices that the other ranks want.
  route way_;                       ///< The route from `asked_` to `wanted_`.
};

/// check_weights for the whole graph. The result only approximates the geometric mean.
double check_weights(network& net, const shard_ref& own, std::string_view algorithm);

/// For each row, the arcs that enter this rank's vertices; their weights too if `weighted`.
derived_graph transposed(network& net, const shard_ref& own, bool weighted);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
