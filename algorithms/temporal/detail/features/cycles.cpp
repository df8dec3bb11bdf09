// The cycles that rows close. Most rows are settled by three look-ups. The others get a search of
// their own (path_search.hpp), which leaves the hubs to sweeps (hubs.hpp).
#include <algorithm>
#include <utility>
#include <vector>

#include <vespid/algorithms/temporal/detail/features/path_search.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

struct search_job {
  window_rows all;
  std::uint32_t max_cycle;
  column_ref lengths;
  cycle_bounds* bounds = nullptr;
  hub_costs hubs;
  log_slot* cycles = nullptr;  ///< If not null, the lengths are known and the events are wanted.

  VESPID_DEVICE search_status operator()(group lanes, const search_arena& arena,
                                         std::size_t i) const {
    if (cycles != nullptr) {
      if (lengths[i] == 0) return search_status::done;
      const std::uint32_t events = static_cast<std::uint32_t>(lengths[i]) - 1;
      if (lanes.rank() == 0) cycles[i * max_cycle + events] = all.rows[i].slot;
      return path_search(lanes, arena, all.history, all.rows[i])
          .trace(events, cycles + i * max_cycle);
    }
    const auto [found, possible] = bounds[i];
    const path_search search(lanes, arena, all.history, all.rows[i],
                             possible < found ? nullptr : &hubs);
    const auto [status, events] = search.shortest(minimum{}(max_cycle, found - 1U) - 1);
    if (status == search_status::done && lanes.rank() == 0) {
      lengths[i] = events > 0 ? events + 1 : found == cycle_bounds::none ? 0 : found;
    }
    return status;
  }
};

/// Some of the rows, in any order.
struct row_queue {
  device_array<std::uint32_t> rows;
  std::size_t count = 0;
};

struct search_counts {
  std::uint32_t taken;
  std::uint32_t unfinished;
  std::uint32_t out_of_room;
};

/// Runs searches on a heap that grows, and on ever fewer groups, whenever one of them finds no
/// room.
class search_runner {
 public:
  explicit search_runner(std::size_t rows)
      : groups_(minimum{}(rows, resident_groups())),
        bytes_(min_heap_bytes + groups_ * bytes_of_group) {}

  /// Returns the rows that must run again.
  row_queue run(const search_job& job, const row_queue& queue) {
    if (bytes_ > max_heap_bytes) throw_out_of_memory(this_device(), bytes_);
    heap<> memory(bytes_);
    auto again = make_array<std::uint32_t>(queue.count);
    auto counters = make_zeros<search_counts>(1);
    run_resident<char>(
        groups_,
        [job, count = queue.count, heap = memory.ref(), row = queue.rows.data(),
         later = again.data(), counts = counters.data()] VESPID_DEVICE(grid all, char& /*shared*/) {
          const group lanes = all.lanes();
          const search_arena arena(lanes, heap);
          for (;; arena.tidy_up()) {
            const std::uint32_t k = once(lanes, [&] { return atomic_add(counts->taken, 1); });
            if (k >= count) break;
            const search_status status = job(lanes, arena, row[k]);
            if (status == search_status::done || lanes.rank() > 0) continue;
            later[atomic_add(counts->unfinished, 1)] = row[k];
            if (status == search_status::out_of_room) atomic_add(counts->out_of_room, 1);
          }
        });
    const search_counts counts = read_back(counters.data());
    if (counts.out_of_room > 0) {
      bytes_ *= 2;
      groups_ = divide_up(groups_, 4U);
    }
    return {std::move(again), counts.unfinished};
  }

 private:
  static constexpr std::size_t bytes_of_group = 32 << 10;

  std::size_t groups_;
  std::size_t bytes_;
};

/// Writes the lengths 0 and 2 where they are plain, and returns the other rows.
row_queue settle_plain_rows(const window_rows& all, std::uint32_t max_cycle, column_ref out) {
  auto open = make_array<std::uint32_t>(all.count);
  auto counter = make_zeros<std::uint32_t>(1);
  for_each(
      all.count, [=, later = open.data(), count = counter.data()] VESPID_DEVICE(std::size_t i) {
        const row_scope row = all.rows[i];
        const interval ranks{row.live.begin, row.ties};
        const auto has_events = [&](const side& end) {
          const interval places = end.find(ranks);
          return end.lists().next(places, row.slot) < places.end;
        };
        const bool may_close = row.source != row.target &&
                               has_events({all.history, row.target, true}) &&
                               has_events({all.history, row.source, false});
        const bool is_answered = may_close && all.history.first_between(row.target, row.source,
                                                                        ranks, row.slot) != no_rank;
        out[i] = is_answered ? 2 : 0;
        if (may_close && !is_answered && max_cycle > 2)
          later[add_together(*count, 1)] = static_cast<std::uint32_t>(i);
      });
  return {std::move(open), read_back(counter.data())};
}

/// Sweeps the hubs that have fallen due, for the rows that wait.
void sweep_hubs(const search_job& job, const row_queue& waiting, std::span<const vertex_id> due) {
  if (due.empty()) return;
  std::vector<vertex_id> hubs = copy_to_host(due);
  std::ranges::sort(hubs);
  hubs.erase(std::ranges::unique(hubs).begin(), hubs.end());
  for (const vertex_id hub : hubs) {
    sweep_hub(job.all, {waiting.rows.data(), waiting.count}, hub, job.max_cycle, job.bounds);
  }
  for_each(due.size(), [job, hub = due.data()] VESPID_DEVICE(std::size_t i) {
    job.hubs.mark_swept({job.all.history, hub[i], true});
    job.hubs.mark_swept({job.all.history, hub[i], false});
  });
}

}  // namespace

void fill_cycles(const window_rows& all, std::uint32_t max_cycle, column_ref out) {
  row_queue open = settle_plain_rows(all, max_cycle, out);
  if (open.count == 0) return;
  const std::size_t entries = std::size_t{2} * all.history.out.size;
  auto bounds = make_filled(all.count, cycle_bounds{});
  auto costs = make_zeros<std::uint64_t>(entries);
  auto due = make_array<vertex_id>(entries);
  auto due_count = make_zeros<std::uint32_t>(1);
  const std::uint64_t sweep_cost = (max_cycle - 1) * (entries + sweep_overhead);
  const search_job job{
      all, max_cycle, out, bounds.data(), {costs.data(), sweep_cost, due.data(), due_count.data()}};
  search_runner runner(open.count);
  for (std::size_t swept = 0; (open = runner.run(job, open)).count > 0;) {
    const std::size_t end = read_back(due_count.data());
    sweep_hubs(job, open, {due.data() + swept, end - swept});
    swept = end;
  }
}

device_array<log_slot> trace_cycles(const window_rows& all, std::uint32_t max_cycle) {
  auto lengths = make_array<double>(all.count);
  fill_cycles(all, max_cycle, {lengths.data(), 1});
  auto cycles = make_filled(all.count * max_cycle, no_log_slot);
  const search_job job{
      .all = all, .max_cycle = max_cycle, .lengths = {lengths.data(), 1}, .cycles = cycles.data()};
  row_queue open{
      tabulate<std::uint32_t>(
          all.count, [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); }),
      all.count};
  for (search_runner runner(all.count); open.count > 0;) open = runner.run(job, open);
  return cycles;
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
