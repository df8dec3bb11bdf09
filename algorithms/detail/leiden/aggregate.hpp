// Aggregation: makes the next level, with a node for each piece. The lists of a piece's members
// are laid end to end, and a tally then merges the arcs that have one target, in place.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/context.hpp>
#include <vespid/algorithms/detail/leiden/partition.hpp>
#include <vespid/algorithms/detail/leiden/tally.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// The pieces, numbered in the order of their representatives, whose ids label them. That order
/// keeps what locality the ids have.
struct grouping {
  device_array<vertex_id> parent;  ///< For each node, the number of its piece.
  device_array<vertex_id> representative;
};

inline grouping number_pieces(const partition& pieces) {
  const std::size_t count = pieces.label.size();
  const vertex_id* const label = pieces.label.data();
  const auto sums = prefix_sums<vertex_id>(
      count, [label] VESPID_DEVICE(std::size_t v) { return label[v] == v ? 1 : 0; });
  const vertex_id* const number = sums.data();
  grouping made{make_array<vertex_id>(count), make_array<vertex_id>(read_back(number + count))};
  for_each(count, [=, parent = made.parent.data(), representative = made.representative.data()]
           VESPID_DEVICE(std::size_t v) {
             parent[v] = number[label[v]];
             if (label[v] == v) representative[number[v]] = label[v];
           });
  return made;
}

/// values[index] for each of the indices.
template <class T>
device_array<T> gather(const device_array<T>& values, const device_array<vertex_id>& indices) {
  return tabulate<T>(indices.size(), [value = values.data(), index = indices.data()]
                     VESPID_DEVICE(std::size_t i) { return value[index[i]]; });
}

inline volume_array gather(const volume_array& volumes, const device_array<vertex_id>& indices) {
  return {gather(volumes.out, indices),
          volumes.directed() ? gather(volumes.in, indices) : device_array<mass>{}};
}

inline level join_lists(const level_ref& fine, const grouping& groups) {
  const vertex_id* const parent = groups.parent.data();
  auto lengths = make_zeros<std::uint64_t>(groups.representative.size());
  const auto offsets = tabulate<std::uint32_t>(
      fine.size(), [=, length = lengths.data()] VESPID_DEVICE(std::size_t v) {
        const std::uint32_t degree = fine.lists.degree(static_cast<vertex_id>(v));
        return static_cast<std::uint32_t>(atomic_add(length[parent[v]], degree));
      });

  level coarse = make_level(lengths);
  const graph_ref lists = coarse.lists;
  const std::uint32_t* const offset = offsets.data();
  vertex_id* const targets = coarse.targets.data();
  mass* const weights = coarse.weights.data();
  for_each_arc(fine.lists, [=] VESPID_DEVICE(arc a) {
    const slot_id slot = lists.first_slot(parent[a.source]) + offset[a.source] + a.index;
    targets[slot] = parent[a.target];
    weights[slot] = fine.weight(a.slot);
  });
  return coarse;
}

/// The tally job that writes a merged list. Its summary is the length of the new list.
struct rewrite_list {
  using summary = std::uint32_t;

  row_record* records;
  vertex_id* targets;
  mass* weights;

  static VESPID_DEVICE vertex_id label(vertex_id /*v*/, vertex_id target) { return target; }

  [[nodiscard]] VESPID_DEVICE std::uint32_t read(vertex_id v, tally_entry entry) const {
    if (entry.label == no_vertex) return 0;
    const slot_id slot = records[v].first_slot() + entry.place;
    targets[slot] = entry.label;
    weights[slot] = entry.weight;
    return 1;
  }

  VESPID_DEVICE void finish(vertex_id v, std::uint32_t length) const { records[v].degree = length; }
};

/// Merges the arcs of each list that have one target, and drops the loops.
inline void merge_parallel_arcs(context& shared, level& coarse) {
  const level_ref nodes = coarse.ref();
  const rewrite_list job{coarse.records.data(), coarse.targets.data(), coarse.weights.data()};
  const auto waiting = shared.space.reserve<rewrite_list::summary>(coarse.totals.backlog);
  const auto merge = [=] VESPID_DEVICE(const workspace& own) {
    const tally sums(own, nodes, waiting, job);
    distribute_cyclic(own.all, nodes.size(), [&](std::size_t v, bool exists) {
      sums.start(exists ? static_cast<vertex_id>(v) : no_vertex);
    });
    sums.complete();
  };
  run_in_workspaces(groups_for(coarse, 1), shared.arenas, merge);
  adopt_lists(coarse, measure_lists(coarse.lists));
}

inline level aggregate(context& shared, const level& fine, const partition& pieces,
                       const grouping& groups) {
  level coarse = join_lists(fine.ref(), groups);
  merge_parallel_arcs(shared, coarse);
  coarse.volumes = gather(pieces.volumes, groups.representative);
  return coarse;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
