// Folds events that are in order of time into one update for each pair.
//
// The events are sorted by pair, and two scans over them find each pair's run and its total. So a
// pair with millions of events is folded in parallel, and the bits do not depend on the schedule.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/graph/detail/least_by_key.hpp>
#include <vespid/graph/events/detail/pairs.hpp>
#include <vespid/memory/detail/table_layout.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {

/// The graph of pairs before a batch.
struct present_edges {
  graph_ref graph;
  pair_rule rule;
  moment cutoff;
  least_by_key_ref read_again;  ///< Has the pairs whose old events are among those to be folded.

  [[nodiscard]] VESPID_DEVICE moment time(slot_id edge) const {
    return order_of(graph.column<std::uint64_t>(rule.time_column)[edge], rule.time_type);
  }
  /// The pair's edge, if its latest event stays live; else no_slot.
  [[nodiscard]] VESPID_DEVICE slot_id live_edge(arc_key pair) const {
    if (cutoff == never) return no_slot;
    const slot_id edge = graph.find(source_of(pair), target_of(pair));
    return edge != no_slot && time(edge) >= cutoff ? edge : no_slot;
  }
};

/// A sum with its own rounding error (Knuth's TwoSum), which makes it good to about 100 bits.
struct compensated_sum {
  double high = 0;
  double low = 0;
  bool was_given_infinity = false;

  VESPID_DEVICE static compensated_sum of(double weight) { return {weight, 0, std::isinf(weight)}; }

  VESPID_DEVICE compensated_sum operator+(const compensated_sum& other) const {
    const double sum = high + other.high;
    const double own_part = sum - other.high;
    const double error = (high - own_part) + (other.high - (sum - own_part));
    return {sum, error + (low + other.low), was_given_infinity || other.was_given_infinity};
  }

  /// NaN if finite weights overflowed, so that the graph refuses the sum.
  [[nodiscard]] VESPID_DEVICE double value() const {
    return was_given_infinity ? high : high + low;
  }
};

/// A pair's sum, and the first of its events that have the least weight.
struct pair_total {
  std::uint32_t pair =
      0;  ///< From 1. Of two totals, that of the later pair wins, as in a segmented scan.
  std::uint32_t lightest = ~0U;
  double least = std::numeric_limits<double>::infinity();
  compensated_sum sum;

  VESPID_DEVICE pair_total operator+(const pair_total& other) const {
    if (pair != other.pair) return pair > other.pair ? *this : other;
    const bool wins = least < other.least || (least == other.least && lightest < other.lightest);
    return {pair, wins ? lightest : other.lightest, wins ? least : other.least, sum + other.sum};
  }
};

/// A place in the sorted events: how many pairs have begun, and where the events that count begin.
struct run_mark {
  std::uint32_t pairs = 0;
  std::uint32_t begin = 0;

  VESPID_DEVICE run_mark operator+(const run_mark& other) const {
    return {pairs + other.pairs, maximum{}(begin, other.begin)};
  }
};

/// The events that make a pair's edge: those after its last erasure or expired event.
struct pair_run {
  std::uint32_t begin;
  std::uint32_t end;
};

struct sorted_pairs {
  const arc_key* keys;
  const log_slot* slots;
  const pair_run* runs;
  const pair_total* totals;  ///< Null unless the rule needs them.
};

struct pair_columns {
  vertex_id* sources;
  vertex_id* targets;
  update_kind* kinds;
  void* weights;
  void* columns[max_columns];
  std::uint32_t widths[max_columns];
};

inline pair_columns lay_out_pairs(table_layout& room, const graph& g, std::size_t count) {
  pair_columns out{room.take<vertex_id>(count), room.take<vertex_id>(count),
                   room.take<update_kind>(count), room.take<double>(count)};
  for (std::size_t c = 0; c < g.columns().size(); ++c) {
    out.widths[c] = static_cast<std::uint32_t>(g.columns()[c].width);
    out.columns[c] = room.take<std::uint64_t>(count);
  }
  return out;
}

