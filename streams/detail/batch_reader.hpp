// A stream's way from its source to its batches:
//
//   source ──▶ blocks of records ──▶ id map ──▶ sorted by time, if need be ──▶ cutter ──▶ batches
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include <vespid/graph/detail/unit_check.hpp>
#include <vespid/streams/detail/batch_cutter.hpp>
#include <vespid/streams/detail/id_numbering.hpp>

namespace vespid::detail {

/// The graph that a stream's batches are for, as it is before the first.
struct reading_start {
  const vertex_labels& labels;
  device where = device::cpu();  ///< Where the ids are looked up.
  /// Kept columns that the graph has already keep their types and categories.
  std::span<const column_spec> columns;
  on_duplicate duplicates = on_duplicate::replace;
  bool keeps_digests = false;
  bool may_forget_ids = false;  ///< Whether the caller turns numbers into positions itself.
};

class batch_reader {
 public:
  batch_reader(const stream_source& stream, const read_options& options,
               const batching_options& batches);

  [[nodiscard]] const stream_shape& shape() const { return source_->shape(); }
  [[nodiscard]] bool directed() const { return rules_.directed; }
  /// The options' rule, or else the format's, or else `replace`.
  [[nodiscard]] on_duplicate default_rule() const { return rules_.duplicates; }
  /// Adds the vertices that the stream's first line declares.
  void add_declared(vertex_labels& labels) const;

  /// Called once, first. A file that goes by time is read through here, with no use of a device.
  /// `saved` is the order of the checkpoint to be skipped to, if any.
  void settle_order(const vertex_labels& labels, std::optional<record_order> saved);
  /// Called once, next. A stream that must be sorted is read whole here.
  void start(const reading_start& from);
  /// Passes over the records before `saved`, which was read from `checkpoint`. Throws invalid_input
  /// unless they are the same. A batch that the stream's end had cut short is then completed.
  /// `pass` gets batches with the saved number, which have those records only if they are `wanted`.
  void skip_to(const stream_place& saved, std::string_view checkpoint, bool wanted,
               const std::function<void(ready_batch)>& pass);

  /// The next batch, unless the stream has ended or has been silent for `patience`.
  std::optional<ready_batch> read(std::chrono::milliseconds patience);
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  [[nodiscard]] const stream_place& place() const { return cutter_.value().place(); }
  [[nodiscard]] exact_time latest_time() const { return cutter_.value().latest_time(); }
  std::vector<message> take_notices() { return source_->take_notices(); }
  bool detach_from_caller() { return source_->detach_from_caller(); }

 private:
  using clock = std::chrono::steady_clock;

  [[nodiscard]] record_order order_for(std::optional<record_order> saved) const;
  bool proves_in_order(bool has_numeric_start);
  void read_and_sort(vertex_id known, device where);
  arrival read_block(record_block& block, std::chrono::milliseconds patience);
  arrival feed_cutter(std::chrono::milliseconds patience);
  void drop_before_restart(record_block& block);
  void drop_outside_range(record_block& block);
  ready_batch with_whole_stream(ready_batch done) const;

  cutting_rules rules_;
  std::unique_ptr<record_source> source_;
  std::optional<unit_check> seconds_;
  std::optional<time_range> range_;
  std::optional<id_numbering> numbering_;
  std::optional<batch_cutter> cutter_;

  record_block spare_;
  bool is_held_ = false;  ///< Whether the whole stream is read into `sorted_`.
  std::deque<record_block> sorted_;
  std::uint64_t sorted_records_ = 0;
  exact_time farthest_ticks_ = 0;
  /// While resuming: the position that the records are to begin with, until it has come.
  std::optional<std::string> restart_position_;
  std::optional<clock::time_point> deadline_;  // Of the open batch.
  bool has_ended_ = false;
};

/// Gives a batch's new vertices their labels.
void add_labels(vertex_labels& labels, const text_list& fresh, const stream_shape& shape);

}  // namespace vespid::detail
