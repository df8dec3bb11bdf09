// A replay's window, with the positions of its vertices. If the backend keeps the edges elsewhere,
// the window also makes it follow.
#pragma once

#include <cstdint>
#include <optional>

#include <vespid/streams/detail/reused_positions.hpp>
#include <vespid/streams/detail/stream_window.hpp>
#include <vespid/streams/replay.hpp>

namespace vespid::detail {

class replay_window {
 public:
  replay_window(graph_backend& backend, vertex_labels& labels)
      : backend_(backend), positions_(labels) {}

  /// Builds the backend's graph, and returns a notice if rows were merged. Unless `start` has
  /// events, its edges have no time, and its first `declared` vertices stay.
  message build(const stream_shape& shape, const replay_options& options, on_duplicate rule,
                graph_data& start, const graph_options& building, vertex_id declared);

  /// As in stream_window.
  [[nodiscard]] std::optional<update_batch> step_before(const ready_batch& next,
                                                        std::uint64_t last_batch) {
    return window_.value().step_before(next, last_batch);
  }
  changes apply(update_batch& batch, const ready_batch& cut);

  /// Gives the batch's vertices their positions, unless they have them.
  void place(ready_batch& next);
  changes apply(ready_batch& next) {
    place(next);
    return apply(next.batch, next);
  }

  /// Whether the last batch, which made these changes, did no more than renew some edges' times.
  [[nodiscard]] bool was_idle(const changes& made) const;

  [[nodiscard]] const event_graph& events() const { return window_.value().events(); }
  [[nodiscard]] reused_positions& positions() { return positions_; }

 private:
  changes mirror(const update_batch& records, const changes& made);

  graph_backend& backend_;
  reused_positions positions_;
  std::optional<stream_window> window_;
  bool changed_vertices_ = false;
};

}  // namespace vespid::detail
