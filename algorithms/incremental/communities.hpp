// Leiden's communities, kept current as the graph changes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <vespid/algorithms/detail/incremental/groups/history.hpp>
#include <vespid/algorithms/incremental/live_result.hpp>
#include <vespid/algorithms/leiden.hpp>

namespace vespid::detail {
using community_follower = group_follower<leiden_result>;

std::unique_ptr<community_follower> follow_communities(backend<device_kind::cpu>, const graph& g,
                                                       const leiden_options& options,
                                                       std::span<const vertex_id> earlier,
                                                       const saved_state& saved);
std::unique_ptr<community_follower> follow_communities(backend<device_kind::cuda>, const graph& g,
                                                       const leiden_options& options,
                                                       std::span<const vertex_id> earlier,
                                                       const saved_state& saved);
}  // namespace vespid::detail

namespace vespid::incremental {

/// The first result is that of vespid::leiden. From then on communities keep their ids, so the ids
/// have gaps and need not be below `count`; they are always below id_bound(). Every community is
/// connected, and `modularity` is that of the labels. `iterations` counts the iterations of the
/// last update, which may be none. While a weight in use is negative or infinite, updates throw
/// invalid_input.
class communities : public live_result<leiden_result, vertex_id, detail::community_follower> {
 public:
  explicit communities(const graph& g, const leiden_options& options = {}, stream work = {})
      : communities(g, options, {}, {}, work) {}
  /// The first communities take over the ids of the communities that they overlap most in
  /// `earlier`. Throws invalid_input if `earlier` has an id or an entry past id_bound().
  communities(const graph& g, const leiden_options& options, std::span<const vertex_id> earlier,
              stream work = {})
      : communities(g, options, earlier, {}, work) {}
  /// On the graph and with the options of the object that was saved, it goes on as that would have.
  /// Otherwise the saved communities serve as `earlier` ones.
  communities(const graph& g, const leiden_options& options, const saved_state& saved,
              stream work = {})
      : communities(g, options, {}, saved, work) {}

  /// The ids that the last update ended, and then those that it began.
  [[nodiscard]] std::vector<group_event> history() const {
    return current().read([&] { return current().history(); });
  }
  [[nodiscard]] saved_state save() const { return current().save(); }

 private:
  communities(const graph& g, const leiden_options& options, std::span<const vertex_id> earlier,
              const saved_state& saved, stream work)
      : live_result(detail::dispatch(g.device(), work, [&](auto on) {
          return detail::follow_communities(on, g, options, earlier, saved);
        })) {}
};

}  // namespace vespid::incremental
