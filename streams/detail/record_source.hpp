// Where a replay's records come from: a file or a pipe of text, or the caller's own columns.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/time_range.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/streams/detail/record_block.hpp>

namespace vespid::detail {

/// What is known of a stream before its records are taken.
struct stream_shape {
  std::string name;  ///< As messages call it.
  /// A live stream may never end, so it cannot be sorted.
  bool is_live = false;
  bool directed = false;
  bool has_weights = false;
  bool has_unread_columns = false;
  bool can_erase = false;
  std::optional<on_duplicate> duplicates;  ///< What its format says of repeats, if anything.
  vertex_id declared_vertices = 0;         ///< Those from 0 up to this exist from the start.
  /// Set if the ids have a type of their own, as they do not in a file.
  std::optional<id_kind> typed_ids;

  bool has_times = false;
  message how_to_give_times;  ///< For the refusal of a step or a window, if it has none.
  time_scale scale;
  bool times_lack_unit = false;

  /// For a record's first cells, one for each column that the graph keeps.
  std::vector<cell_parser> kept;
  /// The cell that holds the caller's own position, if any.
  std::optional<std::size_t> position_cell;
};

/// What a reader will do with the records, so that a source can leave out the rest.
struct record_needs {
  bool times = false;
  bool digests = false;
  bool has_numeric_start = true;  ///< Whether the labels that it begins with are all numbers.
  std::vector<column_spec> kept;  ///< The kept columns as the graph has them, without categories.
};

/// How long a reader waits for records before it sees whether it should stop.
inline constexpr std::chrono::milliseconds usual_patience{50};

enum class arrival : std::uint8_t { records, nothing_yet, end };

class record_source {
 public:
  virtual ~record_source() = default;

  [[nodiscard]] virtual const stream_shape& shape() const = 0;
  /// Called once, before read().
  virtual void start(const record_needs& needs) = 0;
  /// Replaces `block` with the next records, if any come within `patience`. A bad line throws
  /// once the records before it have been given.
  virtual arrival read(record_block& block, std::chrono::milliseconds patience) = 0;

  /// Another source of the same records, not yet started. Null if they can be read only once.
  [[nodiscard]] virtual std::unique_ptr<record_source> open_again() const { return nullptr; }

  /// Those that are new since the last call.
  virtual std::vector<message> take_notices() { return {}; }
  /// From here on read() calls none of the caller's functions, and any one thread may call it.
  /// False if the source cannot do without them.
  virtual bool detach_from_caller() { return false; }
};

}  // namespace vespid::detail
