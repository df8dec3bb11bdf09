// Components and communities are *groups* of vertices, under ids that last. Where groups split or
// merge, an id goes with the largest part. Ids are below the graph's id bound, and free ones are
// taken in turn, cyclically, so that an id is used again as late as it can be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/algorithms/detail/incremental/dirty_blocks.hpp>
#include <vespid/algorithms/detail/incremental/groups/history.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

struct groups_ref {
  vertex_id* id;                   ///< Each vertex's group, or no_vertex.
  vertex_id* size;                 ///< By id. It is 0 for a free id.
  const vertex_id* reported_size;  ///< As of the last update.
  dirty_ref dirty_vertices;
  dirty_ref dirty_groups;

  /// For a vertex whose id has just been changed. Either group may be no_vertex.
  VESPID_DEVICE void count_move(vertex_id v, vertex_id from, vertex_id to) const {
    dirty_vertices.mark(v);
    if (from != no_vertex) resize(from, ~vertex_id{0});
    if (to != no_vertex) resize(to, 1);
  }
  VESPID_DEVICE void move(vertex_id v, vertex_id to) const {
    const vertex_id from = id[v];
    atomic_store(id[v], to);
    count_move(v, from, to);
  }
  VESPID_DEVICE void resize(vertex_id group, vertex_id more) const {
    add_together(size[group], more);
    dirty_groups.mark(group);
  }
};

struct group_totals {
  vertex_id count = 0;
  vertex_id largest = 0;

  VESPID_HOST_DEVICE group_totals operator+(const group_totals& other) const {
    return {count + other.count, maximum{}(largest, other.largest)};
  }
};

/// For each label of a new division of the vertices, the id that it inherits, if any.
struct inheritance {
  device_array<std::uint64_t> claims;

  /// How many vertices would keep their ids.
  [[nodiscard]] vertex_id kept() const;
};

/// A *label* names a group by one of its members.
class lasting_ids {
 public:
  /// `reported` gets each vertex's id as of the last update. It must outlive this.
  explicit lasting_ids(device_array<vertex_id>& reported) : reported_(reported) {}

  [[nodiscard]] groups_ref ref();
  [[nodiscard]] const device_array<vertex_id>& ids() const { return id_; }
  [[nodiscard]] const dirty_blocks& dirty_groups() const { return dirty_groups_; }
  [[nodiscard]] vertex_id next_id() const { return next_id_; }
  [[nodiscard]] group_totals totals() const { return totals_; }

  /// Takes these for the ids of the last update. Throws invalid_input unless they fit the id bound.
  void restore(device_array<vertex_id> earlier, vertex_id next_id, vertex_id id_bound);
  /// Forgets all moves since the last update.
  void roll_back();
  void cover(vertex_id id_bound);
  void mark_all_groups() { dirty_groups_.mark_all(); }

  /// Makes a group of each of `flipped` that is a vertex.
  void admit(const graph_ref& graph, std::span<const vertex_id> flipped);
  /// Takes each of `flipped` that is no vertex out of its group.
  void dismiss(const graph_ref& graph, std::span<const vertex_id> flipped);
  /// At least `wanted` ids that no group has. The first `wanted` count as taken.
  device_array<vertex_id> take_free_ids(std::size_t wanted);

  /// Offers each of `ids` to the label that has most of its members, and gives each label the offer
  /// that covers most of its own. Ties go to the smallest label, and to the smallest id.
  [[nodiscard]] static inheritance inherit(const graph_ref& graph,
                                           const device_array<vertex_id>& ids,
                                           const vertex_id* label);
  /// Replaces all groups, whose ids must be those that were inherited from. Labels that inherit no
  /// id take free ones, in order.
  void take_over(const graph_ref& graph, const vertex_id* label, inheritance heirs);
  void take_over(const graph_ref& graph, const vertex_id* label) {
    take_over(graph, label, inherit(graph, id_, label));
  }

  /// Ends an update. If it throws, the last update still stands.
  changed_answers<vertex_id> publish();
  /// The rows of the last update's changes, with the sizes that their groups have now.
  [[nodiscard]] std::vector<group_move> moves_in(const changed_answers<vertex_id>& changed) const;

 private:
  device_array<vertex_id>& reported_;
  device_array<vertex_id> reported_size_;
  device_array<vertex_id> id_;
  device_array<vertex_id> size_;
  vertex_id next_id_ = 0;
  dirty_blocks dirty_vertices_;
  dirty_blocks dirty_groups_;
  device_array<group_totals> block_totals_;
  group_totals totals_;
};

/// For each vertex, the smallest member of its group; no_vertex if it has none.
device_array<vertex_id> smallest_members(const device_array<vertex_id>& ids);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
