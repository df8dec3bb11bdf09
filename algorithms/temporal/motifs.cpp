// Temporal motifs. Each vertex gets a list of its events in both directions, and so does each pair.
//
// In a star, two events join the centre to one neighbour, and a single event joins it to another.
// No star is listed: prefix sums over those lists count them, at the cost of a search for each
// event. The sums cannot tell whether the single event's neighbour is another one, so the motifs of
// two vertices are counted too, and taken away.
//
// A triangle is counted at its vertex that has the fewest events. That vertex lists its pairs of
// events, and prefix sums count the events between the other two, which may be hubs.
#include <vespid/algorithms/temporal/motifs.hpp>

#include <cmath>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/temporal/detail/timelines.hpp>
#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

struct motif_arc {
  vertex_id from;
  vertex_id to;
};

/// An event at a centre goes out, which is way 0, or comes in.
VESPID_DEVICE motif_arc arc_at(vertex_id center, vertex_id neighbor, unsigned way) {
  return way == 0 ? motif_arc{center, neighbor} : motif_arc{neighbor, center};
}

/// The inverse of motif_name.
VESPID_DEVICE unsigned motif_of(motif_arc first, motif_arc second, motif_arc third) {
  const auto column_of = [&](motif_arc arc) {
    const bool has_a = arc.from == first.from || arc.to == first.from;
    const bool has_b = arc.from == first.to || arc.to == first.to;
    if (!has_a) return arc.from == first.to ? 4U : 5U;
    return (has_b ? 0U : 2U) + (arc.from == first.from ? 0U : 1U);
  };
  return 6 * (5 - column_of(second)) + column_of(third);
}

/// A number for each way of one event and each way of another. Sums wrap, and differences undo
/// that.
struct by_ways {
  std::uint64_t of[2][2] = {};

  VESPID_HOST_DEVICE by_ways operator+(const by_ways& other) const {
    return {{{of[0][0] + other.of[0][0], of[0][1] + other.of[0][1]},
             {of[1][0] + other.of[1][0], of[1][1] + other.of[1][1]}}};
  }
};

/// The entries of a list that come in are counted by prefix sums.
struct way_counts {
  const std::uint32_t* incoming_before;

  [[nodiscard]] VESPID_DEVICE unsigned way_at(std::uint32_t place) const {
    return incoming_before[place + 1] - incoming_before[place];
  }
  [[nodiscard]] VESPID_DEVICE std::uint64_t before(unsigned way, std::uint32_t place) const {
    return way == 1 ? incoming_before[place] : place - incoming_before[place];
  }
  [[nodiscard]] VESPID_DEVICE std::uint64_t within(unsigned way, interval places) const {
    return before(way, places.end) - before(way, places.begin);
  }
};

struct directed_lists : timelines_view, way_counts {};

device_array<std::uint32_t> count_incoming(const timelines_view& lists, ranked_events events) {
  const auto ways = tabulate<bool>(lists.size, [=] VESPID_DEVICE(std::size_t i) {
    return events[lists.ranks[i]].source != source_of(lists.keys[i]);
  });
  return prefix_sums<std::uint32_t>(
      lists.size, [way = ways.data()] VESPID_DEVICE(std::size_t i) { return way[i]; });
}

struct motif_input {
  ranked_events events;
  /// For each event, the ranks that are at most the motifs' length before it, or after it.
  const interval* reach;
  directed_lists vertices;
  directed_lists pairs;

  /// The places around `place` in its own list whose events are within its reach.
  [[nodiscard]] VESPID_DEVICE interval around(const timelines_view& lists,
                                              std::uint32_t place) const {
    const arc_key key = lists.keys[place];
    const interval ranks = reach[lists.ranks[place]];
    return {lists.back_to(key, ranks.begin, place), gallop(place, lists.size, [&](std::uint32_t i) {
              return lists.keys[i] == key && lists.ranks[i] < ranks.end;
            })};
  }
};

