// Reads batches on a thread of its own, a bounded way ahead of the one that applies them.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include <vespid/datasets/detail/streams/batch_cutter.hpp>

namespace vespid::detail {

/// A batch, with all that the reader knew at its end. The reader itself has moved on by then.
struct ready_batch {
  update_batch batch;
  text_list new_labels;
  stream_place place;
  exact_time latest_time = 0;
  std::size_t restated = 0;
  bool has_cut_off_line = false;
  std::optional<double> share_read;
};

class read_ahead {
 public:
  /// Opens the stream on the calling thread. Progress is reported until start().
  read_ahead(const std::filesystem::path& file, read_options options,
             const batching_options& batches, std::optional<record_order> saved_order);
  read_ahead(const read_ahead&) = delete;
  read_ahead& operator=(const read_ahead&) = delete;
  ~read_ahead();

  /// Only until start().
  [[nodiscard]] batch_cutter& cutter() { return cutter_; }
  /// The thread gets labels of its own, so that the caller's need no lock.
  void start(vertex_labels labels);

  /// Says whether the next batch, the end or a failure is there.
  bool wait_for(std::chrono::milliseconds most);
  /// After a wait that succeeded: the next batch, or null at the end. Throws what the reader threw.
  [[nodiscard]] const ready_batch* front();
  ready_batch pop();
  /// Those that the reader has come upon since start(), or since the last call.
  std::vector<message> take_notices();

 private:
  read_options watched(read_options options);
  void read_all(vertex_labels& labels);
  [[nodiscard]] bool has_room() const;

  std::atomic<bool> abandoned_ = false;
  progress_callback progress_;
  batch_cutter cutter_;

  std::mutex lock_;
  std::condition_variable changed_;
  std::deque<ready_batch> ready_;
  std::size_t ready_updates_ = 0;
  std::vector<message> notices_;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::thread reader_;
};

}  // namespace vespid::detail
