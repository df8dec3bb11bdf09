// An undirected copy of a directed graph, without weights, that takes the same batches.
#pragma once

#include <cstddef>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class undirected_copy {
 public:
  explicit undirected_copy(const graph& original) : copy_(copy_of(original)) {}

  [[nodiscard]] graph_ref ref() const { return copy_.ref(); }

  /// Returns the arcs that changed in the copy, which last until the next call.
  graph_step follow(const graph_ref& original, const graph_step& step) {
    copy_.add_vertices(original.id_bound() - copy_.id_bound());
    auto sources = make_array<vertex_id>(step.arcs);
    auto targets = make_array<vertex_id>(step.arcs);
    const auto kinds =
        tabulate<update_kind>(step.arcs, [=, source = sources.data(), target = targets.data()]
                              VESPID_DEVICE(std::size_t i) {
                                const vertex_id u = source[i] = source_of(step.keys[i]);
                                const vertex_id v = target[i] = target_of(step.keys[i]);
                                const bool joined = step.kinds[i] != change_kind::erased ||
                                                    original.find(v, u) != no_slot;
                                return joined ? update_kind::insert : update_kind::erase;
                              });
    last_ = copy_.apply({.sources = sources, .targets = targets, .kinds = kinds});
    const change_log* const log = graph_access::log(last_);
    if (log == nullptr) return {};
    return {.keys = log->keys.data(), .kinds = log->kinds.data(), .arcs = log->count};
  }

 private:
  static graph copy_of(const graph& original) {
    const coo_arrays arcs = original.to_coo();
    return graph(edge_batch{.sources = arcs.sources, .targets = arcs.targets},
                 {.directed = false,
                  .weights = weight_type::none,
                  .num_vertices = original.id_bound(),
                  .device = original.device()});
  }

  graph copy_;
  changes last_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
