// The cycles that rows close. Most rows are settled by three look-ups, those of a hot pair by a
// sweep (open_rows.hpp), and the rest by a search of their own (path_search.hpp).
#include <utility>

#include <vespid/algorithms/temporal/detail/features/open_rows.hpp>
#include <vespid/algorithms/temporal/detail/features/path_search.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

/// A path that starts at the hot pair's target.
struct path_start {
  /// The vertex at which the path ends, and one more than its first event's rank, or 0 if there is
  /// no path. Vertices rise along the lists, so a running maximum starts afresh with each list.
  arc_key key = 0;
  log_slot last_slot = 0;  ///< The greatest among its events.

  [[nodiscard]] VESPID_HOST_DEVICE bool starts_from(event_rank rank) const {
    return target_of(key) > rank;
  }
  VESPID_HOST_DEVICE path_start operator+(const path_start& other) const {
    const bool is_better = key != other.key ? key > other.key : last_slot < other.last_slot;
    return is_better ? *this : other;
  }
};

/// For each entry of the lists by target, the path that starts latest of those that end with that
/// entry or an earlier one of its list. They have one event more at most than those of `shorter`.
device_array<path_start> longer_paths(const history_view& history, vertex_id origin,
                                      const device_array<path_start>& shorter) {
  auto paths = tabulate<path_start>(
      history.in.size, [history, origin, known = shorter.empty() ? nullptr : shorter.data()]
      VESPID_DEVICE(std::size_t place) {
        const timelines_view& in = history.in;
        const event_rank rank = in.ranks[place];
        const ranked_event& event = history.events[rank];
        const vertex_id to = source_of(in.keys[place]);
        const vertex_id from = event.other_end(to);
        if (from == origin) return path_start{key_of(to, rank + 1), event.slot};
        const std::uint32_t end =
            known == nullptr ? 0 : in.place_of(list_of(from), history.events.first_tie(rank));
        if (end == 0 || in.keys[end - 1] != list_of(from)) return path_start{key_of(to, 0)};
        return path_start{key_of(to, target_of(known[end - 1].key)),
                          maximum{}(known[end - 1].last_slot, event.slot)};
      });
  path_start* const path = paths.data();
  scan<path_start>(
      paths.size(), [=] VESPID_DEVICE(std::size_t i) { return path[i]; },
      [=]
      VESPID_DEVICE(std::size_t i, path_start before, path_start own) { path[i] = before + own; });
  return paths;
}

/// The sweep's paths may have events that came too late for a row. So where it finds none, there is
/// none, but a row whose paths all have such events stays open.
void sweep_cycles(const window_rows& all, const open_rows& open, arc_key pair,
                  std::uint32_t max_cycle, column_ref out) {
  auto rows = select<std::uint32_t>(
      open.count,
      [pair, scope = all.rows, row = open.rows.data()] VESPID_DEVICE(std::size_t k) {
        return key_of(scope[row[k]].source, scope[row[k]].target) == pair;
      },
      [row = open.rows.data()] VESPID_DEVICE(std::size_t k) { return row[k]; });
  // An open row has no cycle of two events, so the first paths only serve to be extended.
  device_array<path_start> paths = longer_paths(all.history, target_of(pair), {});
  auto doubts = make_zeros<bool>(rows.size());
  for (std::uint32_t length = 3; length <= max_cycle; ++length) {
    paths = longer_paths(all.history, target_of(pair), paths);
    for_each(rows.size(), [=, row_at = rows.data(), path = paths.data(),
                           doubt = doubts.data()] VESPID_DEVICE(std::size_t k) {
      double& answer = out[row_at[k]];
      if (answer != unanswered || doubt[k]) return;
      const row_scope row = all.rows[row_at[k]];
      const interval last = all.history.in.find(list_of(row.source), {row.live.begin, row.ties});
      // Late events are mostly near the row's own time, so ever earlier paths are tried.
      for (std::uint64_t back = 1; back <= last.size(); back *= 2) {
        const path_start found = path[last.end - back];
        if (!found.starts_from(row.live.begin)) break;
        doubt[k] = found.last_slot >= row.slot;
        if (doubt[k]) continue;
        answer = length;
        return;
      }
      if (length == max_cycle && !doubt[k]) answer = 0;
    });
  }
}

