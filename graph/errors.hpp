// The errors that are about a vertex or an edge, and have it as a field.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <vespid/graph/types.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

/// A source, a seed or the like is not a vertex of the graph.
class unknown_vertex : public invalid_input {
 public:
  unknown_vertex(vertex_id id, vespid::message said) : invalid_input(std::move(said)), vertex(id) {}

  vertex_id vertex;
};

/// An edge has a weight that an algorithm cannot use: a negative or an infinite one.
class bad_weight : public invalid_input {
 public:
  bad_weight(vertex_id from, vertex_id to, double value, vespid::message said)
      : invalid_input(std::move(said)), source(from), target(to), weight(value) {}

  vertex_id source;
  vertex_id target;
  double weight;
};

/// The rows that a graph is built from repeat a pair with weights, and `duplicates` is unset.
class repeated_edge : public invalid_input {
 public:
  repeated_edge(vertex_id from, vertex_id to)
      : repeated_edge(from, to,
                      vespid::message("the pair (") + message::vertex{.id = from} + ", " +
                          message::vertex{.id = to} + ") has several rows with weights; set " +
                          message::option("duplicates") +
                          " to sum, least, replace or keep, to say how they become one edge") {}
  repeated_edge(vertex_id from, vertex_id to, vespid::message said)
      : invalid_input(std::move(said)), source(from), target(to) {}

  vertex_id source;  ///< In an undirected graph, source <= target.
  vertex_id target;
};

namespace detail {

/// `role` is such as "the source".
[[noreturn]] inline void refuse_vertex(std::string_view role, vertex_id v) {
  throw unknown_vertex(
      v, message(role) + " " + message::vertex{.id = v} + " is not a vertex of the graph");
}

[[noreturn]] inline void refuse_to_erase(vertex_id v, vertex_id id_bound) {
  throw unknown_vertex(v, message("cannot erase vertex ") + message::vertex{.id = v} +
                              ": the graph's ids are below " + std::to_string(id_bound));
}

}  // namespace detail
}  // namespace vespid
