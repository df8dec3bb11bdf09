// Graphs that change batch by batch, for the tests of incremental algorithms:
//
//   for_each_random_stream([](graph_stream& stream) {
//     incremental::components parts(stream.g);
//     stream.play([&](const changes& made) { parts.update(made); /* compare with a fresh run */ });
//   });
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <vespid/graph/graph.hpp>

namespace vespid::test {

struct graph_stream {
  std::string name;
  graph g;
  /// Applies one more batch to `g`, if there is one.
  std::function<std::optional<changes>(graph&)> advance;

  /// Calls `check` after each batch, until the stream ends or the test has failed.
  void play(const std::function<void(const changes&)>& check);
};

struct stream_recipe {
  enum class shape : std::uint8_t {
    thin,     ///< Edges join near ids: long paths and many bridges.
    uniform,  ///< Edges join any ids.
    hubs,     ///< Most edges have one of a few ends.
    groups,   ///< Most edges stay within a run of 20 ids.
  };

  shape kind = shape::uniform;
  vertex_id vertices = 200;
  std::size_t edges = 400;  ///< Drawn at first, with repeats and loops. Their number stays near it.
  graph_options options;    ///< float32 weights are whole, from 0 to 4; float64 ones are positive.
  std::size_t batches = 40;
  std::size_t batch_size = 6;  ///< The most updates in a usual batch. Every 16th is large.
  unsigned seed = 0;
};

/// Its batches insert edges, erase present ones, change weights, add vertices, erase vertices and
/// bring them back; a few are empty. Vertex 0 is among those that are erased.
graph_stream random_stream(stream_recipe recipe);

/// Every shape; undirected, directed and with in-edges; with and without weights; and from nothing.
void for_each_random_stream(const std::function<void(graph_stream&)>& check);

/// The start of each temporal file of the corpus, from an empty graph and through a sliding window.
/// Call it last: without a corpus it marks the test as skipped.
void for_each_temporal_stream(const std::function<void(graph_stream&)>& check);

}  // namespace vespid::test
