// Cuts a stream's records into batches, by count or by time, and adds a window's erasures.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/streams/label_lookup.hpp>
#include <vespid/datasets/detail/streams/latest_times.hpp>
#include <vespid/datasets/detail/streams/record_stream.hpp>
#include <vespid/datasets/detail/streams/stream_place.hpp>
#include <vespid/datasets/update_reader.hpp>

namespace vespid::detail {

/// Every call must be given the same labels, or a copy of them.
class batch_cutter {
 public:
  batch_cutter(const std::filesystem::path& file, const read_options& options,
               const batching_options& batches);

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
  /// Whether a record that was taken may have been only the start of its line.
  [[nodiscard]] bool took_cut_off_line() const { return took_cut_off_line_; }
  [[nodiscard]] const record_stream& records() const { return records_; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] bool weighted() const;
  [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

 private:
  // One whose ids are being looked up.
  struct taken_record {
    update_kind kind;
    double weight;
    double time;
  };

  void require_times();
  void read_count(update_batch& batch, vertex_labels& labels);
  void read_step(update_batch& batch, vertex_labels& labels);
  void take(const record& next, update_batch& batch, vertex_labels& labels);
  void add_taken(update_batch& batch, vertex_labels& labels);
  void pass(const record& next);

  [[nodiscard]] double step_of(double time, double later = 0) const;
  [[nodiscard]] bool has_expired(double time) const;

  batching_options batches_;
  record_stream records_;
  bool directed_;
  bool drop_loops_;
  vertex_id declared_;  // Until they have been added.
  std::vector<std::string> notices_;

  label_lookup ids_;
  std::vector<taken_record> taken_;
  latest_times window_;  // Stays empty without a window.
  stream_place place_;
  bool keeps_digests_ = false;
  bool took_cut_off_line_ = false;
};

}  // namespace vespid::detail
