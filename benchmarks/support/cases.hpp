// How a family of benchmarks declares its cases and times them:
//
//   void add_all() {
//     add_case("example/small", [](outcome& result) {
//       result.figure = median_of_rounds([&](int) { return host_ms([&] { work(); }); });
//       result.expect_equal("items", count_items(), 1000);
//     });
//   }
//   const family example(add_all);
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace vespid::bench {

struct outcome {
  double figure = 0;               ///< Milliseconds, unless the note names another unit.
  std::optional<double> baseline;  ///< The same for what one would use without Vespid.
  std::string note;
  std::string fault;  ///< The first check that failed.

  void expect(bool holds, std::string_view otherwise);
  void expect_equal(std::string_view what, std::uint64_t found, std::uint64_t expected);
};

/// A case needs a GPU unless its name begins with "cpu/" or "read/". targets.tsv has the figure
/// that it must reach on an H100, if there is one.
void add_case(const std::string& name, const std::function<void(outcome&)>& measure);

/// Has `add_cases` called when the program starts.
struct family {
  explicit family(void (*add_cases)()) noexcept;
};

/// For notes. nvcc cannot compile every version of fmt, so families do not include it.
std::string decimal(double value, int places = 3);

/// The first round only warms up.
inline constexpr int rounds = 6;

/// time_round(round) returns milliseconds.
template <class TimeRound>
double median_of_rounds(TimeRound time_round) {
  std::array<double, rounds> times{};
  for (int round = 0; round < rounds; ++round) times.at(round) = time_round(round);
  std::sort(times.begin() + 1, times.end());
  return times[rounds / 2];
}

template <class Call>
double host_ms(Call call) {
  using clock = std::chrono::steady_clock;
  const clock::time_point start = clock::now();
  call();
  return std::chrono::duration<double, std::milli>(clock::now() - start).count();
}

/// Sets `figure` to the median time of `call`, and returns its last answer. Each answer is dropped
/// outside the clock, before the next call.
template <class Call>
auto time_call(double& figure, Call call) {
  std::optional<decltype(call())> answer;
  figure = median_of_rounds([&](int /*round*/) {
    answer.reset();
    return host_ms([&] { answer.emplace(call()); });
  });
  return *std::move(answer);  // NOLINT(bugprone-unchecked-optional-access): every round sets it.
}

}  // namespace vespid::bench
