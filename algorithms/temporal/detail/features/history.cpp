// Many rows take all events of their range of time from the log. A few rows take only those near
// their ends, from the store's indexes, so that a small batch does not pay for the whole window.
#include <vespid/algorithms/temporal/detail/features/history.hpp>

#include <optional>
#include <utility>
#include <vector>

#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail::events::inline VESPID_BACKEND::patterns {
namespace {

/// With more events than this in the range for each row, the indexes are the cheaper way. They take
/// more launches, which cost a GPU as much as sorting many events.
constexpr std::size_t events_for_each_row = group::size == 1 ? 64 : 512;

struct running_now {
  moment when = 0;

  VESPID_HOST_DEVICE running_now operator+(running_now other) const {
    return {maximum{}(when, other.when)};
  }
};

/// For each event of the last append, the cutoff that it would have met had they come one by one.
/// Empty if no event of the append can tell that from the cutoff before it.
device_array<moment> cutoffs_on_arrival(const store& own) {
  const append_start start = own.last_append;
  if (!own.window || start.is_in_order) return {};
  const log_view& log = own.log.view;
  const auto first = static_cast<log_slot>(start.first_event - log.first);
  auto cutoffs = make_array<moment>(log.size - first);
  scan<running_now>(
      cutoffs.size(),
      [times = log.times + first] VESPID_DEVICE(std::size_t i) { return running_now{times[i]}; },
      [start, at_end = own.cutoff, window = own.clock().shift(*own.window), out = cutoffs.data()]
      VESPID_DEVICE(std::size_t i, running_now before, running_now arriving) {
        const moment cutoff = window.before((before + arriving).when);
        out[i] = maximum{}(start.cutoff, minimum{}(cutoff, at_end));
      });
  return cutoffs;
}

struct row_survey {
  std::size_t first_refused = ~std::size_t{0};
  moment_range needed{never, 0};
  log_slot end_slot = 0;

  VESPID_HOST_DEVICE row_survey operator+(const row_survey& other) const {
    return {minimum{}(first_refused, other.first_refused),
            {minimum{}(needed.from, other.needed.from), maximum{}(needed.to, other.needed.to)},
            maximum{}(end_slot, other.end_slot)};
  }
};

/// Fills `rows`, and finds the times and slots that they look back on.
row_survey locate_rows(const store& own, time_shift longest, event_id first,
                       const event_id* numbers, device_array<row_event>& rows) {
  const device_array<moment> cutoffs = cutoffs_on_arrival(own);
  const row_survey found = detail::reduce(
      rows.size(), row_survey{},
      [=, log = own.log.view, start = own.last_append, row = rows.data(),
       cutoff = cutoffs.empty() ? nullptr : cutoffs.data()] VESPID_DEVICE(std::size_t i) {
        const event_id number = numbers == nullptr ? first + static_cast<event_id>(i) : numbers[i];
        if (number < log.first || number >= log.number(log.size)) return row_survey{i};
        const auto slot = static_cast<log_slot>(number - log.first);
        const bool is_dropped = log.kinds[slot] == event_kind::dropped;
        const bool is_recent = number >= start.first_event;
        const moment when = log.times[slot];
        const moment from = is_dropped ? when : longest.before(when);
        if (!is_recent && start.had_lost_events && from < start.cutoff) return row_survey{i};

        row[i] = {slot, is_dropped                       ? never
                        : is_recent && cutoff != nullptr ? cutoff[number - start.first_event]
                                                         : start.cutoff};
        if (when < row[i].live_from) return row_survey{};
        return row_survey{.needed = {maximum{}(from, row[i].live_from), when + 1},
                          .end_slot = slot};
      });
  if (const std::size_t i = found.first_refused; i < rows.size()) {
    refuse_row(own, numbers == nullptr ? first + static_cast<event_id>(i) : read_back(numbers + i));
  }
  return found;
}

/// How many events a search of the log for this range would read.
std::size_t events_to_read(const log_view& log, moment_range range) {
  const std::size_t blocks =
      detail::reduce(log.size / block_events, std::size_t{0}, [=] VESPID_DEVICE(std::size_t i) {
        return std::size_t{log.blocks[i].earliest < range.to && log.blocks[i].latest >= range.from};
      });
  return (blocks + 1) * block_events;
}

/// Names one list of one of the store's indexes.
VESPID_DEVICE std::uint64_t index_list(index_name index, vertex_id v) {
  return std::uint64_t{v} << 1 | index;
}

/// The live events of these lists, in which one may be named many times.
device_array<log_slot> events_of_lists(const events_view& events, device_array<std::uint64_t> names,
                                       moment_range range, vertex_id id_bound) {
  sort_array(names, bit_width(id_bound) + 1);
  const auto lists =
      tabulate<event_list>(names.size(), [=, name = names.data()] VESPID_DEVICE(std::size_t i) {
        if (i > 0 && name[i] == name[i - 1]) return event_list{};
        return events.list(static_cast<index_name>(name[i] & 1),
                           static_cast<vertex_id>(name[i] >> 1), range);
      });
  const event_list* const list = lists.data();
  const flat_lists all =
      flatten(lists.size(), [=] VESPID_DEVICE(std::size_t i) { return list[i].size(); });
  auto slots = make_array<log_slot>(all.items);
  for_each_item(all, [=, slot = slots.data()]
                VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t k) {
                  slot[item] = list[i].slot(k);
                });
  return slots;
}

