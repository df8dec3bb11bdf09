// features/ and motifs/, on pay21. The cases named cpu/ are the same on the CPU.
#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/algorithms/temporal/motifs.hpp>

#include "cases.hpp"
#include "payments.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

using detail::workloads::payment;

/// Some columns of the last payment's row, by a scan of the day's payments before it.
std::map<std::string, double> row_by_scanning(std::span<const payment> payments) {
  const payment own = payments.back();
  const auto first =
      std::ranges::lower_bound(payments, own.seconds - day_seconds, {}, &payment::seconds);
  const std::span<const payment> day(first, payments.end() - 1);
  std::map<std::string, double> row{
      {"source_out_sum", 0}, {"target_in_max", 0}, {"pair_count", 0}, {"relays", 0}, {"cycle", 0}};
  std::set<vertex_id> paid;
  std::set<vertex_id> paying;
  for (const payment& next : day) {
    const auto cents = static_cast<double>(next.cents);
    if (next.src == own.src) paid.insert(next.dst), row["source_out_sum"] += cents;
    if (next.dst == own.dst)
      paying.insert(next.src), row["target_in_max"] = std::max(row["target_in_max"], cents);
    if (next.src == own.src && next.dst == own.dst) ++row["pair_count"];
  }
  row["source_out_partners"] = static_cast<double>(paid.size());
  row["target_in_partners"] = static_cast<double>(paying.size());
  for (const vertex_id x : paid)
    row["relays"] += x != own.src && x != own.dst && paying.contains(x) ? 1 : 0;

  std::map<vertex_id, std::int64_t> arrivals{{own.dst, 0}};
  for (int length = 2; length <= 4 && own.src != own.dst && row["cycle"] == 0; ++length) {
    const auto before = arrivals;
    arrivals.clear();
    for (const payment& next : day) {
      const auto at = before.find(next.src);
      if (at != before.end() && at->second < next.seconds && next.seconds < own.seconds)
        arrivals.emplace(next.dst, next.seconds);
    }
    if (arrivals.contains(own.src)) row["cycle"] = length;
  }
  return row;
}

/// Checks one column of all rows, and several of some rows: evenly spread ones, and those that have
/// the greatest values.
void expect_features(outcome& result, const feature_table& found) {
  const std::size_t first = found.first_event - 400'000;
  std::vector<payment> payments(400'000 + found.rows());
  for (std::size_t i = 0; i < payments.size(); ++i) payments[i] = payment_at(first + i);
  const std::vector<double> values = found.values.to_host();
  const auto value_at = [&](std::size_t row, std::size_t column) {
    return values[row * found.columns.size() + column];
  };

  std::vector<std::uint32_t> sent(std::size_t{1} << 21);
  bool counts_agree = true;
  for (std::size_t i = 0, oldest = 0; i < payments.size(); ++sent[payments[i++].src]) {
    while (payments[oldest].seconds < payments[i].seconds - day_seconds)
      --sent[payments[oldest++].src];
    if (i >= 400'000)
      counts_agree = counts_agree && value_at(i - 400'000, 0) == sent[payments[i].src];
  }
  result.expect(counts_agree, "source_out_count is not that of a serial scan");

  std::set<std::size_t> rows;
  for (std::size_t column = 0; column < found.columns.size(); ++column) {
    std::size_t greatest = 0;
    for (std::size_t row = 0; row < found.rows(); ++row) {
      if (value_at(row, column) > value_at(greatest, column)) greatest = row;
    }
    rows.insert({greatest, column * found.rows() / found.columns.size()});
  }
  for (const std::size_t row : rows) {
    for (const auto& [name, expected] :
         row_by_scanning(std::span(payments).first(400'000 + row + 1))) {
      const auto column = std::ranges::find(found.columns, name + "_1d", &feature_column::name);
      result.expect(column == found.columns.end() ||
                        value_at(row, column - found.columns.begin()) == expected,
                    name + " is not that of a serial scan");
    }
  }
}

void time_features(outcome& result, device where, std::size_t size, bool searches) {
  event_graph g = payment_events(all_payments - size, std::chrono::days(7), where);
  timed_payments(all_payments - size, size, where).append_to(g);
  const feature_options options{
      .windows = {"1d"}, .max_cycle = searches ? 4U : 0U, .relays = searches};
  const feature_table found = time_call(result.figure, [&] { return event_features(g, options); });
  result.expect_equal("rows", found.rows(), size);
  expect_features(result, found);
}

void time_motifs(outcome& result, device where) {
  // From the serial listing of `vespid motifs --verify`.
  constexpr std::array<std::uint64_t, motif_count> known{
      132'291,    2063, 15,         10,         1901,    134'710, 139'370, 2020, 22,         14,
      58'010'353, 1730, 58'009'171, 2555,       1759,    140'408, 12,      14,   48'075'073, 2398,
      48'034'788, 1677, 22,         23,         19,      20,      1722,    1715, 1874,       1815,
      10'210'747, 15,   48'025'122, 57'956'772, 140'612, 133'009};
  const event_graph g = payment_events(all_payments, {}, where);
  const motif_counts found =
      time_call(result.figure, [&] { return temporal_motifs(g, {std::chrono::hours(1)}); });
  for (std::size_t motif = 0; motif < motif_count; ++motif) {
    result.expect_equal(motif_name(motif), found.total[motif], known[motif]);
  }
  result.note = std::to_string(std::reduce(known.begin(), known.end())) + " instances";
}

void add_features() {
  for (const bool on_gpu : {true, false}) {
    const auto add = [on_gpu](const std::string& name, auto measure) {
      add_case((on_gpu ? "" : "cpu/") + name,
               [=](outcome& result) { measure(result, on_gpu ? device::cuda() : device::cpu()); });
    };
    const auto of_last = [](std::size_t size, bool searches) {
      return [=](outcome& result, device where) { time_features(result, where, size, searches); };
    };
    add("features/sides/1e6", of_last(1'000'000, false));
    add("features/all/1e6", of_last(1'000'000, true));
    add("features/all/1e3", of_last(1000, true));
    add("motifs/pay21", time_motifs);
  }
}

const family event_patterns(add_features);

}  // namespace
}  // namespace vespid::bench
