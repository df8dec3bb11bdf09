// Cuts a stream's records into batches, by count or by time, and adds a window's erasures.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/streams/label_lookup.hpp>
#include <vespid/datasets/detail/streams/latest_times.hpp>
#include <vespid/datasets/detail/streams/live_rows.hpp>
#include <vespid/datasets/detail/streams/record_stream.hpp>
#include <vespid/datasets/detail/streams/stream_clock.hpp>
#include <vespid/datasets/detail/streams/stream_place.hpp>
#include <vespid/datasets/update_reader.hpp>

namespace vespid::detail {

/// Every call must be given the same labels, or a copy of them.
class batch_cutter {
 public:
  /// `saved_order` is that of the checkpoint that will be skipped to, if any.
  batch_cutter(const std::filesystem::path& file, const read_options& options,
               const batching_options& batches, std::optional<record_order> saved_order = {});

  // These two come before any record is taken.
  /// By default it is the options' rule, or else the format's, or else `replace`.
  void set_rule(on_duplicate rule);
  /// Kept columns that the graph has already keep their types and categories.
  void adopt_columns(std::span<const column_spec> known);

  /// From here on place() has its digests.
  void keep_digests() { keeps_digests_ = true; }
  /// Adds the vertices that the stream's first line declares, once.
  void add_declared(vertex_labels& labels);
  /// Passes over the records before `saved`, which was read from `checkpoint`. Throws invalid_input
  /// unless they are the same. A batch that the stream's end had cut short is then completed.
  void skip_to(const stream_place& saved, vertex_labels& labels, std::string_view checkpoint);
  /// Refills `batch`, and says whether there was one.
  bool read(update_batch& batch, vertex_labels& labels);

  [[nodiscard]] const stream_place& place() const { return place_; }
  [[nodiscard]] exact_time latest_time() const { return clock_.latest(); }
  /// Whether a record of the last batch may have been only the start of its line.
  [[nodiscard]] bool took_cut_off_line() const { return took_cut_off_line_; }
  /// How many insertions of the last batch only give an edge the values of its remaining rows.
  [[nodiscard]] std::size_t restated() const { return restated_; }
  /// As they were before the first batch.
  [[nodiscard]] const std::vector<column_spec>& columns() const { return columns_; }
  [[nodiscard]] const record_stream& records() const { return records_; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] bool weighted() const;
  [[nodiscard]] const std::vector<message>& notices() const { return notices_; }

 private:
  // One whose ids are being looked up.
  struct taken_record {
    update_kind kind;
    double weight;
    exact_time time;
  };

  void require_times();
  void read_count(update_batch& batch, vertex_labels& labels);
  void read_step(update_batch& batch, vertex_labels& labels);
  void take(const record& next, update_batch& batch, vertex_labels& labels);
  void add_taken(update_batch& batch, vertex_labels& labels);
  void parse_kept_cells();
  void pass(const record& next);
  void expire(update_batch& batch);
  void clear(update_batch& batch) const;
  void hand_over_categories(update_batch& batch);

  [[nodiscard]] bool has_expired(exact_time time) const;

  batching_options batches_;
  record_stream records_;
  bool directed_;
  bool drop_loops_;
  vertex_id declared_;  // Until they have been added.
  std::vector<message> notices_;

  label_lookup ids_;
  std::vector<taken_record> taken_;
  on_duplicate rule_ = on_duplicate::replace;
  std::vector<cell_parser> cell_parsers_;
  std::vector<column_spec> columns_;
  std::vector<std::size_t> categories_given_;  // By column.
  std::vector<std::uint64_t> taken_cells_;

  stream_clock clock_;
  // A window uses the first if an edge's last row is all that matters, and else the second.
  latest_times window_;
  std::optional<live_rows> live_rows_;
  std::size_t restated_ = 0;
  stream_place place_;
  bool keeps_digests_ = false;
  bool took_cut_off_line_ = false;
};

}  // namespace vespid::detail