device_array<interval> reach_of(ranked_events events, time_shift within) {
  return tabulate<interval>(events.size, [=] VESPID_DEVICE(std::size_t i) {
    const auto rank = static_cast<event_rank>(i);
    const moment when = events[rank].time;
    return interval{events.first_from(within.before(when), rank),
                    gallop(rank, events.size,
                           [&](event_rank r) { return within.before(events[r].time) <= when; })};
  });
}

struct motif_tally {
  /// The totals have many copies, so that few threads add to one.
  static constexpr std::size_t copies = 2048;

  std::uint64_t* totals;
  std::uint64_t* by_vertex;  ///< Null if it is not wanted.

  VESPID_DEVICE void add(std::size_t item, unsigned motif, std::uint64_t count) const {
    const std::size_t copy = (locality_index() * group::size + item % group::size) % copies;
    if (count != 0) atomic_add(totals[copy * motif_count + motif], count);
  }
  VESPID_DEVICE void credit(vertex_id v, unsigned motif, std::uint64_t count) const {
    if (by_vertex != nullptr && count != 0) atomic_add(by_vertex[v * motif_count + motif], count);
  }
};

/// The star whose single event is the first, second or third, for `single` of 0, 1 or 2. The bits
/// of `ways` are the three events' ways, from the lowest on. With `single` of 3 it is no star.
VESPID_DEVICE unsigned star_of(unsigned single, unsigned ways) {
  const auto arc = [&](unsigned i) { return arc_at(0, i == single ? 2 : 1, ways >> i & 1); };
  return motif_of(arc(0), arc(1), arc(2));
}

/// An instance's other two events are within its first one's reach, and at that one's ends. Each of
/// these facts bounds all counts, and the first costs less.
void require_counts_fit(const motif_input& in) {
  const double loose_bound =
      detail::reduce(in.events.size, 0.0, [reach = in.reach] VESPID_DEVICE(std::size_t i) {
        const auto later = static_cast<double>(reach[i].end - i);
        return later * later;
      });
  if (loose_bound < 0x1p63) return;
  const double bound = detail::reduce(in.vertices.size, 0.0, [=] VESPID_DEVICE(std::size_t i) {
    const auto place = static_cast<std::uint32_t>(i);
    const double later = in.around(in.vertices, place).end - place;
    return later * later;
  });
  if (bound < 0x1p63) return;
  throw invalid_input(
      "a vertex has so many events within the motifs' length of time that the counts might not fit "
      "63 bits; give a shorter length");
}

/// An entry of a pair's list that has another within its reach. Only those can be a star's two.
struct paired_entry {
  std::uint32_t place;
  std::uint32_t center_place;  ///< In its vertex's list.
};

/// Over the paired entries, by the entry's way and by a second way: how many entries of the second
/// way come before it, in its vertex's list and in its pair's.
struct entry_sums {
  const by_ways* in_vertex;
  const by_ways* in_pair;
};

device_array<by_ways> sum_entries_before(const motif_input& in,
                                         const device_array<paired_entry>& paired, bool in_pair) {
  return prefix_sums<by_ways>(
      paired.size(), [=, entries = paired.data()] VESPID_DEVICE(std::size_t i) {
        const paired_entry entry = entries[i];
        const way_counts& list = in_pair ? in.pairs : in.vertices;
        const std::uint32_t place = in_pair ? entry.place : entry.center_place;
        const std::uint64_t out = list.before(0, place);
        const std::uint64_t incoming = list.before(1, place);
        return in.pairs.way_at(entry.place) == 0 ? by_ways{{{out, incoming}, {}}}
                                                 : by_ways{{{}, {out, incoming}}};
      });
}

