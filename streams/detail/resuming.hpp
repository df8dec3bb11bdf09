// What a replay begins from, and what a resumed one must share with the one that was saved.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <vespid/datasets/detail/formats/checkpoint.hpp>
#include <vespid/streams/replay.hpp>

namespace vespid::detail {

/// A checkpoint, the graph that the replay was given, or nothing.
struct beginning {
  std::optional<graph_data> graph;
  bookmark mark;
  bool resumed = false;
  /// When resuming: how many of the first vertices may be those of the starting graph.
  vertex_id start_vertices = 0;
  std::shared_ptr<const checkpoint> before_last_line;
  /// That of a file which a resumed replay would read again from its first line, and else 0.
  std::uint64_t stream_size = 0;
};

/// Throws invalid_input, naming the first option that contradicts the checkpoint.
beginning find_beginning(const stream_source& stream, const replay_options& options,
                         std::optional<graph_data> start);

/// Sets the rule of a replay that begins, or holds one that is resumed to the rule that it had.
void settle_rule(bookmark& mark, bool resumed, const replay_options& options,
                 std::optional<on_duplicate> of_stream);

}  // namespace vespid::detail
