#include <vespid/parallel/detail/cpu/contention.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <tuple>
#include <utility>

namespace vespid::detail {
namespace {

constexpr spin_clock::duration between_readings = std::chrono::milliseconds(10);
// Threads that sleep often are seldom preempted, so one verdict must outlast many readings.
constexpr spin_clock::duration verdict_lasts = std::chrono::milliseconds(200);

// Zero if the kernel does not say. A stream would allocate, which gives each worker a malloc arena.
std::chrono::nanoseconds time_queued() {
  std::array<char, 64> text{};
  const int file = ::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::ignore = ::read(file, text.data(), text.size() - 1);
  ::close(file);
  const char* const second_field = std::strchr(text.data(), ' ');
  return std::chrono::nanoseconds(
      second_field == nullptr ? 0 : std::strtoll(second_field, nullptr, 10));
}

/// What the scheduler has done to one thread so far.
struct scheduler_reading {
  static scheduler_reading of_calling_thread(spin_clock::time_point now) {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return {now, usage.ru_nivcsw, time_queued()};
  }

  // The kernel's own threads preempt even on an idle machine, but only for moments.
  [[nodiscard]] bool shows_contention_since(const scheduler_reading& earlier) const {
    const spin_clock::duration passed = taken_at - earlier.taken_at;
    const long preempted = preemptions - earlier.preemptions;
    const bool kernel_reports_queueing = queued.count() > 0;
    return preempted >= 2 && (kernel_reports_queueing ? queued - earlier.queued > passed / 5
                                                      : passed / preempted < between_readings);
  }

  spin_clock::time_point taken_at;
  long preemptions = 0;
  spin_clock::duration queued{};  ///< The time in which it could have run, but had no core.
};

constinit thread_local scheduler_reading last_reading;
constinit thread_local spin_clock::duration time_spun{};
// A worker that spins may be what preempts its leader, so one thread's verdict holds for all.
std::atomic<spin_clock::time_point> contended_until;

}  // namespace

bool cores_are_contended(spin_clock::time_point now) noexcept {
  if (now - last_reading.taken_at >= between_readings) {
    const auto earlier = std::exchange(last_reading, scheduler_reading::of_calling_thread(now));
    if (last_reading.shows_contention_since(earlier)) contended_until = now + verdict_lasts;
  }
  return now < contended_until.load(std::memory_order_relaxed);
}

void note_spinning(spin_clock::duration spun) noexcept { time_spun += spun; }

spin_clock::duration working_time() noexcept {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec) - time_spun;
}

}  // namespace vespid::detail