/// Counts the motifs of two vertices, and the stars for all but the single event's neighbour.
void count_stars(const motif_input& in, motif_tally tally) {
  const auto paired = select<paired_entry>(
      in.pairs.size,
      [=] VESPID_DEVICE(std::size_t i) {
        const arc_key* const key = in.pairs.keys + i;
        const bool has_twin =
            (i > 0 && key[-1] == key[0]) || (i + 1 < in.pairs.size && key[1] == key[0]);
        return has_twin && in.around(in.pairs, static_cast<std::uint32_t>(i)).size() > 1;
      },
      [=] VESPID_DEVICE(std::size_t i) {
        const arc_key list = list_of(source_of(in.pairs.keys[i]));
        return paired_entry{static_cast<std::uint32_t>(i),
                            in.vertices.place_of(list, in.pairs.ranks[i])};
      });
  const device_array<by_ways> in_vertex = sum_entries_before(in, paired, false);
  const device_array<by_ways> in_pair = sum_entries_before(in, paired, true);

  for_each(paired.size(),
           [=, entries = paired.data(), sums = entry_sums{in_vertex.data(), in_pair.data()}]
           VESPID_DEVICE(std::size_t i) {
             const auto [place, center_place] = entries[i];
             const vertex_id center = source_of(in.pairs.keys[place]);
             const vertex_id neighbor = target_of(in.pairs.keys[place]);
             const unsigned own = in.pairs.way_at(place);
             const interval near = in.around(in.pairs, place);
             const interval wide = in.around(in.vertices, center_place);
             // All entries within reach are paired ones, so they are as far apart there as in the
             // list.
             const std::size_t first = i - (place - near.begin);
             const std::size_t end = i + (near.end - place);

             // `twin` is the way of the pair's second event, and `any` that of the event from any
             // list.
             for (unsigned ways = 0; ways < 4; ++ways) {
               const unsigned twin = ways & 1;
               const unsigned any = ways >> 1;
               const auto sum = [&](const by_ways* before, std::size_t from, std::size_t to) {
                 return before[to].of[twin][any] - before[from].of[twin][any];
               };
               const std::uint64_t earlier = in.pairs.within(twin, {near.begin, place});
               const std::uint64_t later = in.pairs.within(twin, {place + 1, near.end});
               const std::uint64_t itself = twin == any ? 1 : 0;
               const auto record = [&](unsigned single, unsigned all_ways, std::uint64_t count) {
                 const unsigned motif = star_of(single, all_ways);
                 tally.add(i, motif, count);
                 tally.credit(center, motif, count);
                 tally.credit(neighbor, motif, count);
               };
               record(
                   0, any | twin << 1 | own << 2,
                   sum(sums.in_vertex, first, i) - earlier * in.vertices.before(any, wide.begin));
               record(1, twin | any << 1 | own << 2,
                      earlier * (in.vertices.before(any, center_place) - itself) -
                          sum(sums.in_vertex, first, i));
               record(2, own | twin << 1 | any << 2,
                      later * (in.vertices.before(any, wide.end) - itself) -
                          sum(sums.in_vertex, i + 1, end));

               const unsigned all_ways = any | twin << 1 | own << 2;
               const std::uint64_t of_pair =
                   sum(sums.in_pair, first, i) - earlier * in.pairs.before(any, near.begin);
               if (center < neighbor) record(3, all_ways, of_pair);
               for (unsigned single = 0; single < 3; ++single) {
                 record(single, all_ways, -of_pair);
                 // credit_single_events takes these for stars too.
                 tally.credit(neighbor, star_of(single, all_ways), -of_pair);
               }
             }
           });
}

/// Over the vertices' lists, by the ways of the earlier and the later: the couples of events of one
/// pair, within reach of each other, that start at each entry or else end there.
device_array<by_ways> sum_couples(const motif_input& in, bool starting) {
  auto sums = make_zeros<by_ways>(std::size_t{in.vertices.size} + 1);
  by_ways* const sum = sums.data();
  for_each(in.pairs.size, [=] VESPID_DEVICE(std::size_t i) {
    const auto place = static_cast<std::uint32_t>(i);
    const interval near = in.around(in.pairs, place);
    const interval others = starting ? interval{place + 1, near.end} : interval{near.begin, place};
    if (others.empty()) return;
    const unsigned own = in.pairs.way_at(place);
    by_ways& couples =
        sum[in.vertices.place_of(list_of(source_of(in.pairs.keys[i])), in.pairs.ranks[i])];
    for (unsigned way = 0; way < 2; ++way) {
      (starting ? couples.of[own][way] : couples.of[way][own]) = in.pairs.within(way, others);
    }
  });
  scan<by_ways>(
      sums.size(), [=] VESPID_DEVICE(std::size_t i) { return sum[i]; },
      [=] VESPID_DEVICE(std::size_t i, by_ways before, by_ways) { sum[i] = before; });
  return sums;
}