VESPID_DEVICE inline void write_pair(const log_view& log, const present_edges& edges,
                                     const sorted_pairs& sorted, const pair_columns& out,
                                     std::size_t p) {
  const pair_rule& rule = edges.rule;
  const pair_run run = sorted.runs[p];
  const arc_key pair = sorted.keys[run.end - 1];
  out.sources[p] = source_of(pair);
  out.targets[p] = target_of(pair);
  out.kinds[p] = run.begin == run.end ? update_kind::erase : update_kind::insert;
  if (run.begin == run.end) return;

  // The present edge stands for the pair's older events, unless they are void or are in the run.
  const bool starts_afresh = (run.begin > 0 && sorted.keys[run.begin - 1] == pair) ||
                             edges.read_again.least(pair) != least_by_key_ref::none;
  const slot_id edge = starts_afresh ? no_slot : edges.live_edge(pair);
  const bool has_edge = edge != no_slot;

  std::uint32_t supplier = rule.duplicates == on_duplicate::keep ? run.begin : run.end - 1;
  if (rule.duplicates == on_duplicate::least) supplier = sorted.totals[p].lightest;
  const log_slot event = sorted.slots[supplier];
  const bool edge_supplies =
      has_edge &&
      (rule.duplicates == on_duplicate::keep ||
       (rule.duplicates == on_duplicate::least && edges.graph.weight(edge) <= log.weight(event)));

  double weight = edge_supplies ? edges.graph.weight(edge) : log.weight(event);
  if (rule.duplicates == on_duplicate::sum && sorted.totals != nullptr) {
    const double older = has_edge ? edges.graph.weight(edge) : 0;
    weight = (sorted.totals[p].sum + compensated_sum::of(older)).value();
  }
  if (rule.weights == weight_type::float32) {
    const auto single = static_cast<float>(weight);
    static_cast<float*>(out.weights)[p] =
        std::isinf(single) == std::isinf(weight) ? single : std::numeric_limits<float>::quiet_NaN();
  } else {
    static_cast<double*>(out.weights)[p] = weight;
  }

  for (std::uint32_t c = 0; c < max_columns && out.widths[c] > 0; ++c) {
    const std::uint32_t width = out.widths[c];
    const std::uint64_t old =
        has_edge ? read_bits(edges.graph.column<std::byte>(c), width, edge) : 0;
    const std::uint64_t bits = c == rule.time_column
                                   ? bits_of(log.times[sorted.slots[run.end - 1]], rule.time_type)
                               : c == rule.count_column ? old + (run.end - run.begin)
                               : edge_supplies          ? old
                                                        : read_bits(log.columns[c], width, event);
    write_bits(out.columns[c], width, p, bits);
  }
}

/// `slots` are in order of time and number within each pair. One that has expired erases its pair,
/// unless the pair's edge stays live.
inline pair_updates fold_pairs(const events_view& events, const present_edges& edges,
                               const graph& g, device_array<log_slot> slots) {
  const std::size_t count = slots.size();
  if (count == 0) return {};
  require_one_batch(g.directed() ? count : 2 * count);
  const log_view log = events.log;
  auto sorted_keys =
      tabulate<arc_key>(count, [=, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
        const arc_key pair = events.pair_of(slot[i]);
        return log.times[slot[i]] < events.cutoff && edges.live_edge(pair) != no_slot ? no_key
                                                                                      : pair;
      });
  sort_arrays(sorted_keys, slots, 32 + bit_width(g.id_bound()));
  const arc_key* const keys = sorted_keys.data();
  const log_slot* const slot = slots.data();

  auto marks = make_array<run_mark>(count);
  auto runs = make_array<pair_run>(count);
  run_mark* const mark = marks.data();
  pair_run* const run = runs.data();
  const run_mark last = scan_to_total<run_mark>(
      count,
      [=] VESPID_DEVICE(std::size_t i) {
        if (keys[i] == no_key) return run_mark{};
        const bool is_first = i == 0 || keys[i - 1] != keys[i];
        const bool clears =
            log.kinds[slot[i]] == event_kind::erase || log.times[slot[i]] < events.cutoff;
        const auto place = static_cast<std::uint32_t>(i);
        return run_mark{is_first ? 1U : 0U, clears ? place + 1 : is_first ? place : 0};
      },
      [=] VESPID_DEVICE(std::size_t i, run_mark before, run_mark own) {
        mark[i] = before + own;
        if (keys[i] == no_key || (i + 1 < count && keys[i + 1] == keys[i])) return;
        run[mark[i].pairs - 1] = {mark[i].begin, static_cast<std::uint32_t>(i + 1)};
      });
  const std::size_t pairs = last.pairs;

  const on_duplicate rule = edges.rule.duplicates;
  const bool needs_totals = rule == on_duplicate::least ||
                            (rule == on_duplicate::sum && edges.rule.weights != weight_type::none);
  auto totals = make_array<pair_total>(needs_totals ? pairs : 0);
  if (needs_totals) {
    scan<pair_total>(
        count,
        [=] VESPID_DEVICE(std::size_t i) {
          const std::uint32_t pair = mark[i].pairs;
          if (keys[i] == no_key || i < run[pair - 1].begin) return pair_total{pair};
          const double weight = log.weight(slot[i]);
          return pair_total{pair, static_cast<std::uint32_t>(i), weight,
                            compensated_sum::of(weight)};
        },
        [=, total = totals.data()] VESPID_DEVICE(std::size_t i, pair_total before, pair_total own) {
          if (keys[i] != no_key && i + 1 == run[own.pair - 1].end)
            total[own.pair - 1] = before + own;
        });
  }

  table_layout measure;
  lay_out_pairs(measure, g, pairs);
  pair_updates made{make_array<std::byte>(measure.bytes())};
  table_layout room(made.memory.data());
  const pair_columns out = lay_out_pairs(room, g, pairs);
  const sorted_pairs sorted{keys, slot, run, needs_totals ? totals.data() : nullptr};
  for_each(pairs, [=] VESPID_DEVICE(std::size_t p) { write_pair(log, edges, sorted, out, p); });

  made.batch = {.count = pairs,
                .sources = out.sources,
                .targets = out.targets,
                .kinds = out.kinds,
                .given_weights = edges.rule.weights,
                .weights = out.weights};
  for (std::size_t c = 0; c < g.columns().size(); ++c) made.batch.columns[c] = out.columns[c];
  return made;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
