// Questions that need only a graph's layout or a batch's log. queries.cpp answers them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/graph/changes.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

/// Where to write each arc's parts, in order of source and target. Null pointers are passed over.
struct arc_outputs {
  vertex_id* sources = nullptr;
  vertex_id* targets = nullptr;
  void* values = nullptr;
  const void* column = nullptr;  ///< Where `values` come from.
  std::uint32_t width = 0;
};

/// Writes all arcs to `outputs`, and returns the offsets of a CSR.
template <device_kind Kind>
device_array<std::uint64_t> run_export(backend<Kind>, const graph_ref& graph,
                                       const arc_outputs& outputs);

template <device_kind Kind>
device_array<std::uint32_t> run_degrees(backend<Kind>, const graph_ref& graph);

template <device_kind Kind>
bool run_has_vertex(backend<Kind>, const graph_ref& graph, vertex_id v);

template <device_kind Kind>
device_array<std::uint8_t> run_has_edges(backend<Kind>, const graph_ref& graph,
                                         std::span<const vertex_id> sources,
                                         std::span<const vertex_id> targets);

template <device_kind Kind>
edge_pairs run_list_changes(backend<Kind>, const change_log& log, change_kind kind);

template <device_kind Kind>
change_table run_tabulate_changes(backend<Kind>, const change_log& log);

}  // namespace vespid::detail
