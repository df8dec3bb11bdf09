// What the program says: results on standard output, and all else on standard error.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/datasets/read_options.hpp>
#include <vespid/parallel/message.hpp>

namespace vespid::app {

struct fact;
using facts = std::vector<fact>;
using fact_list = std::vector<facts>;

/// A key of the JSON object, which is also a line of the summary.
struct fact {
  using value_type = std::variant<std::monostate, bool, std::uint64_t, std::int64_t, double,
                                  std::string, facts, fact_list>;

  std::string key;
  value_type value;

  template <std::convertible_to<value_type> Value>
  fact(std::string_view name, Value given) : key(name), value(std::move(given)) {}
  fact(std::string_view name, std::uint32_t count) : key(name), value(std::uint64_t{count}) {}
};

/// A whole time keeps all its digits.
fact::value_type time_value(exact_time time);

inline void append(facts& all, const facts& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// Each of these has flushed its output when it returns, and throws error if that fails.
void print_json(const facts& all);
void print_summary(const facts& all, std::FILE* to = stdout);
/// One line of a table. Facts within facts are columns too, as are those of a list's first item.
void print_row(const facts& all, bool with_heading);
void flush_results();

void print_notices(std::span<const message> notices);
void print_notice(const message& notice);

/// Shows on a terminal how far a long read has got, and wipes that when its last copy is gone.
progress_callback show_progress();

/// The times of a command's phases, in milliseconds.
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

}  // namespace vespid::app