/// The live events that leave the vertices at which these events arrive.
device_array<log_slot> events_onward(const events_view& events, const device_array<log_slot>& slots,
                                     moment_range range, vertex_id id_bound) {
  const std::size_t ends = events.directed ? 1 : 2;
  auto names = tabulate<std::uint64_t>(
      ends * slots.size(), [=, log = events.log, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
        return index_list(leaving, (i % ends == 0 ? log.targets : log.sources)[slot[i / ends]]);
      });
  return events_of_lists(events, std::move(names), range, id_bound);
}

/// The events at the rows' ends, and on all paths that leave their targets and may be in a cycle,
/// in any order and with repeats. Nothing if they are more than `most`.
std::optional<device_array<log_slot>> events_near(const store& own, const feature_plan& plan,
                                                  const device_array<row_event>& rows,
                                                  moment_range range, std::size_t most) {
  const events_view events = own.view();
  const vertex_id id_bound = own.pairs.id_bound();
  const row_event* const row = rows.data();
  auto sides = tabulate<std::uint64_t>(side_count * rows.size(), [=] VESPID_DEVICE(std::size_t i) {
    const vertex_id* const ends = i % side_count < 2 ? events.log.sources : events.log.targets;
    return index_list(i % 2 == 0 ? leaving : events.by_target(), ends[row[i / side_count].slot]);
  });
  // The indexes may have dropped what the last append expired, so all of that comes from the log.
  const auto expired = slots_within(events.log, {range.from, minimum{}(range.to, own.cutoff)});
  auto found = joined(expired, events_of_lists(events, std::move(sides), range, id_bound));
  if (plan.max_cycle > 3) {
    auto reached =
        tabulate<log_slot>(rows.size(), [=] VESPID_DEVICE(std::size_t i) { return row[i].slot; });
    reached = joined(expired, events_onward(events, reached, range, id_bound));
    // A path's first and last events are at the row's ends, and these are the ones between.
    for (std::uint32_t hop = 3; hop < plan.max_cycle && found.size() <= most; ++hop) {
      reached = events_onward(events, reached, range, id_bound);
      found = joined(found, reached);
    }
  }
  if (found.size() > most) return std::nullopt;
  return found;
}

/// The insertions that the rows may need, ascending.
device_array<log_slot> slots_needed(const store& own, const feature_plan& plan,
                                    const device_array<row_event>& rows, const row_survey& wanted) {
  if (wanted.needed.from >= wanted.needed.to) return {};
  log_view log = own.log.view;
  log.size = wanted.end_slot;
  const std::size_t in_range = events_to_read(log, wanted.needed);
  std::optional<device_array<log_slot>> near;
  if (rows.size() * events_for_each_row < in_range) {
    near = events_near(own, plan, rows, wanted.needed, in_range);
  }
  if (!near && own.latest_erasure < wanted.needed.from) return slots_within(log, wanted.needed);

  const device_array<log_slot> slots = near ? std::move(*near) : slots_within(log, wanted.needed);
  auto sorted = tabulate<std::uint64_t>(
      slots.size(), [slot = slots.data()] VESPID_DEVICE(std::size_t i) { return slot[i]; });
  if (near) sort_array(sorted, bit_width(own.log.view.size));
  const std::uint64_t* const slot = sorted.data();
  return select<log_slot>(
      sorted.size(),
      [=] VESPID_DEVICE(std::size_t i) {
        return slot[i] < log.size && (i == 0 || slot[i] != slot[i - 1]) &&
               log.kinds[slot[i]] == event_kind::insert;
      },
      [=] VESPID_DEVICE(std::size_t i) { return static_cast<log_slot>(slot[i]); });
}

