// Relays are the partners that a row's source pays and that pay its target. A row goes through the
// shorter of those two lists, and looks each new partner up among the other end's pairs.
#include <vespid/algorithms/temporal/detail/features/open_rows.hpp>
#include <vespid/algorithms/temporal/detail/features/repeats.hpp>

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
        paying_places(paid_places.empty() ? interval{} : paying.find(row.live)) {}

  [[nodiscard]] VESPID_DEVICE std::uint32_t cost() const {
    return minimum{}(paid_places.size(), paying_places.size());
  }

  [[nodiscard]] VESPID_DEVICE bool is_third(vertex_id x) const {
    return x != row.source && x != row.target;
  }

  /// The relays that every `stride`-th event of the shorter list brings, from the `first` on.
  [[nodiscard]] VESPID_DEVICE std::uint32_t count(std::uint32_t first, std::uint32_t stride) const {
    const bool is_paid = paid_places.size() <= paying_places.size();
    const side& own = is_paid ? paid : paying;
    const side& other = is_paid ? paying : paid;
    const interval places = is_paid ? paid_places : paying_places;
    std::uint32_t relays = 0;
    for (std::uint32_t place = places.begin + first; place < places.end; place += stride) {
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
};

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
  const auto sums = prefix_sums<link_counts>(
      gained.size(), [links = gained.data()] VESPID_DEVICE(std::size_t i) { return links[i].counts(); });

  for_each(open.count, [=, rows = open.rows.data(),
                        before = sums.data()] VESPID_DEVICE(std::size_t k) {
    const row_scope row = all.rows[rows[k]];
    if (key_of(row.source, row.target) != pair) return;
    const relay_search search(all.history, row);
    const side& paid = search.paid;
    const side& paying = search.paying;
    const interval a = paid.find(row.window);
    const interval b = paying.find(row.window);
    const std::uint64_t uncounted = std::uint64_t{a.size()} + b.size() -
                                    paid.lists().count_earlier(search.paid_places, row.slot) -
                                    paying.lists().count_earlier(search.paying_places, row.slot);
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
  const open_rows open =
      look_at_rows(all, [=] VESPID_DEVICE(std::size_t i, const open_rows_ref& later) {
        const relay_search search(all.history, all.rows[i]);
        const bool is_short = search.cost() <= few_partners;
        out[i] = is_short ? search.count(0, 1) : unanswered;
        if (!is_short) later.add(i, search.row, search.cost());
      });
  for (const arc_key pair : open.hot_pairs) sweep_relays(all, open, pair, out);
  for_each_group(
      open.count, [=, rows = open.rows.data()] VESPID_DEVICE(group lanes, std::size_t k) {
        if (out[rows[k]] != unanswered) return;
        const relay_search search(all.history, all.rows[rows[k]]);
        const std::uint32_t relays = reduce_lanes(lanes, search.count(lanes.rank(), group::size));
        if (lanes.rank() == 0) out[rows[k]] = relays;
      });
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