/// Credits each event's neighbour with the couples after, around and before the event. A couple is
/// too short to span an event's reach on one side, so a difference of two prefix sums counts those
/// in it.
void credit_single_events(const motif_input& in, motif_tally tally) {
  const device_array<by_ways> starts = sum_couples(in, true);
  const device_array<by_ways> ends = sum_couples(in, false);
  for_each(in.vertices.size,
           [=, started = starts.data(), ended = ends.data()] VESPID_DEVICE(std::size_t i) {
             const auto place = static_cast<std::uint32_t>(i);
             const interval wide = in.around(in.vertices, place);
             if (wide.size() < 3) return;
             const vertex_id neighbor =
                 in.events[in.vertices.ranks[i]].other_end(source_of(in.vertices.keys[i]));
             const unsigned own = in.vertices.way_at(place);
             for (unsigned ways = 0; ways < 4; ++ways) {
               const unsigned a = ways & 1;
               const unsigned b = ways >> 1;
               tally.credit(neighbor, star_of(0, own | a << 1 | b << 2),
                            ended[wide.end].of[a][b] - started[i + 1].of[a][b]);
               tally.credit(neighbor, star_of(1, a | own << 1 | b << 2),
                            started[i].of[a][b] - ended[i + 1].of[a][b]);
               tally.credit(neighbor, star_of(2, a | b << 1 | own << 2),
                            ended[i].of[a][b] - started[wide.begin].of[a][b]);
             }
           });
}

/// An event, seen from the end that has the fewer events.
struct upward_event {
  vertex_id center;
  vertex_id neighbor;
  event_rank rank;
  unsigned way;
};

device_array<upward_event> upward_events(const motif_input& in, vertex_id id_bound) {
  const auto degrees =
      tabulate<std::uint32_t>(id_bound, [lists = in.vertices] VESPID_DEVICE(std::size_t v) {
        return lists.find(list_of(static_cast<vertex_id>(v)), {0, no_rank}).size();
      });
  const auto event_at = [lists = in.vertices, events = in.events] VESPID_DEVICE(std::size_t i) {
    const vertex_id center = source_of(lists.keys[i]);
    const ranked_event& event = events[lists.ranks[i]];
    return upward_event{center, event.other_end(center), lists.ranks[i],
                        event.source == center ? 0U : 1U};
  };
  const auto kept = tabulate<bool>(
      in.vertices.size, [event_at, degree = degrees.data()] VESPID_DEVICE(std::size_t i) {
        const upward_event event = event_at(i);
        return key_of(degree[event.center], event.center) <
               key_of(degree[event.neighbor], event.neighbor);
      });
  return select<upward_event>(
      kept.size(), [keep = kept.data()] VESPID_DEVICE(std::size_t i) { return keep[i]; }, event_at);
}

/// Counts the triangles that two events of one centre make with any third.
VESPID_DEVICE void close_wedge(const motif_input& in, const motif_tally& tally, std::size_t item,
                               const upward_event& a, const upward_event& b) {
  const arc_key pair = key_of(a.neighbor, b.neighbor);
  const interval closing = in.pairs.find(pair, {in.reach[b.rank].begin, in.reach[a.rank].end});
  if (closing.empty()) return;
  const interval between = in.pairs.find(pair, {a.rank, b.rank});
  const motif_arc first = arc_at(a.center, a.neighbor, a.way);
  const motif_arc second = arc_at(b.center, b.neighbor, b.way);
  for (unsigned way = 0; way < 2; ++way) {
    const auto record = [&](unsigned motif, interval places) {
      const std::uint64_t count = in.pairs.within(way, places);
      tally.add(item, motif, count);
      tally.credit(a.center, motif, count);
      tally.credit(a.neighbor, motif, count);
      tally.credit(b.neighbor, motif, count);
    };
    const motif_arc third = arc_at(a.neighbor, b.neighbor, way);
    record(motif_of(third, first, second), {closing.begin, between.begin});
    record(motif_of(first, third, second), between);
    record(motif_of(first, second, third), {between.end, closing.end});
  }
}

