// Percentiles of any number of times, in bounded memory.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>

namespace vespid::app {

/// Times are rounded to microseconds and to three digits, so there are at most 900 to a decade.
class time_histogram {
 public:
  void add(std::chrono::duration<double, std::micro> time) {
    double unit = 1;
    while (time.count() >= 1000 * unit) unit *= 10;
    ++counts_[std::round(time.count() / unit) * unit];
    ++size_;
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// The least time that so many in a hundred do not exceed.
  [[nodiscard]] double percentile_ms(std::uint64_t percent) const {
    std::uint64_t seen = 0;
    for (const auto& [microseconds, count] : counts_) {
      seen += count;
      if (100 * seen >= percent * size_) return microseconds / 1000;
    }
    return 0;
  }

 private:
  std::map<double, std::uint64_t> counts_;
  std::uint64_t size_ = 0;
};

}  // namespace vespid::app
