// The graph as --verify sees it: lists on the host, made from the edges as they were read.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/streams/graph_backend.hpp>

namespace vespid::app {

struct plain_arc {
  vertex_id target;
  double weight;
};

/// By source, in ascending order of target. An undirected edge is there from both ends.
using plain_graph = std::vector<std::vector<plain_arc>>;

/// Nothing if the edges have no weights.
std::optional<double> weight_of(const edge_list& edges, std::size_t i);
/// With `both`, two opposite arcs become the lighter one.
plain_graph arcs_of(const edge_list& edges, arc_direction direction = arc_direction::out);
std::vector<double> dijkstra(const plain_graph& arcs, vertex_id source);
/// Neighbours in either direction, ascending, without loops.
std::vector<std::vector<vertex_id>> neighbors_of(const plain_graph& arcs);
bool has_arc(const plain_graph& arcs, vertex_id source, vertex_id target);
/// For each vertex, whether an arc whose weight is not 0 leaves or enters it.
std::vector<bool> has_weighted_edge(const plain_graph& arcs);
/// 1 for each id, or 0 if it is erased.
std::vector<double> presence_in(const graph_backend& g);
/// For each vertex, the sum of weight * x[other end] over the arcs that leave it, or that enter it.
std::vector<double> plain_product(const plain_graph& arcs, std::span<const double> x,
                                  bool transposed);

// Each of these throws error, saying that a serial method finds other `what`.
void confirm(bool holds, std::string_view what);
/// An entry may be off by `tolerance` times the greatest that is expected.
void confirm_close(std::span<const double> found, std::span<const double> expected,
                   double tolerance, std::string_view what);

}  // namespace vespid::app
