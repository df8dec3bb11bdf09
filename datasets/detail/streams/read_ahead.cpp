#include <vespid/datasets/detail/streams/read_ahead.hpp>

#include <utility>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {

read_ahead::read_ahead(const std::filesystem::path& file, read_options options,
                       const batching_options& batches, std::optional<record_order> saved_order)
    : progress_(std::exchange(options.progress, nullptr)),
      cutter_(file, watched(std::move(options)), batches, saved_order) {}

// Progress is reported even while a pipe is silent, so it is the way out of a read that waits.
read_options read_ahead::watched(read_options options) {
  options.progress = [this](std::uint64_t done, std::optional<std::uint64_t> total) {
    if (abandoned_) throw error("the replay was abandoned");
    if (progress_) progress_(done, total);
  };
  return options;
}

read_ahead::~read_ahead() {
  if (!reader_.joinable()) return;
  {
    const std::scoped_lock held(lock_);
    abandoned_ = true;
  }
  changed_.notify_all();
  reader_.join();
}

void read_ahead::start(vertex_labels labels) {
  progress_ = nullptr;
  reader_ = std::thread([this, labels = std::move(labels)]() mutable {
    std::exception_ptr failure;
    try {
      read_all(labels);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock held(lock_);
    failure_ = std::move(failure);
    ended_ = true;
    changed_.notify_all();
  });
}

void read_ahead::read_all(vertex_labels& labels) {
  for (std::size_t told = cutter_.notices().size(); !abandoned_;) {
    ready_batch next;
    const vertex_id known = labels.size();
    const bool has_more = cutter_.read(next.batch, labels);
    for (; told < cutter_.notices().size(); ++told) {
      const std::scoped_lock held(lock_);
      notices_.push_back(cutter_.notices()[told]);
    }
    if (!has_more) return;
    for (vertex_id v = known; v < labels.size(); ++v) next.new_labels.push_back(labels[v]);
    next.place = cutter_.place();
    next.latest_time = cutter_.latest_time();
    next.restated = cutter_.restated();
    next.has_cut_off_line = cutter_.took_cut_off_line();
    next.share_read = cutter_.records().share_read();

    std::unique_lock held(lock_);
    ready_updates_ += next.batch.kinds.size();
    ready_.push_back(std::move(next));
    changed_.notify_all();
    changed_.wait(held, [this] { return abandoned_ || has_room(); });
  }
}

// One batch is being applied, and one should be ready. Small ones may queue up further, so that an
// uneven pace on either side does not hold up the other.
bool read_ahead::has_room() const {
  constexpr std::size_t most_batches = 64;
  constexpr std::size_t most_updates = std::size_t{1} << 18;
  return ready_.size() < 2 || (ready_.size() < most_batches && ready_updates_ < most_updates);
}

bool read_ahead::wait_for(std::chrono::milliseconds most) {
  std::unique_lock held(lock_);
  return changed_.wait_for(held, most, [this] { return ended_ || !ready_.empty(); });
}

// A deque's items stay where they are while others are added.
const ready_batch* read_ahead::front() {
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
