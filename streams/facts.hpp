// Named values, such as those of a replay's line. The program prints them, and Python makes a dict.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/datasets/labels.hpp>
#include <vespid/graph/time.hpp>

namespace vespid {

struct fact;
using facts = std::vector<fact>;
using fact_list = std::vector<facts>;

struct fact {
  using value_type = std::variant<std::monostate, bool, std::uint64_t, std::int64_t, double,
                                  std::string, facts, fact_list>;

  std::string key;
  value_type value;

  template <std::convertible_to<value_type> Value>
  fact(std::string_view name, Value given) : key(name), value(std::move(given)) {}
  fact(std::string_view name, std::uint32_t count) : key(name), value(std::uint64_t{count}) {}
};

inline void append(facts& all, const facts& more) {
  all.insert(all.end(), more.begin(), more.end());
}

/// Throws invalid_input if no fact has this key.
const fact::value_type& value_of(const facts& all, std::string_view key);

/// A whole time keeps all its digits.
fact::value_type time_value(exact_time time);
/// A label as a number if the labels take it for one and it fits 64 bits, else as text.
fact::value_type label_value(const std::string& label, const vertex_labels& labels);

/// The times of some phases, in milliseconds.
class stopwatch {
 public:
  /// Ends a phase, which began when the last one ended.
  void lap(std::string_view phase) {
    const auto now = std::chrono::steady_clock::now();
    add(phase, now - start_);
    start_ = now;
  }
  /// A phase that was timed elsewhere.
  void add(std::string_view phase, std::chrono::duration<double> took) {
    const auto whole = std::chrono::duration_cast<std::chrono::microseconds>(took);
    laps_.emplace_back(phase, static_cast<double>(whole.count()) / 1000);
  }
  /// What has happened since the last lap is not counted.
  void restart() { start_ = std::chrono::steady_clock::now(); }
  [[nodiscard]] fact times() const { return {"ms", laps_}; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  facts laps_;
};

}  // namespace vespid