/// Gives each of the three sets of lists, which are equally long, its tree.
device_array<totals> build_trees(history_view& history, bool directed) {
  constexpr unsigned bits = totalled_lists::level_bits;
  const std::uint32_t size = history.out.size;
  const std::size_t trees = directed ? 3 : 2;
  const std::size_t nodes_of_tree = size / ((1U << bits) - 1);
  auto nodes = make_array<totals>(trees * nodes_of_tree);
  const auto plant = [&](totalled_lists& lists, std::size_t tree) {
    lists.events = history.events;
    lists.nodes = nodes.data() + tree * nodes_of_tree;
    std::uint32_t start = 0;
    for (unsigned level = 1; level < totalled_lists::most_levels; ++level) {
      lists.level_starts[level] = std::exchange(start, start + (size >> level * bits));
    }
  };
  plant(history.out, 0);
  plant(history.pairs, 1);
  plant(history.in, directed ? 2 : 0);
  for (unsigned level = 1; level < totalled_lists::most_levels; ++level) {
    const std::size_t count = size >> level * bits;
    for_each(trees * count, [history, level, count] VESPID_DEVICE(std::size_t i) {
      const totalled_lists& lists = i < count       ? history.out
                                    : i < 2 * count ? history.pairs
                                                    : history.in;
      const auto first = static_cast<std::uint32_t>(i % count) << level * bits;
      totals sum;
      for (std::uint32_t child = 0; child < 1U << bits; ++child) {
        sum = sum + lists.totals_at(level - 1, first + (child << (level - 1) * bits));
      }
      lists.node(level, first) = sum;
    });
  }
  return nodes;
}

}  // namespace

history::history(const store& own, const feature_plan& plan, std::size_t rows, event_id first,
                 const event_id* numbers)
    : log_(own.log.view), rows_(make_array<row_event>(rows)) {
  const row_survey wanted = locate_rows(own, plan.windows[plan.longest], first, numbers, rows_);
  events_ = rank_events(log_, slots_needed(own, plan, rows_, wanted));
  const ranked_events events{events_.data(), static_cast<event_rank>(events_.size())};
  const bool directed = own.pairs.directed();
  const vertex_id id_bound = own.pairs.id_bound();
  out_ = timelines(events, listed_by::source, !directed, id_bound);
  if (directed) in_ = timelines(events, listed_by::target, false, id_bound);
  pairs_ = timelines(events, listed_by::pair, !directed, id_bound);
  view_ = {events, {out_.view()}, {(directed ? in_ : out_).view()}, {pairs_.view()}};
  nodes_ = build_trees(view_, directed);
}

device_array<row_scope> history::scopes(time_shift window) const {
  return tabulate<row_scope>(rows_.size(), [window, log = log_, events = view_.events,
                                            rows = rows_.data()] VESPID_DEVICE(std::size_t i) {
    const auto [slot, live_from] = rows[i];
    const moment when = log.times[slot];
    row_scope row{when, log.sources[slot], log.targets[slot], slot, {}, {}, 0};
    if (when < live_from) return row;
    const moment start = window.before(when);
    const event_rank own = partition_point(0U, events.size, [&](event_rank r) {
      return events[r].time < when || (events[r].time == when && events[r].slot < slot);
    });
    row.window = {partition_point(0U, own, [&](event_rank r) { return events[r].time < start; }),
                  own};
    row.live = {live_from > start ? events.first_from(live_from, own) : row.window.begin, own};
    row.ties = events.first_from(when, own);
    return row;
  });
}

}  // namespace vespid::detail::events::inline VESPID_BACKEND::patterns
