#include <vespid/graph/detail/expiry_queue.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/least_by_key.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/detail/sort.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The moment of a time's bits, or `never` for an invalid time: a real that is not finite, or the
/// least or the greatest int64.
VESPID_DEVICE moment checked_moment(std::uint64_t bits, column_type type) {
  const moment when = order_of(bits, type);
  const bool is_infinite = type == column_type::float64 && std::isinf(same_bits<double>(bits));
  return when == 0 || is_infinite ? never : when;
}

VESPID_DEVICE arc_key edge_of(const batch_view& batch, std::size_t i, bool directed) {
  const vertex_id u = batch.sources[i];
  const vertex_id v = batch.targets[i];
  return directed || u <= v ? key_of(u, v) : key_of(v, u);
}

struct time_range {
  moment earliest = never;
  moment latest = 0;
  bool is_sorted = true;

  VESPID_HOST_DEVICE time_range operator+(const time_range& other) const {
    return {minimum{}(earliest, other.earliest), maximum{}(latest, other.latest),
            is_sorted && other.is_sorted};
  }
};

device_array<timed_edge> sorted(const device_array<timed_edge>& entries, time_range times) {
  const std::size_t count = entries.size();
  auto key_room = make_array<std::uint64_t>(2 * count);
  auto place_room = make_array<std::uint32_t>(2 * count);
  double_buffer<std::uint64_t> keys{key_room.data(), key_room.data() + count};
  double_buffer<std::uint32_t> places{place_room.data(), place_room.data() + count};
  const timed_edge* const entry = entries.data();
  for_each(count, [=] VESPID_DEVICE(std::size_t i) {
    keys.current[i] = entry[i].when - times.earliest;
    places.current[i] = static_cast<std::uint32_t>(i);
  });
  sort_pairs(keys, places, count, std::bit_width(times.latest - times.earliest));
  return tabulate<timed_edge>(
      count, [=] VESPID_DEVICE(std::size_t i) { return entry[places.current[i]]; });
}

expiry_run run_of(device_array<timed_edge> entries, time_range times) {
  if (!times.is_sorted) entries = sorted(entries, times);
  return {std::move(entries), 0, times.earliest, times.latest};
}

/// Sorts `entries`, which is not empty, into a run. The run's `latest` is `never` if a time is not
/// finite.
expiry_run run_of(device_array<timed_edge> entries) {
  const time_range times =
      reduce(entries.size(), time_range{}, [entry = entries.data()] VESPID_DEVICE(std::size_t i) {
        return time_range{entry[i].when, entry[i].when,
                          i == 0 || entry[i - 1].when <= entry[i].when};
      });
  return run_of(std::move(entries), times);
}

expiry_run joined(const expiry_run& older, const expiry_run& newer) {
  const auto entry_at = [first = older.entries.data() + older.begin, split = older.size(),
                         second = newer.entries.data() + newer.begin]
      VESPID_DEVICE(std::size_t i) { return i < split ? first[i] : second[i - split]; };
  return run_of(tabulate<timed_edge>(older.size() + newer.size(), entry_at),
                {std::min(older.earliest, newer.earliest), std::max(older.latest, newer.latest),
                 older.latest <= newer.earliest});
}

/// A run holds its memory until all of it is due, so each run is a small part of the queue.
std::size_t longest_run(std::size_t entries) {
  return std::clamp<std::size_t>(entries / 8, 4096, max_batch_size);
}

/// Joins runs of like length, as a binary counter carries.
void join_short_runs(expiry_queue& queue) {
  const std::size_t longest = longest_run(queue.capacity());
  for (auto& runs = queue.runs; runs.size() > 1; runs.pop_back()) {
    expiry_run& older = runs[runs.size() - 2];
    const expiry_run& newer = runs.back();
    if (older.size() >= 2 * newer.size() || older.size() + newer.size() > longest) return;
    older = joined(older, newer);
  }
}

