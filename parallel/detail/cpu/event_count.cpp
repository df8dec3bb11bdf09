#include <vespid/parallel/detail/cpu/event_count.hpp>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include <vespid/parallel/detail/cpu/contention.hpp>

namespace vespid::detail {
namespace {

using namespace std::chrono_literals;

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
  const auto longest = cores_are_contended(began) ? spin_on_contended_core : spin_on_free_core;
  bool has_changed = false;
  spin_clock::duration spun{};
  while (!has_changed && spun < longest) {
    has_changed = changes_soon(word, seen);
    spun = spin_clock::now() - began;
  }
  note_spinning(std::min(spun, longest));
  return has_changed;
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
