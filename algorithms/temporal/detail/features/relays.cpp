// Relays are the partners that a row's source pays and that pay its target. A row goes through the
// shorter of those two lists, and looks each new partner up among the other end's pairs.
//
// If two hubs pay each other all day, that would cost the square of their events. So the rows of
// each pair add up their costs, and a pair whose total passes that of a sweep over all events is
// hot: one sweep answers all its rows.
#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <vespid/algorithms/temporal/detail/features/columns.hpp>
#include <vespid/algorithms/temporal/detail/features/repeats.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

/// A lane goes through a list of up to this many events by itself.
constexpr std::uint32_t few_partners = 8;

struct relay_search {
  VESPID_DEVICE relay_search(const history_view& history, const row_scope& scope)
      : row(scope),
        paid{history, row.source, true},
        paying{history, row.target, false},
        paid_places(paid.find(row.live)),
        paying_places(paid_places.empty() ? interval{} : paying.find(row.live)),
        paid_count(history.out.count_earlier(paid_places, row.slot)),
        paying_count(history.in.count_earlier(paying_places, row.slot)) {}

  [[nodiscard]] VESPID_DEVICE std::uint32_t cost() const {
    return minimum{}(paid_count, paying_count);
  }

  [[nodiscard]] VESPID_DEVICE bool is_third(vertex_id x) const {
    return x != row.source && x != row.target;
  }

  /// The relays that this lane finds, if `lanes` share the shorter list.
  [[nodiscard]] VESPID_DEVICE std::uint32_t count(std::uint32_t lane, std::uint32_t lanes) const {
    const bool is_paid = paid_count <= paying_count;
    const side own{paid.history, is_paid ? row.source : row.target, is_paid};
    const side other{paid.history, is_paid ? row.target : row.source, !is_paid};
    std::uint32_t relays = 0;
    for (interval rest = is_paid ? paid_places : paying_places;
         (rest.begin = own.lists().next(rest, row.slot)) < rest.end; rest.begin += lanes) {
      const std::uint32_t place = rest.begin + lane;
      if (place >= rest.end) break;
      const vertex_id x = own.partner(place);
      if (is_third(x) && other.first_with(x, row.live, row.slot) != no_rank &&
          own.brings_partner(place, row)) {
        ++relays;
      }
    }
    return relays;
  }

  row_scope row;
  side paid;
  side paying;
  interval paid_places;
  interval paying_places;
  std::uint32_t paid_count;
  std::uint32_t paying_count;
};

/// What a row has in its column until a sweep or a group answers it.
constexpr double unanswered = -1;

struct open_counts {
  std::uint32_t rows;
  std::uint32_t hot_pairs;
};

struct open_rows {
  device_array<std::uint32_t> rows;  ///< The first `count` are in use.
  std::size_t count = 0;
  std::vector<arc_key> hot_pairs;
};

/// Answers the rows that have a short list, and returns the others.
open_rows settle_short_rows(const window_rows& all, column_ref out) {
  auto rows = make_array<std::uint32_t>(all.count);
  auto hot_pairs = make_array<arc_key>(all.count);
  auto counters = make_zeros<open_counts>(1);
  // Each pair's cost is at the place where its list begins.
  auto costs = make_zeros<std::uint64_t>(std::size_t{all.history.pairs.size} + 1);
  for_each(all.count, [=, later = rows.data(), hot = hot_pairs.data(), counts = counters.data(),
                       cost = costs.data(), sweep = all.history.pairs.size + sweep_overhead]
           VESPID_DEVICE(std::size_t i) {
             const relay_search search(all.history, all.rows[i]);
             const bool is_short = search.cost() <= few_partners;
             out[i] = is_short ? search.count(0, 1) : unanswered;
             if (is_short) return;
             later[add_together(counts->rows, 1)] = static_cast<std::uint32_t>(i);
             const arc_key pair = key_of(search.row.source, search.row.target);
             const std::uint64_t before =
                 atomic_add(cost[all.history.pairs.place_of(pair, 0)], search.cost());
             if (before < sweep && before + search.cost() >= sweep)
               hot[atomic_add(counts->hot_pairs, 1)] = pair;
           });
  const open_counts found = read_back(counters.data());
  if (found.hot_pairs == 0) return {std::move(rows), found.rows};
  const std::span<const arc_key> hot(hot_pairs.data(), found.hot_pairs);
  return {std::move(rows), found.rows, copy_to_host(hot)};
}

