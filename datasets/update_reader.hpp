// Reads an update stream, or the rows of an edge list, a batch at a time.
//
//   update_reader updates("updates.txt");
//   for (update_batch batch; updates.read(batch, data.labels);) batch.apply_to(g);
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vespid/datasets/edge_column.hpp>
#include <vespid/datasets/labels.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid {
namespace detail {
class batch_cutter;
}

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

  /// Also adds the vertices that no insertion brings. A graph without weights ignores the batch's.
  changes apply_to(graph& g, stream work = {}) const;
};

/// A step or a window needs a time column, and takes a file in order of time, as do rows that have
/// both times and signs. A pipe cannot be sorted: there a late record joins the current batch.
struct batching_options {
  std::size_t size = 10'000;  ///< Records in a batch, unless there is a step.
  /// Batch k + 1 holds the times in [t0 + k * step, t0 + (k + 1) * step), t0 being the earliest.
  std::optional<time_length> step;
  /// A batch also erases the edges whose latest time is before its end minus this. Without a step,
  /// its end is the latest time so far. Rows that old also leave their edge's sum.
  std::optional<time_length> window;
};

/// Unless it must sort a file, it holds one piece at a time, and it waits on a pipe only for the
/// lines that it needs. It throws as read_graph does; the batches before a bad line stand.
class update_reader {
 public:
  /// The file "-" is standard input.
  explicit update_reader(const std::filesystem::path& file, const read_options& options = {},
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
  std::unique_ptr<detail::batch_cutter> cutter_;
};

}  // namespace vespid
