// Connected components that stay current as the graph changes.
#pragma once

#include <memory>
#include <vector>

#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/detail/incremental/groups/history.hpp>
#include <vespid/algorithms/incremental/live_result.hpp>

namespace vespid::detail {

class component_follower : public group_follower<components_result> {
 public:
  using group_follower::group_follower;

  device_array<vertex_id> ids;
  vertex_id largest = 0;
};

std::unique_ptr<component_follower> follow_components(backend<device_kind::cpu>, const graph& g,
                                                      const saved_state& saved);
std::unique_ptr<component_follower> follow_components(backend<device_kind::cuda>, const graph& g,
                                                      const saved_state& saved);

}  // namespace vespid::detail

namespace vespid::incremental {

/// Always equal to vespid::connected_components. Each component also has an id that lasts, which
/// changed() and history() go by. result() may read all vertices, and no other call does.
class components : public live_result<components_result, vertex_id, detail::component_follower> {
 public:
  explicit components(const graph& g, stream work = {}) : components(g, saved_state(), work) {}
  /// Goes on under the ids of the object that was saved.
  components(const graph& g, const saved_state& saved, stream work = {})
      : live_result(detail::dispatch(
            g.device(), work, [&](auto on) { return detail::follow_components(on, g, saved); })) {}

  /// Each vertex's component; no_vertex for an erased vertex. All are below id_bound().
  [[nodiscard]] const device_array<vertex_id>& ids() const { return current().ids; }
  [[nodiscard]] vertex_id count() const { return current().result.count; }
  /// The vertices of the largest component.
  [[nodiscard]] vertex_id largest() const { return current().largest; }

  /// The ids that the last update ended, and then those that it began.
  [[nodiscard]] std::vector<group_event> history() const {
    return current().read([&] { return current().history(); });
  }
  [[nodiscard]] saved_state save() const { return current().save(); }
};

}  // namespace vespid::incremental
