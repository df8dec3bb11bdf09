// A tracker follows a graph's changes with one algorithm, and sums up its result as facts.
//
// Each is one file of streams/trackers/, which defines its tracker_kind, and one entry in the list
// in tracker.cpp. `vespid replay --track` and Python's Replay then both have it.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/algorithms/incremental/saved_state.hpp>
#include <vespid/streams/graph_backend.hpp>
#include <vespid/streams/named_options.hpp>
#include <vespid/streams/replay.hpp>
#include <vespid/streams/result_table.hpp>

namespace vespid {

struct tracked_graph {
  graph_backend& backend;
  const vertex_labels& labels;
  /// False for a graph that is looked at once, whose result need not be kept fit for repairs.
  bool keeps_changing = true;

  [[nodiscard]] bool can_be_followed() const { return keeps_changing && backend.is_local(); }
};

class tracker {
 public:
  virtual ~tracker() = default;

  /// Called before each update, for work that is no part of the algorithm's time.
  virtual void prepare(const tracked_graph& /*g*/) {}
  /// Called first on the graph as it is, and then with the changes of every batch.
  virtual void update(const tracked_graph& g, const changes& made) = 0;
  /// What a replay's line says. It is found on the device, so that it costs no copy of the result.
  virtual facts summarize(const tracked_graph& g) = 0;
  /// Its columns last until the next update.
  [[nodiscard]] virtual result_table result() const = 0;
  /// What the last update changed. Nothing if each result is computed afresh.
  [[nodiscard]] virtual std::optional<changed_table> changed() const { return std::nullopt; }

  /// What a checkpoint must keep for it, beside the graph. It is restored before the first update.
  virtual void save(replay_notes& /*notes*/) const {}
  virtual void restore(const replay_notes& /*notes*/) {}
  /// Called at the end of a stream, to give notice of options that came to nothing.
  virtual void finish() {}

  std::vector<message> take_notices() { return std::exchange(notices_, {}); }

 protected:
  void notify(message notice) { notices_.push_back(std::move(notice)); }

 private:
  std::vector<message> notices_;
};

struct tracker_kind {
  std::string_view name;
  std::vector<option_spec> options;
  weight_meaning weights = weight_meaning::unknown;  ///< Unknown if it uses none.
  bool needs_local_graph = true;  ///< False if it asks only what every graph_backend can do.
  /// Throws bad_option.
  std::unique_ptr<tracker> (*make)(const named_options&) = nullptr;
};

/// A tracker_kind's `make`, for a tracker that is constructed from its options.
template <class Tracker>
std::unique_ptr<tracker> make_tracker(const named_options& options) {
  return std::make_unique<Tracker>(options);
}

/// In the order that they have in a replay's line.
std::span<const tracker_kind> tracker_kinds();
/// Throws bad_option, listing the names, if none has this one.
const tracker_kind& tracker_named(std::string_view name);

/// For a graph without weights whose file has an unread column: throws invalid_input if the weights
/// would be lengths, since the result would then mislead.
void refuse_unread_lengths(weight_meaning weights);

inline constexpr std::uint64_t default_top = 10;
inline constexpr option_spec top_option{"top", "N", "List the N best vertices", default_top};

/// The fact `top`: the vertices of the highest scores, with ties in the order of their labels.
fact top_vertices(const tracked_graph& g, const device_array<double>& scores, std::uint64_t count);
/// The same from some vertices among which the best are, with all that tie with the last.
fact top_vertices(const vertex_labels& labels, std::span<const scored_vertex> leaders,
                  std::uint64_t count);

}  // namespace vespid
