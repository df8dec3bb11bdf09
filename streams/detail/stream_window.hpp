// A stream's window: an event graph that takes the stream's batches, and expires events by the
// stream's steps. A replay shows its graph of pairs. For a graph that lies elsewhere, it restates
// what each batch did as plain updates.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/event_data.hpp>
#include <vespid/streams/detail/batch_cutter.hpp>

namespace vespid::detail {

class stream_window {
 public:
  /// The column of times that the graph of pairs must have.
  static column_spec time_spec(const stream_shape& shape);
  /// That column, with no time for any of so many edges.
  static edge_column without_times(const stream_shape& shape, std::size_t edges);

  /// `pairs` has time_spec(). Its timed edges are what `events` come to.
  stream_window(const stream_shape& shape, const batching_options& batches, on_duplicate rule,
                graph&& pairs, const event_data& events);

  /// The first step after `last_batch`, and before `next`, in which an event expires.
  [[nodiscard]] std::optional<update_batch> step_before(const ready_batch& next,
                                                        std::uint64_t last_batch);

  /// Sets the batch's window_start, and applies it. It is the batch of `cut`, or a step before
  /// that.
  changes apply(update_batch& batch, const ready_batch& cut);

  /// Whether a batch's changes are more than new times for some edges.
  [[nodiscard]] bool changes_values(const changes& made) const;
  /// The updates by which another graph, which may have further edges, follows what `records` did.
  [[nodiscard]] update_batch restated(const update_batch& records, const changes& made) const;

  [[nodiscard]] const event_graph& events() const { return *events_; }
  [[nodiscard]] std::shared_ptr<const event_graph> shared_events() const { return events_; }

 private:
  void choose_date_unit(const update_batch& batch, exact_time farthest);
  void require_countable_dates(const std::vector<exact_time>& ticks) const;
  [[nodiscard]] exact_time in_graph_unit(exact_time ticks) const;
  [[nodiscard]] exact_time in_ticks(exact_time time) const;

  std::string name_;
  stream_clock clock_;
  bool has_steps_;
  std::shared_ptr<event_graph> events_;
};

}  // namespace vespid::detail
