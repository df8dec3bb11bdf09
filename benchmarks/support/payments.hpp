// pay21 as events, with its accounts as positions on the device.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/graph/events/event_graph.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::bench {

inline constexpr std::size_t all_payments = 10'000'000;
inline constexpr std::int64_t day_seconds = 86'400;

inline detail::workloads::payment payment_at(std::size_t i) {
  return detail::workloads::pay(1, i, 21);
}

struct timed_payments {
  timed_payments(std::size_t first, std::size_t count, device where) {
    const auto field = [&]<class T>(device_array<T>& array, auto member) {
      std::vector<T> values(count);
      detail::parallel_for(count, 4096, [&](std::size_t i) {
        values[i] = static_cast<T>(payment_at(first + i).*member);
      });
      array = {where, values};
    };
    using payment = detail::workloads::payment;
    field(payers, &payment::src);
    field(payees, &payment::dst);
    field(cents, &payment::cents);
    field(seconds, &payment::seconds);
  }

  void append_to(event_graph& g) const { g.append({payers, payees, cents}, seconds); }

  device_array<vertex_id> payers;
  device_array<vertex_id> payees;
  device_array<double> cents;
  device_array<std::int64_t> seconds;
};

/// The first `count` payments, appended a million at a time.
inline event_graph payment_events(std::size_t count, std::optional<time_length> window,
                                  device where) {
  event_graph g({.window = window, .graph = {.directed = true, .device = where}});
  for (std::size_t first = 0; first < count; first += 1'000'000) {
    timed_payments(first, std::min<std::size_t>(1'000'000, count - first), where).append_to(g);
  }
  return g;
}

}  // namespace vespid::bench
