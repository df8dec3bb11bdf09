// A breadth-first search over events, a hop in each round. An arrival at a vertex opens a stretch
// of that vertex's list, and the events of all open stretches are visited together.
//
// Without a limit on waiting only a vertex's best arrival matters, and a better one opens just the
// events between it and the last. With a limit every arrival matters: stretches are clipped where
// they overlap, and a bit for each event says that it has been taken.
#include <vespid/algorithms/temporal/paths.hpp>

#include <algorithm>
#include <utility>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/temporal/detail/incident_events.hpp>
#include <vespid/algorithms/temporal/detail/time_limits.hpp>
#include <vespid/algorithms/temporal/detail/time_order.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

/// The places in a vertex's whole list that an arrival opens.
struct open_stretch {
  vertex_id vertex;
  std::uint32_t step;
  std::uint32_t begin;
  std::uint32_t end;
};

/// An event that a round has taken.
struct taken_event {
  log_slot slot = no_log_slot;
  vertex_id from = no_vertex;
  std::uint32_t previous = path_step::none;
};

struct path_search {
  events_view events;
  time_order order;
  moment_range range;
  filter_view filter;
  std::uint32_t* taken;  ///< Two bits an event, one for each end; null without a limit on waiting.
  // By vertex. Times are as time_order::rank gives them.
  moment* best;
  moment* offered;
  std::uint64_t* winner;  ///< The complement of the round, and then the first item with that offer.
  std::uint32_t* hops;
  event_id* event;
  vertex_id* parent;
  std::uint32_t* last_step;

  [[nodiscard]] VESPID_DEVICE open_stretch open(vertex_id v, std::uint32_t step,
                                                moment_range times) const {
    const event_list list = events.whole_list(order.index(events), v);
    const std::uint32_t begin = list.count_before(maximum{}(times.from, range.from));
    return {v, step, begin, maximum{}(begin, list.count_before(minimum{}(times.to, range.to)))};
  }

  [[nodiscard]] VESPID_DEVICE vertex_id end_of(taken_event step) const {
    return events.log.other_end(step.slot, step.from);
  }
  [[nodiscard]] VESPID_DEVICE moment rank_of(taken_event step) const {
    return order.rank(events.log.times[step.slot]);
  }

  /// Takes an event, unless it leads nowhere new.
  [[nodiscard]] VESPID_DEVICE taken_event take(const open_stretch& from,
                                               std::uint32_t index) const {
    const log_slot slot =
        events.whole_list(order.index(events), from.vertex).slot(from.begin + index);
    const taken_event step{slot, from.vertex, from.step};
    const vertex_id v = end_of(step);
    const bool is_better = rank_of(step) < best[v];
    if (!(taken == nullptr ? is_better : hops[v] != 0) || !filter.accepts(events.log, slot))
      return {};
    if (taken != nullptr) {
      const std::uint32_t bit = 1U << (slot % 16 * 2 + (events.log.sources[slot] == v ? 1 : 0));
      if ((atomic_or(taken[slot / 16], bit) & bit) != 0) return {};
    }
    if (is_better) lower_to(offered[v], rank_of(step));
    return step;
  }

  /// Records the step that an event makes, and returns what it opens.
  [[nodiscard]] VESPID_DEVICE open_stretch arrive(taken_event step, std::uint32_t number, bool wins,
                                                  std::uint32_t round) const {
    const vertex_id v = end_of(step);
    moment_range times = order.next(events.log.times[step.slot]);
    if (taken == nullptr && best[v] != never) {
      const moment_range before = order.next(order.rank(best[v]));
      times = order.backward ? moment_range{before.to, times.to}
                             : moment_range{times.from, before.from};
    }
    if (wins) {
      best[v] = rank_of(step);
      hops[v] = round;
      event[v] = events.log.number(step.slot);
      parent[v] = step.from;
      last_step[v] = number;
    }
    return open(v, number, times);
  }
};

struct farthest_place {
  arc_key place = 0;

  VESPID_HOST_DEVICE farthest_place operator+(farthest_place other) const {
    return {maximum{}(place, other.place)};
  }
};

