// Plays a stream of updates on a graph, a batch at a time. A thread reads ahead while the device
// works, and a checkpoint lets a later process go on where this one stopped.
//
//   replay run("updates.txt", {.checkpoint = "run.checkpoint", .resume = true});
//   incremental::components parts(run.current());
//   while (const auto step = run.next()) parts.update(step->made);
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/streams/graph_backend.hpp>
#include <vespid/streams/update_reader.hpp>

namespace vespid {

/// Any bytes, by name, that a caller wants back when it resumes.
using replay_notes = std::map<std::string, std::string, std::less<>>;

/// Every callback is called on the thread that called the replay.
struct replay_options {
  /// The stream's. Its progress is reported only by the constructor, which it may end by throwing.
  read_options reading;
  batching_options batches;
  /// Unless this says otherwise, weights are float64 if the stream or the start can give any. Its
  /// num_vertices is not used: every vertex needs a label.
  graph_options building;

  /// Where the graph and the place in the stream are saved: every so often, and whenever next()
  /// gives nothing or throws. Unless resuming, the file must be absent or empty.
  std::filesystem::path checkpoint;
  /// Unset: five seconds, or longer if saving would take more than a twentieth of the time.
  std::optional<std::chrono::duration<double>> checkpoint_interval;
  /// Go on from the checkpoint, if there is one. The stream must have the same records up to the
  /// saved place: from its beginning, or with `batches.position` from saved_position().
  bool resume = false;
  /// Gives what to save with each checkpoint.
  std::function<replay_notes()> notes;

  /// Asked before each batch, and twenty times a second while waiting for one.
  std::function<bool()> should_stop;

  /// Rows without signs that repeat a pair keep the least of lengths, and else add up, unless
  /// `reading.duplicates` says otherwise. For `both` it must, once a pair repeats.
  weight_meaning weights = weight_meaning::unknown;
  /// What holds the graph, if not the replay itself. It must outlive the replay.
  graph_backend* backend = nullptr;
};

/// One batch, applied.
struct replay_step {
  update_batch batch;  ///< Its records. What a window lets expire is in `made`.
  changes made;
  /// A step of time that changed no edge and added no vertex. Incremental objects still need it.
  bool idle = false;
  std::optional<double> share_read;  ///< Of the stream, from 0 to 1. A pipe has none.
  std::chrono::duration<double> wait_time{};
  std::chrono::duration<double> update_time{};
};

/// From the beginning of the stream, over all the runs that it took.
struct replay_totals {
  std::uint64_t last_batch = 0;  ///< Its number.
  std::uint64_t batches = 0;     ///< Idle ones do not count.
  std::uint64_t updates = 0;     ///< The records, and the edges that a window erased.
  std::uint64_t late_records = 0;
};

class replay {
 public:
  /// `start` is the graph to begin with, which then decides the direction. A window goes on from
  /// its events, if it has any. Resuming does not need it. Throws invalid_input if the checkpoint
  /// is damaged, or was made with another stream, another start, or options that cut or read the
  /// stream differently.
  explicit replay(const stream_source& stream, replay_options options = {},
                  std::optional<graph_data> start = {});
  replay(replay&&) noexcept;
  replay& operator=(replay&&) noexcept;
  /// Saves nothing, and does not wait for a pipe.
  ~replay();

  /// Applies the next batch. Gives nothing at the end, or if should_stop says so; it can then be
  /// called again. A bad line throws once the batches before it have been given.
  std::optional<replay_step> next();
  /// Writes the checkpoint now, if there is one and it is out of date.
  void save();

  // These are as of the last batch given, and stay at their addresses.
  [[nodiscard]] const graph& current() const;
  [[nodiscard]] graph_backend& backend() noexcept;
  /// With a window, a new vertex may take the position of one that has expired.
  [[nodiscard]] const vertex_labels& labels() const noexcept;
  /// The window's events, whose graph of pairs is current(). Null without a window.
  [[nodiscard]] const event_graph* events() const;
  /// For a caller that keeps a copy of the labels: how often positions have been set free, and
  /// those that have got another label since the last time.
  [[nodiscard]] std::pair<std::uint64_t, std::span<const vertex_id>> renamed() const noexcept;

  [[nodiscard]] replay_totals totals() const noexcept;
  /// Of the records so far. Nothing without a step or a window, or before the first batch.
  [[nodiscard]] std::optional<exact_time> latest_time() const noexcept;
  /// Whether it began from a checkpoint, and the notes that were in it.
  [[nodiscard]] bool resumed() const noexcept;
  [[nodiscard]] const replay_notes& saved_notes() const noexcept;
  /// Whether the stream or the start has no weights, but unread values that may be.
  [[nodiscard]] bool has_unread_columns() const noexcept;
  /// What a user should be told about how the stream is read. More may follow with each batch.
  [[nodiscard]] const std::vector<message>& notices() const noexcept;

 private:
  class state;
  detail::process_bound<state> state_;
};

/// The position from which a stream must be fed again to resume from this checkpoint, that record
/// included. Nothing if the file is absent or empty, or holds no position.
std::optional<std::string> saved_position(const std::filesystem::path& checkpoint);

}  // namespace vespid
