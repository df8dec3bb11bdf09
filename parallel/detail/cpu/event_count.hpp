// How the CPU back end's threads wait for each other.
//
// Waking a thread takes longer than many a loop does, so a thread spins for a while before it
// sleeps. Spinning pays only on a core that nothing else wants. While cores are contended, a thread
// therefore goes to sleep almost at once.
#pragma once

#include <atomic>
#include <cstdint>

namespace vespid::detail {

/// A counter that threads can wait on. It may wrap.
class event_count {
 public:
  [[nodiscard]] std::uint32_t value() const noexcept { return value_; }
  void advance() noexcept;
  /// Returns once value() is not `seen`.
  void wait_past(std::uint32_t seen) noexcept;

 private:
  std::atomic<std::uint32_t> value_ = 0;
  std::atomic<std::uint32_t> sleepers_ = 0;
};

/// Says whether the calling thread is one of a team that has more threads than cores. Such a thread
/// never spins.
void set_oversubscribed(bool oversubscribed) noexcept;

}  // namespace vespid::detail