/// The same places of each list, each in one stretch only.
device_array<open_stretch> without_overlaps(const device_array<open_stretch>& stretches,
                                            vertex_id id_bound) {
  const std::size_t count = stretches.size();
  const open_stretch* const given = stretches.data();
  auto starts = tabulate<arc_key>(
      count, [=] VESPID_DEVICE(std::size_t i) { return key_of(given[i].vertex, given[i].begin); });
  auto order = tabulate<std::uint32_t>(
      count, [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  sort_arrays(starts, order, 32 + bit_width(id_bound));
  auto clipped = make_array<open_stretch>(count);
  const std::uint32_t* const at = order.data();
  scan<farthest_place>(
      count,
      [=] VESPID_DEVICE(std::size_t i) {
        return farthest_place{key_of(given[at[i]].vertex, given[at[i]].end)};
      },
      [=, out = clipped.data()]
      VESPID_DEVICE(std::size_t i, farthest_place before, farthest_place) {
        open_stretch own = given[at[i]];
        if (source_of(before.place) == own.vertex) {
          own.begin = minimum{}(maximum{}(own.begin, target_of(before.place)), own.end);
        }
        out[i] = own;
      });
  return clipped;
}

struct step_tree {
  device_array<path_step> steps;
  std::size_t size = 0;

  void make_room(std::size_t more) {
    if (size + more <= steps.size()) return;
    auto larger = make_array<path_step>(std::max(size + more, 2 * size));
    runtime_of(this_device()).copy(larger.data(), steps.data(), size * sizeof(path_step));
    steps = std::move(larger);
  }
};

/// Takes the events of the open stretches, and returns the stretches that those open.
device_array<open_stretch> take_hop(const path_search& search,
                                    const device_array<open_stretch>& open, std::uint32_t round,
                                    step_tree& tree) {
  const open_stretch* const stretch = open.data();
  const flat_lists items = flatten(
      open.size(), [=] VESPID_DEVICE(std::size_t i) { return stretch[i].end - stretch[i].begin; });
  auto all_taken = make_array<taken_event>(items.items);
  taken_event* const taken = all_taken.data();
  for_each_item(items, [=] VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t index) {
    taken[item] = search.take(stretch[i], index);
  });

  const std::uint64_t mark = std::uint64_t{~round} << 32;
  for_each(items.items, [=] VESPID_DEVICE(std::size_t item) {
    if (taken[item].slot == no_log_slot) return;
    const vertex_id v = search.end_of(taken[item]);
    const moment rank = search.rank_of(taken[item]);
    if (rank == search.offered[v] && rank < search.best[v])
      atomic_min(search.winner[v], mark | item);
  });
  const auto wins = [=] VESPID_DEVICE(std::size_t item) {
    return search.winner[search.end_of(taken[item])] == (mark | item);
  };
  const auto going_on = select<std::uint32_t>(
      items.items,
      [=] VESPID_DEVICE(std::size_t item) {
        return taken[item].slot != no_log_slot && (search.taken != nullptr || wins(item));
      },
      [] VESPID_DEVICE(std::size_t item) { return static_cast<std::uint32_t>(item); });

  tree.make_room(going_on.size());
  const std::size_t first = std::exchange(tree.size, tree.size + going_on.size());
  return tabulate<open_stretch>(
      going_on.size(),
      [=, item = going_on.data(), steps = tree.steps.data()] VESPID_DEVICE(std::size_t i) {
        const taken_event step = taken[item[i]];
        steps[first + i] = {search.events.log.number(step.slot), step.previous};
        return search.arrive(step, static_cast<std::uint32_t>(first + i), wins(item[i]), round);
      });
}

device_array<open_stretch> open_origins(const path_search& search,
                                        std::span<const vertex_id> origins, vertex_id id_bound) {
  for_each(origins.size(), [=, origin = origins.data()] VESPID_DEVICE(std::size_t i) {
    atomic_store(search.hops[origin[i]], 0);
    atomic_store(search.best[origin[i]], 0);
  });
  return select<open_stretch>(
      id_bound, [=] VESPID_DEVICE(std::size_t v) { return search.hops[v] == 0; },
      [=] VESPID_DEVICE(std::size_t v) {
        return search.open(static_cast<vertex_id>(v), path_step::none, {});
      });
}

/// Fills in the result's times, and counts the vertices that have one.
vertex_id report_times(const path_search& search, moment at_origins, column_type type,
                       temporal_paths& result) {
  return detail::reduce(
      result.hops.size(), vertex_id{0},
      [=, times = result.time.bytes.data()] VESPID_DEVICE(std::size_t v) {
        const bool is_reached = search.hops[v] != temporal_paths::unreached;
        const moment when = search.hops[v] == 0 ? at_origins : search.order.rank(search.best[v]);
        write_bits(times, sizeof(moment), v, result_bits(is_reached ? when : never, type));
        return is_reached ? 1U : 0U;
      });
}

template <class T>
device_array<T> all_ones(std::size_t count) {
  auto array = make_array<T>(count);
  fill_bytes(array.data(), count, 0xFF);
  return array;
}

}  // namespace
}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events