/// Queues the batch's updates. Erasures only make stale entries, but their times count as well.
void queue_updates(expiry_queue& queue, timed_batch& batch, bool directed) {
  const std::size_t count = batch.updates.count;
  const std::uint64_t* const times = batch.times;
  const column_type type = batch.clock.type;
  expiry_run run =
      run_of(tabulate<timed_edge>(count, [=, updates = batch.updates] VESPID_DEVICE(std::size_t i) {
        return timed_edge{checked_moment(times[i], type), edge_of(updates, i, directed)};
      }));
  if (run.latest == never) {
    const std::size_t first_bad = reduce(
        count, count,
        [=] VESPID_DEVICE(std::size_t i) {
          return checked_moment(times[i], type) == never ? i : count;
        },
        minimum{});
    throw invalid_input("update " + std::to_string(first_bad) + " has " + batch.clock.bad_time());
  }
  batch.clock.check_unit(batch.clock.time_at(run.earliest));
  const exact_time latest = batch.clock.time_at(run.latest);
  batch.now = std::max(batch.now.value_or(latest), latest);
  queue.runs.push_back(std::move(run));
}

/// What a run's front will be once the entries before some moment are gone.
struct run_front {
  std::size_t begin;
  moment earliest;
};

run_front front_from(const expiry_run& run, moment cutoff) {
  if (run.earliest >= cutoff) return {run.begin, run.earliest};
  if (run.latest < cutoff) return {run.entries.size(), never};
  return evaluate<run_front>([cutoff, entry = run.entries.data(), begin = run.begin,
                              end = run.entries.size()] VESPID_DEVICE() {
    const std::size_t first =
        partition_point(begin, end, [&](std::size_t i) { return entry[i].when < cutoff; });
    return run_front{first, entry[first].when};
  });
}

/// Each edge's latest time, in the graph and the batch together.
struct edge_clock {
  graph_ref graph;
  column_type type;
  const std::uint64_t* stored;
  /// The complements of the batch's times, so that the least is the latest.
  least_by_key_ref given;

  /// Returns 0 for an edge that is in neither the graph nor the batch.
  [[nodiscard]] VESPID_DEVICE moment latest(arc_key edge) const {
    const slot_id slot = graph.find(source_of(edge), target_of(edge));
    return maximum{}(slot == no_slot ? 0 : order_of(stored[slot], type), ~given.least(edge));
  }
};

/// The caller's updates, each with its edge's latest time, and then the erasures that are due.
struct extended_batch {
  vertex_id* sources;
  vertex_id* targets;
  update_kind* kinds;
  std::uint64_t* times;
  std::size_t* erasures;

  void take_updates(const batch_view& updates, const std::uint64_t* given,
                    const edge_clock& clock) const {
    const bool directed = clock.graph.directed();
    for_each(updates.count, [=] VESPID_DEVICE(std::size_t i) {
      const bool is_dropped = updates.drop_loops && updates.sources[i] == updates.targets[i];
      if (updates.inserts(i) && !is_dropped) {
        clock.given.offer(edge_of(updates, i, directed), ~order_of(given[i], clock.type));
      }
    });
    for_each(updates.count, [=, out = *this] VESPID_DEVICE(std::size_t i) {
      out.sources[i] = updates.sources[i];
      out.targets[i] = updates.targets[i];
      out.kinds[i] = updates.kinds == nullptr ? update_kind::insert : updates.kinds[i];
      out.times[i] = bits_of(clock.latest(edge_of(updates, i, directed)), clock.type);
    });
  }

  void take_due(std::size_t first_place, const expiry_run& run, std::size_t end,
                const edge_clock& clock) const {
    for_each(end - run.begin,
             [=, out = *this, due = run.entries.data() + run.begin] VESPID_DEVICE(std::size_t i) {
               if (clock.latest(due[i].edge) != due[i].when) return;
               const std::size_t place = first_place + add_together(*out.erasures, 1);
               out.sources[place] = source_of(due[i].edge);
               out.targets[place] = target_of(due[i].edge);
               out.kinds[place] = update_kind::erase;
             });
  }
};