void count_triangles(const motif_input& in, motif_tally tally, vertex_id id_bound) {
  const device_array<upward_event> upward = upward_events(in, id_bound);
  const upward_event* const event = upward.data();
  const std::size_t count = upward.size();
  // Events in a row with one neighbour make no wedge with each other, and are skipped as a run.
  const auto runs = prefix_sums<std::uint32_t>(count, [=] VESPID_DEVICE(std::size_t i) {
    return i + 1 == count || event[i + 1].neighbor != event[i].neighbor ||
           event[i + 1].center != event[i].center;
  });
  for_each(count, [=, run = runs.data()] VESPID_DEVICE(std::size_t i) {
    const upward_event first = event[i];
    const event_rank end = in.reach[first.rank].end;
    for (std::size_t j = i + 1;
         j < count && event[j].center == first.center && event[j].rank < end;) {
      if (event[j].neighbor == first.neighbor) {
        j = gallop(j, count, [&, own = run[j]](std::size_t k) { return run[k] == own; });
      } else {
        close_wedge(in, tally, i, first, event[j++]);
      }
    }
  });
}

device_array<log_slot> motif_slots(const store& own, const motif_options& options) {
  const event_filter filter(own, options.where);
  const log_view& log = own.log.view;
  const auto slots = slots_within(log, checked_range(own, options.from, options.to));
  const log_slot* const slot = slots.data();
  return select<log_slot>(
      slots.size(),
      [log, slot, test = filter.view()] VESPID_DEVICE(std::size_t i) {
        return log.kinds[slot[i]] == event_kind::insert &&
               log.sources[slot[i]] != log.targets[slot[i]] && test.accepts(log, slot[i]);
      },
      [=] VESPID_DEVICE(std::size_t i) { return slot[i]; });
}

motif_counts count_motifs(const store& own, const motif_options& options) {
  const vertex_id id_bound = own.pairs.id_bound();
  const device_array<ranked_event> ranked = rank_events(own.log.view, motif_slots(own, options));
  const ranked_events events{ranked.data(), static_cast<event_rank>(ranked.size())};
  const device_array<interval> reach = reach_of(events, own.clock().shift(options.within));
  const timelines vertices(events, listed_by::source, true, id_bound);
  const timelines pairs(events, listed_by::pair, true, id_bound);
  const auto vertex_ways = count_incoming(vertices.view(), events);
  const auto pair_ways = count_incoming(pairs.view(), events);
  const motif_input in{events,
                       reach.data(),
                       {vertices.view(), {vertex_ways.data()}},
                       {pairs.view(), {pair_ways.data()}}};
  require_counts_fit(in);

  motif_counts counts{
      .by_vertex = make_zeros<std::uint64_t>(options.by_vertex ? id_bound * motif_count : 0)};
  auto totals = make_zeros<std::uint64_t>(motif_tally::copies * motif_count);
  const motif_tally tally{totals.data(), options.by_vertex ? counts.by_vertex.data() : nullptr};
  count_stars(in, tally);
  if (options.by_vertex) credit_single_events(in, tally);
  count_triangles(in, tally, id_bound);

  const std::vector<std::uint64_t> copies = totals.to_host();
  for (std::size_t i = 0; i < copies.size(); ++i) counts.total[i % motif_count] += copies[i];
  return counts;
}

}  // namespace
}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns

namespace vespid::detail {

motif_counts run_motifs(this_backend /*on*/, const event_graph& g, const motif_options& options) {
  const events::store& own = events::access::of(g);
  if (!own.pairs.directed()) {
    throw invalid_input(
        "temporal motifs differ by their events' directions, so the graph must be directed");
  }
  const auto length = static_cast<double>(options.within.count);
  require(length >= 0 && std::isfinite(length), "within", length, "finite, and 0 or more");
  own.clock().check_unit(options.within, own.now.value_or(0));
  return events::patterns::count_motifs(own, options);
}

}  // namespace vespid::detail
