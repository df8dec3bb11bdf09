// Reads batches on a thread of its own, a bounded way ahead of the one that applies them. A source
// that calls its caller's functions is read on the caller's thread instead, when a batch is wanted.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include <vespid/streams/detail/batch_reader.hpp>

namespace vespid::detail {

class read_ahead {
 public:
  /// The reader has been started, and from here on is this one's alone.
  explicit read_ahead(batch_reader& reader);
  read_ahead(const read_ahead&) = delete;
  read_ahead& operator=(const read_ahead&) = delete;
  ~read_ahead();

  /// Says whether the next batch, the end or a failure has come, within the usual patience.
  bool wait();
  /// After a wait that succeeded: the next batch, or null at the end. Throws what the reader threw.
  [[nodiscard]] ready_batch* front();
  ready_batch pop();
  /// Those that the reader has come upon since the last call.
  std::vector<message> take_notices();

 private:
  void read_one();
  void read_all();
  [[nodiscard]] bool has_room() const;

  batch_reader& reader_;

  std::mutex lock_;
  std::condition_variable changed_;
  std::deque<ready_batch> ready_;
  std::size_t ready_updates_ = 0;
  std::vector<message> notices_;
  bool ended_ = false;
  bool abandoned_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace vespid::detail