struct search_job {
  window_rows all;
  std::uint32_t max_cycle;
  column_ref lengths;
  log_slot* cycles = nullptr;  ///< If not null, the lengths are known and the events are wanted.

  /// Returns false if the arena had no room.
  VESPID_DEVICE bool operator()(group lanes, const search_arena& arena, std::size_t i) const {
    const double known = lengths[i];
    if (cycles == nullptr ? known != unanswered : known == 0) return true;
    const path_search search(lanes, arena, all.history, all.rows[i]);
    if (cycles != nullptr) {
      const std::uint32_t events = static_cast<std::uint32_t>(known) - 1;
      if (lanes.rank() == 0) cycles[i * max_cycle + events] = all.rows[i].slot;
      return search.trace(events, cycles + i * max_cycle);
    }
    const std::uint32_t events = search.shortest(max_cycle - 1);
    if (events == path_search::out_of_room) return false;
    if (lanes.rank() == 0) lengths[i] = events == 0 ? 0 : events + 1;
    return true;
  }
};

struct search_counts {
  std::uint32_t taken;
  std::uint32_t failed;
};

/// Runs the job for the first `count` of `rows`. Those that find no room run again, with fewer
/// groups on a larger heap.
void search_rows(const search_job& job, device_array<std::uint32_t> rows, std::size_t count) {
  constexpr std::size_t bytes_of_group = 32 << 10;
  std::size_t groups = minimum{}(count, resident_groups());
  for (std::size_t bytes = min_heap_bytes + groups * bytes_of_group; count > 0; bytes *= 2) {
    if (bytes > max_heap_bytes) throw_out_of_memory(this_device(), bytes);
    heap<> memory(bytes);
    auto failed = make_array<std::uint32_t>(count);
    auto counters = make_zeros<search_counts>(1);
    run_resident<char>(
        groups, [job, count, heap = memory.ref(), row = rows.data(), again = failed.data(),
                 counts = counters.data()] VESPID_DEVICE(grid all, char& /*shared*/) {
          const group lanes = all.lanes();
          const search_arena arena(lanes, heap);
          for (;; arena.tidy_up()) {
            const std::uint32_t k = once(lanes, [&] { return atomic_add(counts->taken, 1); });
            if (k >= count) break;
            if (!job(lanes, arena, row[k]) && lanes.rank() == 0) {
              again[atomic_add(counts->failed, 1)] = row[k];
            }
          }
        });
    count = read_back(counters.data()).failed;
    rows = std::move(failed);
    groups = minimum{}(count, divide_up(groups, 4U));
  }
}

}  // namespace

void fill_cycles(const window_rows& all, std::uint32_t max_cycle, column_ref out) {
  open_rows open = look_at_rows(all, [=] VESPID_DEVICE(std::size_t i, const open_rows_ref& later) {
    const history_view& history = all.history;
    const row_scope row = all.rows[i];
    const interval ranks{row.live.begin, row.ties};
    out[i] = 0;
    if (row.source == row.target) return;
    const std::uint32_t first = history.out.find(list_of(row.target), ranks).size();
    const std::uint32_t last = first == 0 ? 0 : history.in.find(list_of(row.source), ranks).size();
    if (last == 0) return;
    if (history.first_between(row.target, row.source, ranks, row.slot) != no_rank) {
      out[i] = 2;
    } else if (max_cycle > 2) {
      out[i] = unanswered;
      later.add(i, row, minimum{}(first, last));
    }
  });
  for (const arc_key pair : open.hot_pairs) sweep_cycles(all, open, pair, max_cycle, out);
  search_rows({all, max_cycle, out}, std::move(open.rows), open.count);
}

device_array<log_slot> trace_cycles(const window_rows& all, std::uint32_t max_cycle) {
  auto lengths = make_array<double>(all.count);
  fill_cycles(all, max_cycle, {lengths.data(), 1});
  auto cycles = make_filled(all.count * max_cycle, no_log_slot);
  auto rows = tabulate<std::uint32_t>(
      all.count, [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  search_rows({all, max_cycle, {lengths.data(), 1}, cycles.data()}, std::move(rows), all.count);
  return cycles;
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
