// One level of Leiden's hierarchy: an undirected graph whose nodes are connected sets of vertices.
// Opposite arcs are one edge here, with the sum of their weights: only the volumes keep directions.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/leiden/list_totals.hpp>
#include <vespid/algorithms/detail/leiden/volumes.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Lists may be in any order. Their loops are ignored: a loop counts only in its node's volume.
struct level_ref {
  graph_ref lists;
  const mass* weights;  ///< Indexed by slot. Null if every arc weighs `unit`.
  mass unit;
  volumes_ref<const mass> volumes;  ///< Indexed by node.

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id size() const { return lists.id_bound(); }
  [[nodiscard]] VESPID_DEVICE mass weight(slot_id slot) const {
    return weights == nullptr ? unit : weights[slot];
  }
};

/// The first level of an undirected graph borrows the graph's lists; all other levels own their
/// lists.
struct level {
  graph_ref lists{graph_view{}};
  device_array<row_record> records;
  device_array<vertex_id> targets;
  device_array<mass> weights;
  mass unit = 0;
  volume_array volumes;
  list_totals totals;

  [[nodiscard]] vertex_id size() const { return lists.id_bound(); }
  [[nodiscard]] level_ref ref() const {
    return {lists, weights.empty() ? nullptr : weights.data(), unit, volumes.view()};
  }
};

/// Points a level at its own lists.
inline void adopt_lists(level& owner, const list_totals& totals) {
  owner.lists = graph_ref({.out = {owner.records.data(), owner.targets.data()},
                           .arcs = totals.arcs,
                           .id_bound = static_cast<vertex_id>(owner.records.size())});
  owner.totals = totals;
}

/// A level with lists of these lengths, still to be written, and no volumes.
inline level make_level(const device_array<std::uint64_t>& lengths) {
  const auto count = static_cast<vertex_id>(lengths.size());
  const std::uint64_t* const length = lengths.data();
  const list_totals totals =
      measure_lists(count, [length] VESPID_DEVICE(std::size_t v) { return length[v]; });
  level made{.records = make_array<row_record>(count),
             .targets = make_array<vertex_id>(totals.units * slots_per_unit),
             .weights = make_array<mass>(totals.units * slots_per_unit)};
  scan<std::uint32_t>(
      count,
      [length] VESPID_DEVICE(std::size_t v) {
        return static_cast<std::uint32_t>(divide_up(length[v], slots_per_unit));
      },
      [length, records = made.records.data()]
      VESPID_DEVICE(std::size_t v, std::uint32_t block, std::uint32_t) {
        records[v] = {block, static_cast<std::uint32_t>(length[v])};
      });
  adopt_lists(made, totals);
  return made;
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
