#include <vespid/streams/detail/read_ahead.hpp>

#include <utility>

#include <vespid/parallel/device.hpp>

namespace vespid::detail {

read_ahead::read_ahead(batch_reader& reader) : reader_(reader) {
  if (!reader.detach_from_caller()) return;
  thread_ = std::thread([this, threads = cpu_threads()] {
    set_cpu_threads(threads);
    read_all();
  });
}

read_ahead::~read_ahead() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock held(lock_);
    abandoned_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

// The reader may have lost its place after a failure, so it is never asked again.
void read_ahead::read_one() {
  std::optional<ready_batch> next;
  std::vector<message> notices;
  std::exception_ptr failure;
  try {
    next = reader_.read(usual_patience);
    notices = reader_.take_notices();
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock held(lock_);
  notices_.insert(notices_.end(), notices.begin(), notices.end());
  ended_ = failure || reader_.has_ended();
  failure_ = std::move(failure);
  if (next) {
    ready_updates_ += next->batch.kinds.size();
    ready_.push_back(*std::move(next));
  }
  changed_.notify_all();
}

void read_ahead::read_all() {
  for (bool goes_on = true; goes_on;) {
    read_one();
    std::unique_lock held(lock_);
    changed_.wait(held, [this] { return ended_ || abandoned_ || has_room(); });
    goes_on = !ended_ && !abandoned_;
  }
}

// One batch is being applied, and one should be ready. Small ones may queue up further, so that an
// uneven speed on either side does not hold up the other.
bool read_ahead::has_room() const {
  constexpr std::size_t most_batches = 64;
  constexpr std::size_t most_updates = std::size_t{1} << 18;
  return ready_.size() < 2 || (ready_.size() < most_batches && ready_updates_ < most_updates);
}

bool read_ahead::wait() {
  const auto has_come = [this] { return ended_ || !ready_.empty(); };
  if (!thread_.joinable()) {
    if (!has_come()) read_one();
    return has_come();
  }
  std::unique_lock held(lock_);
  return changed_.wait_for(held, usual_patience, has_come);
}

// A deque's items stay where they are while others are added.
ready_batch* read_ahead::front() {
  const std::scoped_lock held(lock_);
  if (!ready_.empty()) return &ready_.front();
  if (failure_) std::rethrow_exception(failure_);
  return nullptr;
}

std::vector<message> read_ahead::take_notices() {
  const std::scoped_lock held(lock_);
  return std::exchange(notices_, {});
}

ready_batch read_ahead::pop() {
  const std::scoped_lock held(lock_);
  ready_batch first = std::move(ready_.front());
  ready_.pop_front();
  ready_updates_ -= first.batch.kinds.size();
  changed_.notify_all();
  return first;
}

}  // namespace vespid::detail
