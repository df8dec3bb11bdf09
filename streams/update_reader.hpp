// Reads an update stream, or the rows of an edge list, a batch at a time.
//
//   update_reader updates("updates.txt");
//   for (update_batch batch; updates.read(batch, data.labels);) batch.apply_to(g);
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/datasets/edge_column.hpp>
#include <vespid/datasets/labels.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/streams/record_feed.hpp>

namespace vespid {
namespace detail {
class batch_reader;
class stream_window;
struct ready_batch;
}  // namespace detail

/// Each array has an entry for each update.
struct update_batch {
  std::vector<vertex_id> sources;
  std::vector<vertex_id> targets;
  std::vector<double> weights;  ///< 1 where the line gives none.
  std::vector<update_kind> kinds;
  vertex_id num_vertices = 0;  ///< How many the stream and its starting graph have named so far.
  std::uint64_t number = 0;    ///< From 1. Steps in which nothing happens are counted but not read.
  /// With a step: the time at which the next one begins. A date is seconds since 1970.
  std::optional<exact_time> end_of_step;
  on_duplicate duplicates = on_duplicate::replace;
  /// The kept ones. Their specs list only the categories that are new in this batch.
  std::vector<edge_column> columns;
  /// The records' times, in a replay with a window, and the earliest time that the window keeps.
  /// Dates count nanoseconds.
  std::vector<exact_time> times;
  std::optional<exact_time> window_start;

  /// Gives `g` the batch's new categories, and returns its columns.
  std::vector<column_span> spans_for(graph& g) const;
  /// Also adds the vertices that no insertion brings. A graph without weights ignores the batch's.
  changes apply_to(graph& g, stream work = {}) const;
};

/// A step or a window needs a time column, and takes a file in order of time, as do rows that have
/// both times and signs. A pipe cannot be sorted: there a late record joins the current batch.
struct batching_options {
  std::size_t size = 10'000;  ///< Records in a batch, unless there is a step.
  /// Batch k + 1 holds the times in [t0 + k * step, t0 + (k + 1) * step), t0 being the earliest, or
  /// as `origin` says.
  std::optional<time_length> step;
  /// After a batch, the edges are those of the records from its end minus this on. Without a step,
  /// its end is the latest time so far. An update_reader's batch then has one update for each edge
  /// that changes.
  std::optional<time_length> window;
  /// Closes a batch once its first record has waited this long, by the clock. The rest of a step
  /// then comes under the same number.
  std::optional<std::chrono::duration<double>> max_wait;
  /// The column that holds the caller's own position of each record, such as a queue's offset. The
  /// stream is then taken as it comes, and can be resumed from saved_position().
  std::string position;
  /// A date or a number at which a step begins, or "midnight", in UTC. Empty: the earliest time.
  std::string origin;
};

/// A file, where "-" is standard input, or a feed.
struct stream_source {
  template <std::convertible_to<std::filesystem::path> Name>
  stream_source(const Name& name) : file(name) {}
  stream_source(record_feed records) : feed(std::move(records)) {}

  std::filesystem::path file;
  record_feed feed;
};

/// Unless it must sort a file, it holds a bounded stretch of the stream, and it waits on a pipe
/// only for the lines that it needs. It throws as read_graph does; the batches before a bad line
/// stand.
class update_reader {
 public:
  explicit update_reader(const stream_source& stream, const read_options& options = {},
                         const batching_options& batches = {});
  update_reader(update_reader&&) noexcept;
  update_reader& operator=(update_reader&&) noexcept;
  ~update_reader();

  /// Refills `batch`, and says whether there was one. Ids are looked up in `labels`, the starting
  /// graph's and the same at every call, and new ones are added to it.
  bool read(update_batch& batch, vertex_labels& labels);

  /// As the options say, else as the file says.
  [[nodiscard]] bool directed() const noexcept;
  /// Whether the file can give weights.
  [[nodiscard]] bool weighted() const noexcept;
  /// The kept columns, which the graph must have.
  [[nodiscard]] const std::vector<column_spec>& columns() const noexcept;
  /// Whether the file has values that may be weights or times, and are not read.
  [[nodiscard]] bool has_unread_columns() const noexcept;
  /// How many records so far belonged to a step before the one that they joined.
  [[nodiscard]] std::uint64_t late_records() const noexcept;
  /// What a user should be told about how it is read. More may follow with each batch.
  [[nodiscard]] const std::vector<message>& notices() const noexcept;

 private:
  void start(vertex_labels& labels);
  std::optional<update_batch> next_batch(vertex_labels& labels);

  detail::process_bound<detail::batch_reader> reader_;
  batching_options batches_;
  device where_;
  std::unique_ptr<detail::ready_batch> next_;
  std::unique_ptr<detail::stream_window> window_;
  std::uint64_t last_batch_ = 0;
  bool has_started_ = false;
  std::exception_ptr failure_;
  std::vector<column_spec> columns_;
  std::uint64_t late_records_ = 0;
  std::vector<message> notices_;
};

}  // namespace vespid
