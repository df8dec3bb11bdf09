// Measures of how far other threads and processes keep the CPU back end from its cores.
#pragma once

#include <algorithm>
#include <chrono>

namespace vespid::detail {

using spin_clock = std::chrono::steady_clock;

/// Whether any of the threads that call this has lately had to wait for its core.
bool cores_are_contended(spin_clock::time_point now) noexcept;

/// Takes time that the calling thread has spun out of its working_time().
void note_spinning(spin_clock::duration spun) noexcept;
/// The calling thread's CPU time, less its spinning.
spin_clock::duration working_time() noexcept;

/// Decides whether a team whose threads meet at barriers is worth having on contended cores. Each
/// barrier then waits for a thread that has no core, and the team may achieve less than one thread.
class team_meter {
 public:
  [[nodiscard]] bool prefers_one_thread(spin_clock::time_point now) const {
    return now < alone_until_;
  }

  /// Counts a run that ended at `now`, took `elapsed`, and in which all threads together `worked`.
  void count_run(spin_clock::time_point now, spin_clock::duration elapsed,
                 spin_clock::duration worked) {
    elapsed_ += elapsed;
    worked_ += worked;
    if (elapsed_ < shortest_trial) return;
    // The margin is for the context switches, which count as work.
    if (worked_ < elapsed_ + (elapsed_ / 3)) {
      alone_until_ = now + std::min(elapsed_ * rest_per_trial, longest_rest);
    }
    elapsed_ = worked_ = {};
  }

 private:
  static constexpr spin_clock::duration shortest_trial = std::chrono::milliseconds(10);
  static constexpr int rest_per_trial = 30;
  static constexpr spin_clock::duration longest_rest = std::chrono::seconds(3);

  spin_clock::duration elapsed_{};
  spin_clock::duration worked_{};
  spin_clock::time_point alone_until_;
};

}  // namespace vespid::detail
