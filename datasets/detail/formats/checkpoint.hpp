// The checkpoint file: a replay's bookmark, and then its graph as a .vespid file. docs/storage.md
// gives the layout of each version.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <vespid/datasets/detail/formats/stream_place.hpp>
#include <vespid/datasets/detail/io/byte_source.hpp>
#include <vespid/datasets/graph_data.hpp>

namespace vespid::detail {

using named_texts = std::map<std::string, std::string, std::less<>>;

struct bookmark {
  stream_place place;
  std::uint64_t batches = 0;  ///< This and the next as in replay_totals.
  std::uint64_t updates = 0;
  digest of_start;       ///< Zero if the replay began from nothing.
  named_texts settings;  ///< The options that decide what the batches are.
  named_texts notes;

  std::optional<on_duplicate> rule;  ///< Unset while the weights are both lengths and strengths.
  bool rule_is_fixed = false;  ///< The options or the format gave it, and not what is tracked.
  std::uint64_t repeats = 0;   ///< Of the rows that another rule would have merged otherwise.
  bool is_version_1 = false;
};

struct checkpoint {
  bookmark mark;
  graph_data graph;
  /// If the stream's file had a last line without an end: the checkpoint before that line was
  /// taken, and the file's size. A file of another size goes on from there, since the line may have
  /// grown.
  std::shared_ptr<const checkpoint> before_last_line;
  std::uint64_t stream_size = 0;
};

bool is_checkpoint(byte_source& source);
checkpoint read_checkpoint(byte_source& source, edge_share share = {});

/// What a checkpoint has before its graph.
bookmark read_bookmark(byte_source& source);

/// The file is replaced whole or not at all.
void write_checkpoint(const std::filesystem::path& file, const checkpoint& saved);

}  // namespace vespid::detail