changes apply_with_erasures(graph& g, const expiry_queue& queue,
                            const std::vector<run_front>& fronts, const timed_batch& batch) {
  batch_view updates = batch.updates;
  std::size_t due = 0;
  for (std::size_t i = 0; i < fronts.size(); ++i) due += fronts[i].begin - queue.runs[i].begin;

  auto ends = make_array<vertex_id>(2 * (updates.count + due));
  auto kinds = make_array<update_kind>(updates.count + due);
  auto times = make_array<std::uint64_t>(updates.count);
  auto erasures = make_zeros<std::size_t>(1);
  const extended_batch all{ends.data(), ends.data() + kinds.size(), kinds.data(), times.data(),
                           erasures.data()};
  least_by_key given(updates.count);
  const edge_clock clock{g.ref(), batch.clock.type,
                         g.ref().column<std::uint64_t>(batch.clock.column), given.ref()};
  all.take_updates(updates, batch.times, clock);
  for (std::size_t i = 0; i < fronts.size(); ++i) {
    all.take_due(updates.count, queue.runs[i], fronts[i].begin, clock);
  }

  if (due > 0) updates.count += read_back(all.erasures);
  if (updates.count > max_batch_size) {
    throw invalid_input("with the edges that expire, the batch has " +
                        std::to_string(updates.count) + " updates, and the most is " +
                        std::to_string(max_batch_size) + "; advance the time in smaller steps");
  }
  updates.sources = all.sources;
  updates.targets = all.targets;
  updates.kinds = all.kinds;
  updates.columns[batch.clock.column] = all.times;
  updates.column_types[batch.clock.column] = batch.clock.type;
  return graph_access::apply(g, updates);
}

device_array<timed_edge> timed_edges_of(const graph& g, const window_clock& clock) {
  auto entries = make_array<timed_edge>(g.num_edges());
  auto filled = make_zeros<std::size_t>(1);
  for_each_arc(g.ref(), [directed = g.directed(), entry = entries.data(), next = filled.data(),
                         type = clock.type, time = g.ref().column<std::uint64_t>(clock.column)]
               VESPID_DEVICE(arc a) {
                 if (!directed && a.source > a.target) return;
                 entry[add_together(*next, 1)] = {checked_moment(time[a.slot], type),
                                                  key_of(a.source, a.target)};
               });
  return entries;
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
expiry_queue run_queue_edges(this_backend /*on*/, const graph& g, const window_clock& clock) {
  expiry_queue queue;
  const device_array<timed_edge> edges = timed_edges_of(g, clock);
  // A sort numbers its entries with 32 bits.
  for (std::size_t first = 0; first < edges.size(); first += max_batch_size) {
    const std::span part(edges.data() + first, std::min(max_batch_size, edges.size() - first));
    const expiry_run whole = run_of({this_device(), part});
    if (whole.latest == never) {
      throw invalid_input("an edge of the graph has " + clock.bad_time());
    }
    clock.check_unit(clock.time_at(whole.earliest));
    clock.check_unit(clock.time_at(whole.latest));
    for (std::span<const timed_edge> rest = whole.entries; !rest.empty();) {
      const std::size_t count = std::min(rest.size(), longest_run(edges.size()));
      queue.runs.push_back(run_of({this_device(), rest.first(count)}));
      rest = rest.subspan(count);
    }
  }
  return queue;
}

template <>
changes run_slide(this_backend on, graph& g, expiry_queue& queue, timed_batch& batch) {
  // Repeats of an edge leave stale entries. By the time there are this many, they amortise a pass
  // over the graph.
  if (queue.capacity() > 2 * g.num_edges() + g.id_bound() / 2 + 1024 ||
      (queue.runs.empty() && g.num_edges() > 0)) {
    queue = run_queue_edges(on, g, batch.clock);
  }
  join_short_runs(queue);
  if (batch.updates.count > 0) queue_updates(queue, batch, g.directed());

  if (batch.now) batch.clock.check_unit(*batch.now);
  const moment cutoff = batch.now ? batch.clock.cutoff(*batch.now) : 0;
  std::vector<run_front> fronts;
  fronts.reserve(queue.runs.size());
  for (const expiry_run& run : queue.runs) fronts.push_back(front_from(run, cutoff));
  changes made = apply_with_erasures(g, queue, fronts, batch);

  for (std::size_t i = 0; i < fronts.size(); ++i) {
    queue.runs[i].begin = fronts[i].begin;
    queue.runs[i].earliest = fronts[i].earliest;
  }
  std::erase_if(queue.runs, [](const expiry_run& run) { return run.size() == 0; });
  return made;
}

}  // namespace vespid::detail
