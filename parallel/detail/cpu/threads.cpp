#include <vespid/parallel/detail/cpu/threads.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include <vespid/parallel/detail/cpu/contention.hpp>
#include <vespid/parallel/detail/cpu/cores.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace detail {
namespace {

constexpr int most_cpu_threads = 4096;

constinit thread_local int chosen_threads = 0;  // Zero until it is first set or asked for.
constinit thread_local std::size_t number_in_team = 0;
// True on a worker, on a leader during a task, and after the thread's team has ended.
constinit thread_local bool works_alone = false;
// Whether a barrier has thrown in the present task, as it then does on all threads.
constinit thread_local bool leaves_with_team = false;

class thread_team {
 public:
  thread_team() = default;
  thread_team(const thread_team&) = delete;
  thread_team& operator=(const thread_team&) = delete;
  ~thread_team() {
    ending_ = true;
    for (worker& next : workers_) next.calls.advance();
    for (worker& next : workers_) next.thread.join();
  }

  std::size_t grow_to(std::size_t wanted) {
    while (workers_.size() + 1 < wanted && !was_refused_) {
      worker& added = workers_.emplace_back();
      try {
        added.thread =
            std::thread([this, &added, number = workers_.size()] { serve(added, number); });
      } catch (const std::exception&) {
        workers_.pop_back();
        was_refused_ = true;
      }
    }
    return std::min(wanted, workers_.size() + 1);
  }

  /// Whether a run in which all `threads` must take part would be quicker on the leader alone. A
  /// caller that asks for more threads than cores wants them for their own sake, as tests do.
  [[nodiscard]] bool prefers_one_thread(std::size_t threads) const {
    return threads <= cores_ && meter_.prefers_one_thread(spin_clock::now());
  }

  /// Reading a thread's CPU time takes a system call, so a run is measured only under contention.
  void run_together(std::size_t threads, task_ref task) {
    const spin_clock::time_point began = spin_clock::now();
    if (!cores_are_contended(began)) return run(threads, task, true);
    std::atomic<spin_clock::rep> worked = 0;
    const auto measured_task = [&] {
      const spin_clock::duration before = working_time();
      task();
      worked += (working_time() - before).count();
    };
    run(threads, measured_task, true);
    const spin_clock::time_point now = spin_clock::now();
    meter_.count_run(now, now - began, spin_clock::duration(worked.load()));
  }

  void share(std::size_t threads, task_ref task) {
    // The leader may never wait, so this is its one chance to notice that it lacks a core.
    cores_are_contended(spin_clock::now());
    run(threads, task, false);
  }

 private:
  void run(std::size_t threads, task_ref task, bool needs_all) {
    task_ = &task;
    oversubscribed_ = threads > cores_;
    std::uint32_t all_finished = finished_.value();
    for (std::size_t i = 0; i + 1 < threads; ++i) {
      workers_[i].has_offer.store(true, std::memory_order_release);
      workers_[i].calls.advance();
    }
    works_alone = true;
    run_task();
    works_alone = false;
    for (std::size_t i = 0; i + 1 < threads; ++i) {
      if (needs_all || !workers_[i].take_offer()) ++all_finished;
    }
    for (std::uint32_t seen = 0; (seen = finished_.value()) != all_finished;) {
      finished_.wait_past(seen);
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  struct alignas(64) worker {
    /// Either the worker takes an offer, or the leader takes it back.
    bool take_offer() { return has_offer && has_offer.exchange(false); }

    std::atomic<bool> has_offer = false;
    event_count calls;
    std::thread thread;
  };

  void serve(worker& self, std::size_t number) {
    number_in_team = number;
    works_alone = true;
    set_oversubscribed(number >= cores_);
    for (std::uint32_t seen = self.calls.value(); !ending_; seen = self.calls.value()) {
      if (self.take_offer()) {
        run_task();
        finished_.advance();
      }
      self.calls.wait_past(seen);
    }
  }

  void run_task() noexcept {
    set_oversubscribed(oversubscribed_);
    try {
      (*task_)();
    } catch (...) {
      const std::scoped_lock lock(failing_);
      failure_ = std::current_exception();
    }
  }

  const std::size_t cores_ = usable_cores();
  std::deque<worker> workers_;
  bool was_refused_ = false;
  std::atomic<bool> ending_ = false;
  team_meter meter_;

  const task_ref* task_ = nullptr;
  bool oversubscribed_ = false;
  std::mutex failing_;
  std::exception_ptr failure_;
  alignas(64) event_count finished_;
};

thread_team& own_team() {
  struct owner {
    // Objects with static lifetime may still run loops after the main thread's team has ended.
    ~owner() { works_alone = true; }
    process_bound<thread_team> team;
  };
  thread_local owner own;
  if (!own.team || own.team.get_deleter().was_forked()) {
    own.team = process_bound<thread_team>(new thread_team);
  }
  return *own.team;
}

std::size_t threads_available(std::size_t wanted) {
  wanted = works_alone ? 1 : std::min<std::size_t>(wanted, cpu_threads());
  return wanted <= 1 ? 1 : own_team().grow_to(wanted);
}

// OMP_NUM_THREADS is how schedulers and users limit numerical libraries. It may be a list.
int default_threads() {
  const char* const text = std::getenv("OMP_NUM_THREADS");
  const long asked = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return static_cast<int>(std::min<long>(asked > 0 ? asked : usable_cores(), most_cpu_threads));
}

}  // namespace

std::size_t thread_number() noexcept { return number_in_team; }

std::size_t start_team(std::size_t wanted) {
  const std::size_t threads = threads_available(wanted);
  return threads == 1 || own_team().prefers_one_thread(threads) ? 1 : threads;
}

void share_work(std::size_t most_threads, task_ref task) {
  const std::size_t threads = threads_available(most_threads);
  threads == 1 ? task() : own_team().share(threads, task);
}

void run_on_team(std::size_t threads, task_ref task) {
  if (threads == 1) return task();
  own_team().run_together(threads, [task] {
    leaves_with_team = false;
    try {
      task();
    } catch (...) {
      // The other threads would wait for this one at the next barrier for ever.
      if (!leaves_with_team) std::terminate();
      throw;
    }
  });
}

void team_barrier::wait() noexcept {
  if (threads_ == 1) return;
  const std::uint32_t number = passed_.value();
  if (++arrived_ < threads_) return passed_.wait_past(number);
  arrived_.store(0, std::memory_order_relaxed);
  passed_.advance();
}

void team_barrier::wait_interruptibly() {
  const std::uint32_t number = passed_.value();
  try {
    check_interruption();  // A worker has no watch.
  } catch (...) {
    interruption_ = std::current_exception();
    interrupted_at_ = number;
  }
  wait();
  if (interrupted_at_ != number) return;
  leaves_with_team = true;
  std::rethrow_exception(interruption_);
}

}  // namespace detail

int cpu_threads() {
  if (detail::chosen_threads == 0) detail::chosen_threads = detail::default_threads();
  return detail::chosen_threads;
}

void set_cpu_threads(int count) {
  if (count < 1 || count > detail::most_cpu_threads) {
    throw invalid_input(fmt::format("the number of threads must be from 1 to {}, not {}",
                                    detail::most_cpu_threads, count));
  }
  detail::chosen_threads = count;
}

}  // namespace vespid
