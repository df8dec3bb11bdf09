// The checkpoint file: a replay's bookmark, and then its graph as a .vespid file. docs/formats.md
// gives the layout, which version 1 files keep for ever.
#pragma once

#include <filesystem>
#include <optional>

#include <vespid/datasets/detail/io/byte_source.hpp>
#include <vespid/datasets/detail/streams/stream_place.hpp>
#include <vespid/datasets/replay.hpp>

namespace vespid::detail {

struct bookmark {
  stream_place place;
  std::uint64_t batches = 0;  ///< This and the next as in replay_totals.
  std::uint64_t updates = 0;
  digest of_start;        ///< Zero if the replay began from nothing.
  replay_notes settings;  ///< The options that decide what the batches are.
  replay_notes notes;
};

struct checkpoint {
  bookmark mark;
  graph_data graph;
};

bool is_checkpoint(byte_source& source);
/// Leaves the source at the graph.
bookmark read_bookmark(byte_source& source);

/// Nothing if the file is absent or empty. Throws invalid_input if it is no checkpoint, or damaged.
std::optional<checkpoint> read_checkpoint(const std::filesystem::path& file);
/// Throws unless the file can be written, and is absent or empty.
void require_unused(const std::filesystem::path& file);
/// The file is replaced whole or not at all.
void write_checkpoint(const std::filesystem::path& file, const bookmark& mark,
                      const graph_data& graph);

/// The same for the same vertices, and the same edges in any order.
digest digest_of(const graph_data& graph);

}  // namespace vespid::detail
