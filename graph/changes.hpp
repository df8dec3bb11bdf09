// What one batch did to a graph.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <vespid/graph/column_array.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid {

class graph;

/// Pairs of vertices, in order of source and then target.
struct edge_pairs {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
};

/// The values of some edges. Where an edge is absent it has the weight NaN, and no_date or zero
/// bytes in its columns.
struct edge_values {
  device_array<double> weights;       ///< Empty if the graph has none.
  std::vector<column_array> columns;  ///< In the graph's order.
};

/// Every edge that a batch touched, in order of source and then target.
struct change_table {
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  device_array<change_kind> kinds;
  edge_values before;
  edge_values after;
};

namespace detail {

struct change_counts {
  std::uint64_t inserted = 0;
  std::uint64_t erased = 0;
  std::uint64_t changed = 0;
};

/// One state of one graph.
struct graph_version {
  std::uint64_t graph = 0;  ///< Each graph of a process has its own number, from 1.
  std::uint64_t batch = 0;  ///< How many of the graph's calls have returned changes.

  friend bool operator==(graph_version, graph_version) = default;
};

struct change_log;
struct graph_access;

}  // namespace detail

/// A batch's net effect: an edge that a batch inserts and then erases does not appear. An
/// undirected edge appears once, with source <= target. The object stays valid whatever becomes of
/// the graph.
class changes {
 public:
  changes() = default;
  changes(detail::change_counts counts, std::shared_ptr<const detail::change_log> log)
      : counts_(counts), log_(std::move(log)) {}

  [[nodiscard]] std::uint64_t inserted() const noexcept { return counts_.inserted; }
  [[nodiscard]] std::uint64_t erased() const noexcept { return counts_.erased; }
  /// Edges that were present and still are, with another weight or other column values.
  [[nodiscard]] std::uint64_t changed() const noexcept { return counts_.changed; }

  [[nodiscard]] edge_pairs inserted_edges() const;
  [[nodiscard]] edge_pairs erased_edges() const;
  [[nodiscard]] edge_pairs changed_edges() const;
  /// All three kinds, with their old and new values. A table without rows may have no columns.
  [[nodiscard]] change_table table() const;

 private:
  friend class graph;
  friend struct detail::graph_access;

  detail::graph_version version_;  ///< The state that these changes led to.
  detail::change_counts counts_;
  std::shared_ptr<const detail::change_log> log_;
};

}  // namespace vespid
