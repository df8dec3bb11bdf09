// The columns of the sides and of the pair. Each costs a search and a walk of the tree of totals.
#include <limits>

#include <vespid/algorithms/temporal/detail/features/columns.hpp>
#include <vespid/algorithms/temporal/detail/features/repeats.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

/// The prefix sums of the links between events of one pair, over `out` and then over `in`.
device_array<link_counts> partner_links(const history_view& history, time_shift window) {
  const timelines_view pairs = history.pairs;
  const ranked_events events = history.events;
  auto by_rank = make_array<entry_links>(events.size);
  entry_links* const links = by_rank.data();
  for_each(pairs.size, [=] VESPID_DEVICE(std::size_t i) {
    const auto place = static_cast<std::uint32_t>(i);
    const event_rank rank = pairs.ranks[place];
    // An undirected event has two entries, whose links are the same.
    if (source_of(pairs.keys[place]) != events[rank].source) return;
    links[rank] = links_of(pairs, events, window, pairs.keys[place], rank, place, place + 1);
  });
  const bool is_shared = history.in.ranks == history.out.ranks;
  return prefix_sums<link_counts>(
      std::size_t{pairs.size} * (is_shared ? 1 : 2),
      [links, size = pairs.size, out = history.out.ranks, in = history.in.ranks]
      VESPID_DEVICE(std::size_t i) { return links[i < size ? out[i] : in[i - size]].counts(); });
}

/// `counted` is how many of the events at the places `window` count for the row.
VESPID_DEVICE std::uint32_t count_partners(const side& own, const row_scope& row, interval window,
                                           std::uint32_t counted, const link_counts* links) {
  if (counted <= 1) return counted;
  if (window.size() - counted < counted) {
    const std::uint32_t all = window.size() - links_within(links, window);
    if (counted == window.size()) return all;
    return all - own.lost_partners(row, window, [](vertex_id) { return true; });
  }
  std::uint32_t partners = 0;
  for (interval rest = own.find(row.live);
       (rest.begin = own.lists().next(rest, row.slot)) < rest.end; ++rest.begin) {
    if (own.brings_partner(rest.begin, row)) ++partners;
  }
  return partners;
}

}  // namespace

void fill_sides(const window_rows& all, column_ref out, column_ref gaps, gap_scale scale) {
  const device_array<link_counts> sums = partner_links(all.history, all.window);
  const link_counts* const out_links = sums.data();
  const link_counts* const in_links = out_links + (sums.size() - 1 - all.history.in.size);
  for_each(side_count * all.count, [=] VESPID_DEVICE(std::size_t item) {
    const std::size_t i = item / side_count;
    const std::size_t which = item % side_count;
    const row_scope row = all.rows[i];
    const side own{all.history, which < 2 ? row.source : row.target, which % 2 == 0};
    const interval window = own.find(row.window);
    const interval live = row.live.begin == row.window.begin ? window : own.find(row.live);
    const auto found = own.lists().summarize(live, row.slot);
    const bool is_empty = found.count == 0;

    double* const values = &out[i] + which * side_columns;
    values[0] = found.count;
    values[1] = found.sum.high;
    values[2] = is_empty ? 0 : found.sum.high / found.count;
    values[3] = is_empty ? 0 : found.deviation();
    values[4] = is_empty ? 0 : found.greatest;
    values[5] = count_partners(own, row, window, found.count, own.is_out ? out_links : in_links);
    if (gaps.first == nullptr) return;
    (gaps + which)[i] = is_empty
                            ? std::numeric_limits<double>::quiet_NaN()
                            : scale.between(own.lists().event(found.last_place).time, row.time);
  });

  for_each(all.count, [=] VESPID_DEVICE(std::size_t i) {
    const row_scope row = all.rows[i];
    const totalled_lists& pairs = all.history.pairs;
    const totals forth =
        pairs.summarize(pairs.find(key_of(row.source, row.target), row.live), row.slot);
    double* const values = &(out + std::size_t{side_count} * side_columns)[i];
    values[0] = forth.count;
    values[1] = forth.sum.high;
    values[2] = pairs.count_earlier(pairs.find(key_of(row.target, row.source), row.live), row.slot);
  });
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
