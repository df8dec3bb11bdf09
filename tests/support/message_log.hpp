// A temporal edge list to replay.
#pragma once

#include <fmt/core.h>

#include <random>
#include <string>

namespace vespid::test {

/// Rows of two names, a weight and a time, under a header. People keep joining, pairs repeat, some
/// rows are late, and there are long silences.
inline std::string message_log(int rows, unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  std::string text = "from,to,weight,time\n";
  for (int row = 0, time = 100; row < rows; ++row) {
    time += below(40) == 0 ? 60 : below(3);
    const int people = 5 + (row / 12);
    const int from = below(people);
    const int to = (from + below(6)) % people;
    const int weight = 1 + below(3);
    text += fmt::format("p{},p{},{},{}\n", from, to, weight, time - (below(10) == 0 ? 35 : 0));
  }
  return text;
}

}  // namespace vespid::test
