// What building a graph adds to the rules of a batch, on one device or over ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/graph_engine.hpp>

namespace vespid::detail {

/// A graph is built in parts of this many rows, which bound the scratch space: some 60 bytes an
/// arc, and for the first part a quarter of that.
inline constexpr std::size_t part_rows = std::size_t{1} << 26;

/// The type of weights that `edges` give a graph whose options chose no type.
weight_type first_weights(const edge_batch& edges);

/// Makes each edge of `part` end with the latest of its times, if the part has times.
void keep_latest_times(batch_view& part, const graph_shape& shape);

/// Whether a pair that `edges` repeat is an error, since their weights need a rule and have none.
bool needs_distinct_pairs(const edge_batch& edges, const graph_shape& shape);

/// A graph and the rows that it was built from.
struct built_graph {
  std::uint64_t rows;  ///< The number of rows, not counting dropped loops.
  std::uint64_t edges;
  std::uint64_t arcs;
  bool has_times;
  /// Calls run_mark_arcs over all the rows, with new marks.
  std::function<arc_key(bool both_ways)> mark_arcs;
};

bool has_times(const edge_batch& edges);

/// The error for a pair that the rows repeat. There is no error if the rows list each undirected
/// edge once from each end, with one weight and no times.
std::optional<repeated_edge> find_repeated_edge(const built_graph& built, bool directed);

}  // namespace vespid::detail