namespace vespid::detail {

temporal_paths run_temporal_paths(this_backend /*on*/, const event_graph& g,
                                  std::span<const vertex_id> origins,
                                  const temporal_path_options& options, bool backward) {
  using namespace events;
  const store& own = access::of(g);
  const event_clock clock = own.clock();
  moment_range range = checked_range(own, options.start, options.end);
  if (options.end) range.to = clock.first_after(*options.end);
  const event_filter filter(own, options.where);
  const time_order order{backward, options.inclusive, longest_wait(own, options.max_wait)};
  staging copies(this_device());
  origins = copies.bring(origins);
  check_vertices(g.graph().ref(), origins, backward ? "target" : "source");

  const vertex_id bound = g.graph().id_bound();
  temporal_paths result{.time = {this_device(), bound, sizeof(moment)},
                        .hops = all_ones<std::uint32_t>(bound),
                        .event = all_ones<event_id>(bound),
                        .parent = all_ones<vertex_id>(bound),
                        .last_step = all_ones<std::uint32_t>(bound),
                        .is_backward = backward};
  auto ranks = all_ones<std::uint64_t>(3 * std::size_t{bound});
  auto taken = make_zeros<std::uint32_t>(options.max_wait ? own.log.view.size / 16 + 1 : 0);
  const path_search search{own.view(),
                           order,
                           range,
                           filter.view(),
                           taken.data(),
                           ranks.data(),
                           ranks.data() + bound,
                           ranks.data() + 2 * std::size_t{bound},
                           result.hops.data(),
                           result.event.data(),
                           result.parent.data(),
                           result.last_step.data()};

  step_tree tree;
  device_array<open_stretch> open = open_origins(search, origins, bound);
  for (std::uint32_t round = 0; !open.empty() && round < options.max_hops.value_or(~0U); ++round) {
    if (options.max_wait) open = without_overlaps(open, bound);
    open = take_hop(search, open, round + 1, tree);
  }
  result.steps = std::move(tree.steps);

  const std::optional<exact_time> end = options.end ? options.end : own.now;
  const moment at_origins = backward        ? (end ? clock.first_after(*end) - 1 : never)
                            : options.start ? clock.first_from(*options.start)
                                            : earliest_from(own.log.view, own.cutoff);
  result.reached = report_times(search, at_origins, clock.type(), result);
  return result;
}

std::vector<event_id> run_path(this_backend /*on*/, const temporal_paths& paths, vertex_id v) {
  if (v >= paths.hops.size()) refuse_vertex("the end of the path", v);
  const std::uint32_t hops = read_back(paths.hops.data() + v);
  if (hops == temporal_paths::unreached) {
    throw invalid_input(message("no time-respecting path leads ") +
                        (paths.is_backward ? "from " : "to ") + message::vertex{.id = v});
  }
  auto path = make_array<event_id>(hops);
  for_each(1, [=, backward = paths.is_backward, last = paths.last_step.data() + v,
               steps = paths.steps.data(), out = path.data()] VESPID_DEVICE(std::size_t) {
    for (std::uint32_t i = 0, step = *last; i < hops; ++i, step = steps[step].previous) {
      out[backward ? i : hops - 1 - i] = steps[step].event;
    }
  });
  return path.to_host();
}

}  // namespace vespid::detail
