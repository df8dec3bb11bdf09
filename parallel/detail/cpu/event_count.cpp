#include <vespid/parallel/detail/cpu/event_count.hpp>

#include <linux/futex.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <limits>
#include <utility>

namespace vespid::detail {
namespace {

using namespace std::chrono_literals;
using spin_clock = std::chrono::steady_clock;

/// Tells from a thread's involuntary context switches whether other threads want its core.
class contention_gauge {
 public:
  bool is_contended(spin_clock::time_point now) {
    if (now - read_at_ >= between_readings) {
      rusage usage{};
      getrusage(RUSAGE_THREAD, &usage);
      const long preemptions = usage.ru_nivcsw - std::exchange(preemptions_, usage.ru_nivcsw);
      const spin_clock::duration passed = now - std::exchange(read_at_, now);
      // The kernel's own threads take an idle machine's cores now and then, but far more seldom.
      if (preemptions >= 2 && passed / preemptions < 20ms) contended_until_ = now + lasts_for;
    }
    return now < contended_until_;
  }

 private:
  static constexpr spin_clock::duration between_readings = 10ms;
  // A thread that sleeps often is seldom preempted, so one verdict must outlast many readings.
  static constexpr spin_clock::duration lasts_for = 200ms;

  spin_clock::time_point read_at_;
  spin_clock::time_point contended_until_;
  long preemptions_ = 0;
};

constinit thread_local contention_gauge core_gauge;
constinit thread_local bool is_oversubscribed = false;

constexpr spin_clock::duration spin_on_free_core = 2ms;
constexpr spin_clock::duration spin_on_contended_core = 10us;

void relax_core() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Returns whether `word` ceased to be `seen` during a microsecond or so of spinning.
bool changes_soon(const std::atomic<std::uint32_t>& word, std::uint32_t seen) {
  for (int i = 0; i < 32; ++i) {
    if (word != seen) return true;
    relax_core();
  }
  return false;
}

bool changes_while_spinning(const std::atomic<std::uint32_t>& word, std::uint32_t seen) {
  if (is_oversubscribed) return false;
  if (changes_soon(word, seen)) return true;
  const spin_clock::time_point began = spin_clock::now();
  const spin_clock::time_point bedtime =
      began + (core_gauge.is_contended(began) ? spin_on_contended_core : spin_on_free_core);
  while (!changes_soon(word, seen)) {
    if (spin_clock::now() >= bedtime) return false;
  }
  return true;
}

}  // namespace

// The operations are sequentially consistent: a sleeper is either counted, or sees the new value.
void event_count::advance() noexcept {
  ++value_;
  if (sleepers_ > 0)
    syscall(SYS_futex, &value_, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
}

void event_count::wait_past(std::uint32_t seen) noexcept {
  if (changes_while_spinning(value_, seen)) return;
  ++sleepers_;
  while (value_ == seen) syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, nullptr);
  --sleepers_;
}

void set_oversubscribed(bool oversubscribed) noexcept { is_oversubscribed = oversubscribed; }

}  // namespace vespid::detail
