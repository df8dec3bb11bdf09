// events/: pay21 as an event graph, with its accounts as positions on the device. The cases named
// cpu/events/ are the same on the CPU.
#include <algorithm>
#include <chrono>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/components.hpp>
#include <vespid/algorithms/temporal/paths.hpp>
#include <vespid/algorithms/temporal/recent_events.hpp>
#include <vespid/algorithms/temporal/sample_events.hpp>

#include "cases.hpp"
#include "payments.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

void expect_answers(outcome& result, const event_graph& g) {
  const auto known = [&](std::uint64_t whole, std::uint64_t last_week) {
    return g.window() ? last_week : whole;
  };
  const std::vector<double> cents =
      std::get<device_array<double>>(g.graph().to_coo().weights).to_host();
  result.expect_equal("events", g.num_events(), known(all_payments, 2'335'138));
  result.expect_equal("pairs", g.graph().num_edges(), known(6'577'568, 1'895'476));
  result.expect_equal("accounts", g.graph().num_vertices(), known(2'049'572, 1'456'528));
  result.expect_equal("cents", static_cast<std::uint64_t>(std::reduce(cents.begin(), cents.end())),
                      known(500'077'505'235, 116'761'128'261));
  result.expect_equal("components", connected_components(g).count, known(997, 72'936));
  result.expect_equal("events of one pair",
                      std::ranges::max(g.graph().column<std::uint32_t>("count").to_host()),
                      known(13'782, 3255));
}

void time_append(outcome& result, device where, std::size_t size) {
  const std::size_t first = all_payments - rounds * size;
  event_graph g = payment_events(first, std::chrono::days(7), where);
  result.figure = median_of_rounds([&](int round) {
    const timed_payments rows(first + round * size, size, where);
    return host_ms([&] { rows.append_to(g); });
  });
  expect_answers(result, g);
}

void measure_memory(outcome& result, device where) {
  event_graph g = payment_events(all_payments, std::chrono::days(7), where);
  const auto each = [&](std::size_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(g.num_events());
  };
  result.figure = each(g.memory().held);
  result.note = "bytes a live event; without gaps " + decimal(each(g.memory().used), 1);
  const double compacting = host_ms([&] { g.compact(); });
  result.note += "; after compact(), which takes " + decimal(compacting, 1) + " ms, " +
                 decimal(each(g.memory().held), 1);
  expect_answers(result, g);
}

void time_between(outcome& result, const event_graph& g) {
  const std::int64_t from = payment_at(0).seconds + 10 * day_seconds;
  const graph day =
      time_call(result.figure, [&] { return g.between({.from = from, .to = from + day_seconds}); });
  std::vector<std::uint64_t> pairs;
  for (std::size_t i = 0; i < all_payments; ++i) {
    const auto paid = payment_at(i);
    if (paid.seconds >= from && paid.seconds < from + day_seconds)
      pairs.push_back(std::uint64_t{paid.src} << 32 | paid.dst);
  }
  std::ranges::sort(pairs);
  result.expect_equal("pairs", day.num_edges(), pairs.size() - std::ranges::unique(pairs).size());
  expect_answers(result, g);
}

/// How many events the last `count` payments' payers have, up to 10 each, before those payments.
std::uint64_t earlier_events(std::size_t count) {
  std::vector<std::vector<std::int64_t>> times(std::size_t{1} << 21);
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < all_payments; ++i) {
    const auto paid = payment_at(i);
    std::vector<std::int64_t>& own = times[paid.src];
    if (i >= all_payments - count)
      total += std::ranges::lower_bound(own, paid.seconds) - own.begin();
    if (own.size() < 10) own.push_back(paid.seconds);
  }
  return total;
}

void time_recent(outcome& result, const event_graph& g) {
  const timed_payments last(all_payments - 100'000, 100'000, g.graph().device());
  const std::vector<event_id> found =
      time_call(result.figure, [&] {
        return recent_events(g, last.payers, {.before = last.seconds});
      }).events.to_host();
  result.expect_equal("events", found.size() - std::ranges::count(found, no_event),
                      earlier_events(100'000));
}

void time_sample(outcome& result, const event_graph& g) {
  const timed_payments last(all_payments - 1800, 1800, g.graph().device());
  const neighbor_sample sample = time_call(result.figure, [&] {
    return sample_neighbors(
        g, last.payers,
        {.fanouts = {10, 10}, .choice = neighbor_choice::latest, .before = last.seconds});
  });
  result.expect_equal("events of the first hop", sample.hops[0].events.size(),
                      earlier_events(1800));
}

void time_arrival(outcome& result, const event_graph& g) {
  std::vector<std::uint32_t> sent(g.graph().id_bound());
  for (std::size_t i = 0; i < all_payments; ++i) ++sent[payment_at(i).src];
  const auto busiest = static_cast<vertex_id>(std::ranges::max_element(sent) - sent.begin());
  const temporal_paths found =
      time_call(result.figure, [&] { return earliest_arrival(g, busiest); });
  std::vector<std::int64_t> arrival(sent.size(), no_date);
  arrival[busiest] = payment_at(0).seconds;
  for (std::size_t i = 0; i < all_payments; ++i) {
    const auto [payer, payee, seconds, cents] = payment_at(i);
    const bool can_pay =
        payer == busiest || (arrival[payer] != no_date && arrival[payer] < seconds);
    if (can_pay && arrival[payee] == no_date) arrival[payee] = seconds;
  }
  result.expect(found.time.to_host<std::int64_t>() == arrival,
                "the times are not those of a serial scan");
  result.note = std::to_string(found.reached) + " reached";
}

void add_all() {
  for (const bool on_gpu : {true, false}) {
    const auto add = [on_gpu](const std::string& name, auto measure) {
      add_case((on_gpu ? "events/" : "cpu/events/") + name,
               [=](outcome& result) { measure(result, on_gpu ? device::cuda() : device::cpu()); });
    };
    const auto on_all = [](auto measure) {
      return [=](outcome& result, device where) {
        measure(result, payment_events(all_payments, {}, where));
      };
    };
    add("append/1e3", [](outcome& result, device where) { time_append(result, where, 1000); });
    add("append/1e6", [](outcome& result, device where) { time_append(result, where, 1'000'000); });
    add("memory", measure_memory);
    add("between", on_all(time_between));
    add("recent", on_all(time_recent));
    add("sample", on_all(time_sample));
    add("arrival", on_all(time_arrival));
  }
}

const family event_graphs(add_all);

}  // namespace
}  // namespace vespid::bench