/// The links that an event gains when the other side's events count as repeats of its partner too.
VESPID_DEVICE entry_links gained_links(const side& own, const side& other, std::uint32_t place,
                                       time_shift window) {
  const vertex_id x = own.partner(place);
  if (x == own.vertex || x == other.vertex) return {};
  const event_rank rank = own.lists().ranks[place];
  const totalled_lists& pairs = own.history.pairs;
  const std::uint32_t at = pairs.place_of(own.pair_with(x), rank);
  const entry_links had = links_of(pairs, pairs.events, window, own.pair_with(x), rank, at, at + 1);
  // For an undirected loop both sides have the same events, and the outgoing copy comes first.
  const std::uint32_t gap = pairs.place_of(other.pair_with(x), own.is_out ? rank : rank + 1);
  const entry_links across =
      links_of(pairs, pairs.events, window, other.pair_with(x), rank, gap, gap);
  return {across.ends && !had.ends, across.starts && !had.starts};
}

struct two_lists {
  interval paid;
  interval paying;
};

/// The partners that two lists share are those of each, less those of both together. By repeats.hpp
/// that is the number of links that a window gains when the lists are merged.
void sweep_relays(const window_rows& all, const open_rows& open, arc_key pair, column_ref out) {
  const auto lists = evaluate<two_lists>([=] VESPID_DEVICE() {
    return two_lists{all.history.out.find(list_of(source_of(pair)), {0, no_rank}),
                     all.history.in.find(list_of(target_of(pair)), {0, no_rank})};
  });
  const std::uint32_t split = lists.paid.size();
  const auto gained = tabulate<entry_links>(
      std::size_t{split} + lists.paying.size(), [=] VESPID_DEVICE(std::size_t i) {
        const side paid{all.history, source_of(pair), true};
        const side paying{all.history, target_of(pair), false};
        const auto k = static_cast<std::uint32_t>(i);
        return k < split ? gained_links(paid, paying, lists.paid.begin + k, all.window)
                         : gained_links(paying, paid, lists.paying.begin + k - split, all.window);
      });
  const auto sums =
      prefix_sums<link_counts>(gained.size(), [links = gained.data()]
                               VESPID_DEVICE(std::size_t i) { return links[i].counts(); });

  for_each(open.count, [=, rows = open.rows.data(),
                        before = sums.data()] VESPID_DEVICE(std::size_t k) {
    const row_scope row = all.rows[rows[k]];
    if (key_of(row.source, row.target) != pair) return;
    const relay_search search(all.history, row);
    const side& paid = search.paid;
    const side& paying = search.paying;
    const interval a = paid.find(row.window);
    const interval b = paying.find(row.window);
    const std::uint64_t uncounted =
        std::uint64_t{a.size()} + b.size() - search.paid_count - search.paying_count;
    if (uncounted > search.cost()) return;

    // The second list's sums start from the first list's totals, which the last term takes away.
    std::uint32_t relays =
        links_within(before, {a.begin - lists.paid.begin, a.end - lists.paid.begin}) +
        links_within(before + split, {b.begin - lists.paying.begin, b.end - lists.paying.begin}) -
        links_within(before, {split, split});
    if (uncounted > 0) {
      relays -= paid.lost_partners(row, a, [&](vertex_id x) {
        return search.is_third(x) && paying.first_with(x, row.window) != no_rank;
      });
      relays -= paying.lost_partners(row, b, [&](vertex_id x) {
        return search.is_third(x) && paid.first_with(x, row.live, row.slot) != no_rank;
      });
    }
    out[rows[k]] = relays;
  });
}

}  // namespace

void fill_relays(const window_rows& all, column_ref out) {
  const open_rows open = settle_short_rows(all, out);
  for (const arc_key pair : open.hot_pairs) sweep_relays(all, open, pair, out);

  // Where a few rows would leave the device idle, several groups share each row's list.
  constexpr std::size_t most_shares = 64;
  const auto shares = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(resident_groups() / (open.count + 1), 1, most_shares));
  auto by_share = make_array<std::uint32_t>(open.count * shares);
  const std::uint32_t* const rows = open.rows.data();
  std::uint32_t* const found = by_share.data();
  for_each_group(by_share.size(), [=] VESPID_DEVICE(group lanes, std::size_t i) {
    if (out[rows[i / shares]] != unanswered) return;
    const relay_search search(all.history, all.rows[rows[i / shares]]);
    const auto lane = static_cast<std::uint32_t>(i % shares * group::size + lanes.rank());
    const std::uint32_t relays = reduce_lanes(lanes, search.count(lane, shares * group::size));
    if (lanes.rank() == 0) found[i] = relays;
  });
  for_each(open.count, [=] VESPID_DEVICE(std::size_t k) {
    if (out[rows[k]] != unanswered) return;
    std::uint32_t relays = 0;
    for (std::uint32_t share = 0; share < shares; ++share) relays += found[k * shares + share];
    out[rows[k]] = relays;
  });
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
