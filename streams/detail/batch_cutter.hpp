// Cuts a stream's numbered records into batches, by count or by time.
// It never waits: it is handed a block whenever it has used up the last.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <vespid/streams/detail/record_source.hpp>
#include <vespid/streams/detail/stream_clock.hpp>
#include <vespid/streams/update_reader.hpp>

namespace vespid::detail {

/// A batch, with all that the cutter knew at its end. The cutter itself has moved on by then.
struct ready_batch {
  update_batch batch;
  text_list new_labels;
  stream_place place;
  exact_time latest_time = 0;  ///< As users see it.
  exact_time latest_ticks = 0;
  vertex_id first_number = 0;  ///< No later batch names a vertex by a number before this.
  bool has_positions = false;  ///< Whether a window has turned its numbers into positions.
  /// Whether one of its records may have been only the start of its line.
  bool has_cut_off_line = false;
  /// For an empty batch that ends a gap: the time of the record after it.
  std::optional<exact_time> ticks_after_gap;
  std::optional<double> share_read;
  /// The greatest magnitude among the ticks of a stream that was read through, and else 0.
  exact_time farthest_ticks = 0;
};

/// How a stream's records become updates of one graph.
struct cutting_rules {
  batching_options batches;
  bool directed = false;
  bool drop_loops = false;
  on_duplicate duplicates = on_duplicate::replace;
  record_order order = record_order::as_given;
};

class batch_cutter {
 public:
  /// The graph has `vertices` to begin with. `kept` replaces the shape's.
  batch_cutter(const stream_shape& shape, const cutting_rules& rules, vertex_id vertices,
               std::vector<cell_parser> kept);

  [[nodiscard]] bool needs_records() const { return row_ == block_.size(); }
  /// Takes the next block, and leaves the last one in its place.
  void exchange_block(record_block& next);

  /// Takes records until a batch is complete, or the block is used up.
  std::optional<ready_batch> cut();
  /// Whether records have been taken for a batch that is not complete.
  [[nodiscard]] bool has_open_batch() const { return is_open_; }
  /// Gives that batch as it is.
  ready_batch close();

  // These two bring a new cutter to the place of a checkpoint.
  /// From here on, the records are those after the restart point of `saved`, or else all.
  void begin_resuming(const stream_place& saved);
  /// Takes a record that the graph has had. If it is `wanted`, it goes into the next close().
  void skip(bool wanted);

  [[nodiscard]] const stream_place& place() const { return place_; }
  [[nodiscard]] exact_time latest_time() const { return clock_.latest(); }

 private:
  void open();
  void open_step(exact_time first);
  bool fill();
  void take(std::size_t count);
  void add_as_they_are(std::size_t count);
  void add_update(std::size_t row);
  void pass(std::size_t count);
  void move_place_past(std::size_t row);
  std::span<const std::uint64_t> parse_kept_cells(std::size_t row);
  void clear_batch();

  const stream_shape& shape_;
  cutting_rules rules_;
  std::vector<cell_parser> cell_parsers_;
  std::vector<std::size_t> categories_given_;  // By column.
  std::vector<std::uint64_t> cells_;

  record_block block_;
  std::size_t row_ = 0;
  std::size_t labels_taken_ = 0;  // Of the block's new ones.

  ready_batch open_;
  bool is_open_ = false;
  std::uint64_t last_record_ = 0;  // Of the open batch, if batches go by count.
  exact_time step_ = 0;            // Of the open batch, if batches go by time.

  vertex_id vertices_;
  stream_place place_;
  stream_clock clock_;
};

}  // namespace vespid::detail
