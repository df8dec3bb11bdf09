// The CPU back end's threads. Each thread that calls Vespid leads a team of workers, which start
// when they are first needed and end with that thread. Within a task, further work runs serially.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>

#include <vespid/parallel/detail/cpu/event_count.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid::detail {

/// A reference to a function that takes no arguments.
class task_ref {
 public:
  template <class Task>
  task_ref(const Task& task)  // NOLINT(*-explicit-*): a lambda is passed as it is.
      : task_(&task), call_([](const void* held) { (*static_cast<const Task*>(held))(); }) {}

  void operator()() const { call_(task_); }

 private:
  const void* task_;
  void (*call_)(const void*);
};

/// The calling thread's number in its team. The leader's is 0, and all are below its cpu_threads().
std::size_t thread_number() noexcept;

/// Runs `task` on the calling thread, and on up to `most_threads` - 1 workers. A worker that has
/// not begun when the caller's own run ends is left out, so that nobody waits for a thread that has
/// no core. If any runs throw, one of the exceptions is rethrown.
void share_work(std::size_t most_threads, task_ref task);

/// Starts the workers for a team of `wanted` threads, and returns the size that the team has, which
/// is less if the system refuses a thread, and 1 while other work makes a team slower than that.
std::size_t start_team(std::size_t wanted);

/// Runs `task` on exactly `threads` threads at once, as many as start_team has returned.
void run_on_team(std::size_t threads, task_ref task);

/// A barrier for the threads of one run_on_team. It is also where the run can be interrupted.
class team_barrier {
 public:
  explicit team_barrier(std::size_t threads) : threads_(threads) {}

  [[nodiscard]] std::size_t threads() const noexcept { return threads_; }

  void wait() noexcept;
  /// As wait(), but if check_interruption throws on the leader, every thread throws that exception
  /// from this very barrier.
  void wait_interruptibly();

 private:
  std::size_t threads_;
  std::exception_ptr interruption_;
  /// The number of the barrier that throws. A thread may still be leaving the one before.
  std::atomic<std::int64_t> interrupted_at_ = -1;
  alignas(64) std::atomic<std::size_t> arrived_ = 0;
  alignas(64) event_count passed_;
};

/// Runs body(begin, end) over [0, count) in stretches of `length`, which the threads take in turn.
/// Once a body has thrown, no further stretch begins.
template <class Body>
void share_stretches(std::size_t count, std::size_t length, const Body& body,
                     std::size_t most_threads = SIZE_MAX) {
  if (count == 0) return;
  if (count <= length) return void(body(std::size_t{0}, count));
  alignas(64) std::atomic<std::size_t> next = 0;
  share_work(std::min(((count - 1) / length) + 1, most_threads), [&next, &body, count, length] {
    try {
      for (std::size_t begin = 0;
           (begin = next.fetch_add(length, std::memory_order_relaxed)) < count;) {
        body(begin, std::min(begin + length, count));
      }
    } catch (...) {
      next.store(count, std::memory_order_relaxed);
      throw;
    }
  });
}

/// A length of stretch that is long enough to be worth a thread, and short enough that uneven work
/// still balances.
inline std::size_t stretch_length(std::size_t count, std::size_t shortest) {
  constexpr std::size_t stretches_per_thread = 64;
  return std::max(shortest, count / (stretches_per_thread * cpu_threads()));
}

/// Runs body(i) for each i below `count`. A thread takes at least `shortest` indices at a time.
template <class Body>
void parallel_for(std::size_t count, std::size_t shortest, const Body& body) {
  share_stretches(count, stretch_length(count, shortest), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace vespid::detail
