// Two sets of counters take turns: a batch's last kernel clears the set that the next batch will
// use, which saves that batch a launch.
#pragma once

#include <cstddef>
#include <utility>

#include <vespid/graph/detail/batch/status.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

class counter_pair {
 public:
  /// Turns to the other set, and makes sure that it is all zeros.
  void begin_batch() {
    turn_ = 1 - turn_;
    if (!std::exchange(other_is_clear_, false)) fill_bytes(get(), 1, 0);
  }

  [[nodiscard]] batch_counters* get() { return sets_.data() + turn_; }
  [[nodiscard]] batch_counters* other() { return sets_.data() + (1 - turn_); }
  void note_other_cleared() { other_is_clear_ = true; }

 private:
  device_array<batch_counters> sets_ = make_array<batch_counters>(2);
  std::size_t turn_ = 0;
  bool other_is_clear_ = false;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
