// Repairs communities after a step, on the first level alone: the ends of the changed arcs may
// move, and each community that may have come apart is split into its connected pieces.
//
// Invariant: a community's label is one of its members, so no two pieces can claim one label.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/algorithms/detail/incremental/vertex_marks.hpp>
#include <vespid/algorithms/detail/leiden/move.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/algorithms/detail/union_find.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Updates a partition for a level that may have more nodes, and has other volumes than `before`.
inline void reweigh(partition& parts, const volume_array& before, const level& nodes) {
  const std::size_t kept = parts.label.size();
  lengthen(parts.label, nodes.size(), {});
  lengthen(parts.volumes.out, nodes.size(), {});
  lengthen(parts.volumes.in, nodes.volumes.in.size(), {});
  for_each(nodes.size(), [kept, out = parts.ref(), was = before.view(), is = nodes.volumes.view()]
           VESPID_DEVICE(std::size_t v) {
             if (v >= kept) out.label[v] = static_cast<vertex_id>(v);
             const volume gain = is[v] - (v < kept ? was[v] : volume{});
             if (!gain.is_zero()) out.volumes.add(out.label[v], gain);
           });
}

/// A move does not wake the neighbours: a hub's move would set off a sweep of the whole graph.
struct repair_rule : moving_rule {
  static constexpr bool wakes_neighbors = false;

  vertex_marks touched;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a sweep knows its rule's type.
  [[nodiscard]] VESPID_DEVICE std::uint64_t settle(const turn& now, vertex_id v,
                                                   awake_flags awake) const {
    touched.mark(parts.label[v]);
    touched.mark(now.proposal_of(v).to);
    return moving_rule::settle(now, v, awake);
  }
};

/// Marks as `touched` the labels of the communities that lose an arc, or lose or gain a member.
inline void move_ends(context& shared, const level& nodes, partition& parts, const graph_step& step,
                      vertex_marks touched) {
  auto flags = make_zeros<std::uint32_t>(nodes.size());
  for_each(step.arcs, [=, label = parts.label.data(), awake = awake_flags{flags.data()}]
           VESPID_DEVICE(std::size_t i) {
             const vertex_id u = source_of(step.keys[i]);
             const vertex_id v = target_of(step.keys[i]);
             const bool is_inside = label[u] == label[v];
             const bool may_weaken = step.kinds[i] != change_kind::inserted;
             const bool may_strengthen = step.kinds[i] != change_kind::erased;
             if (is_inside && may_weaken) touched.mark(label[u]);
             if (is_inside ? may_weaken : may_strengthen) {
               awake.wake(u);
               awake.wake(v);
             }
           });
  if (step.arcs == 0 || nodes.lists.num_arcs() == 0) return;
  const double edge_weight = static_cast<double>(shared.model.total) / 2;
  sweep(shared, nodes, repair_rule{{parts.ref(), nodes.volumes.view()}, touched}, std::move(flags),
        {tuning::most_repair_sweeps,
         static_cast<std::uint64_t>(tuning::least_repair_gain * edge_weight)});
}

/// Splits each touched community into its connected pieces, which count as touched too. Returns the
/// weight of the arcs between communities, which splitting does not change.
inline mass split_touched(const level& first, partition& parts, vertex_marks touched) {
  const level_ref nodes = first.ref();
  const partition_ref out = parts.ref();
  auto parents = own_ids(nodes.size());
  const union_find pieces{parents.data()};
  const mass cut = sum_lists<mass, mass>(
      list_set(nodes.lists),
      [=] VESPID_DEVICE(std::size_t, arc a) -> mass {
        const vertex_id own = out.label[a.source];
        if (own != out.label[a.target]) return nodes.weight(a.slot);
        if (a.target < a.source && touched.contains(own) && nodes.weight(a.slot) > 0) {
          pieces.join(a.source, a.target);
        }
        return 0;
      },
      [] VESPID_DEVICE(std::size_t, mass leaving) { return leaving; });

  for_each(nodes.size(), [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    if (!touched.contains(out.label[v])) return;
    const vertex_id smallest = pieces.root_of(v);
    if (smallest == v) touched.mark(v);
    if (smallest != out.label[v]) out.move(v, nodes.volumes[v], smallest);
  });
  return cut;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
