// The calls that read an event graph's events.
#include <string>
#include <utility>

#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/validate.hpp>
#include <vespid/graph/events/detail/pairs.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

struct event_test {
  events_view events;
  filter_view filter;
  vertex_id source;
  vertex_id target;
  vertex_id vertex;

  [[nodiscard]] VESPID_DEVICE bool has_ends(vertex_id u, vertex_id v) const {
    return (source == no_vertex || u == source) && (target == no_vertex || v == target);
  }

  VESPID_DEVICE bool operator()(log_slot slot) const {
    const log_view& log = events.log;
    const vertex_id u = log.sources[slot];
    const vertex_id v = log.targets[slot];
    return (has_ends(u, v) || (!events.directed && has_ends(v, u))) &&
           (vertex == no_vertex || u == vertex || v == vertex) &&
           (log.kinds[slot] == event_kind::erase || filter.accepts(log, slot));
  }
};

struct some_lists {
  event_list lists[index_count];
};

/// The lists, within the range, that hold all events that the test may accept.
some_lists lists_for(const event_test& test, moment_range range) {
  return evaluate<some_lists>([=] VESPID_DEVICE() {
    const events_view& events = test.events;
    const event_list of_source = events.list(leaving, test.source, range);
    const event_list of_target = events.list(events.by_target(), test.target, range);
    if (test.source != no_vertex &&
        (test.target == no_vertex || of_source.size() <= of_target.size())) {
      return some_lists{{of_source, {}, events.list(erasures, test.source, range)}};
    }
    if (test.target != no_vertex) {
      return some_lists{{of_target, {}, events.list(erasures, test.target, range)}};
    }
    return some_lists{{events.list(leaving, test.vertex, range),
                       events.list(entering, test.vertex, range),
                       events.list(erasures, test.vertex, range)}};
  });
}

/// A loop is in both of a directed vertex's lists, and is left out of the second.
device_array<log_slot> slots_in(const some_lists& found, const log_view& log) {
  const std::size_t count =
      std::size_t{found.lists[0].size()} + found.lists[1].size() + found.lists[2].size();
  return tabulate<log_slot>(count, [=] VESPID_DEVICE(std::size_t i) {
    std::size_t list = 0;
    for (; i >= found.lists[list].size(); ++list) i -= found.lists[list].size();
    const log_slot slot = found.lists[list].slot(static_cast<std::uint32_t>(i));
    return list == entering && log.sources[slot] == log.targets[slot] ? no_log_slot : slot;
  });
}

/// In order of time, and then of number.
device_array<log_slot> slots_of(const store& own, const selection& chosen) {
  const event_test test{own.view(), chosen.filter.view(), chosen.source, chosen.target,
                        chosen.vertex};
  const log_view& log = test.events.log;
  const bool names_vertex = (chosen.source & chosen.target & chosen.vertex) != no_vertex;
  device_array<log_slot> slots =
      names_vertex ? slots_in(lists_for(test, chosen.range), log) : slots_within(log, chosen.range);
  if (names_vertex || test.filter.values.count > 0) {
    const log_slot* const slot = slots.data();
    slots = select<log_slot>(
        slots.size(),
        [=] VESPID_DEVICE(std::size_t i) { return slot[i] != no_log_slot && test(slot[i]); },
        [=] VESPID_DEVICE(std::size_t i) { return slot[i]; });
  }
  names_vertex ? sort_by_time_and_number(log, slots) : sort_by_time(log, slots);
  return slots;
}

event_table table_of(const store& own, const device_array<log_slot>& slots) {
  const std::size_t count = slots.size();
  const log_slot* const slot = slots.data();
  const log_view log = own.log.view;
  event_table table{.numbers = make_array<event_id>(count),
                    .sources = make_array<vertex_id>(count),
                    .targets = make_array<vertex_id>(count),
                    .times = {this_device(), count, sizeof(moment)},
                    .weights = make_array<double>(log.weights == nullptr ? 0 : count),
                    .kinds = make_array<update_kind>(own.latest_erasure == 0 ? 0 : count)};
  for_each(count, [=, type = own.rule.time_type, has_kinds = !table.kinds.empty(),
                   numbers = table.numbers.data(), sources = table.sources.data(),
                   targets = table.targets.data(), times = table.times.bytes.data(),
                   weights = table.weights.data(), kinds = table.kinds.data()]
           VESPID_DEVICE(std::size_t i) {
             numbers[i] = log.number(slot[i]);
             sources[i] = log.sources[slot[i]];
             targets[i] = log.targets[slot[i]];
             write_bits(times, sizeof(moment), i, bits_of(log.times[slot[i]], type));
             if (log.weights != nullptr) weights[i] = log.weights[slot[i]];
             if (has_kinds) kinds[i] = static_cast<update_kind>(log.kinds[slot[i]]);
           });
  for (std::size_t c = 0; c < max_columns; ++c) {
    const std::uint32_t width = log.widths[c];
    if (width == 0) continue;
    column_array values(this_device(), count, width);
    for_each(count,
             [=, from = log.columns[c], to = values.bytes.data()] VESPID_DEVICE(std::size_t i) {
               write_bits(to, width, i, read_bits(from, width, slot[i]));
             });
    table.columns.emplace_back(own.pairs.columns()[c].name, std::move(values));
  }
  return table;
}

/// Leaves `g` only the declared vertices, and the ends of the events.
void keep_ends(graph& g, const store& own, const device_array<log_slot>& slots,
               bool keeps_erasures) {
  const vertex_id bound = g.id_bound();
  graph_engine& engine = graph_access::engine(g);
  std::uint32_t* const absent = engine.erased_bits(bound);
  const std::size_t words = divide_up(bound, 32U);
  for_each(words, [=, declared = own.declared->view()] VESPID_DEVICE(std::size_t i) {
    const std::uint32_t below_bound = i < bound / 32 ? ~0U : (1U << bound % 32) - 1;
    absent[i] = below_bound & ~(32 * i < declared.bound ? declared.words[i] : 0);
  });
  for_each(slots.size(), [=, log = own.log.view, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
    if (log.kinds[slot[i]] == event_kind::erase && !keeps_erasures) return;
    for (const vertex_id v : {log.sources[slot[i]], log.targets[slot[i]]}) {
      const std::uint32_t bit = 1U << v % 32;
      if ((atomic_load(absent[v / 32]) & bit) != 0) atomic_and(absent[v / 32], ~bit);
    }
  });
  engine.count_erased(detail::reduce(
      words, vertex_id{0}, [=] VESPID_DEVICE(std::size_t i) { return count_bits(absent[i]); }));
}

/// How many live entries the index has, or ~0 if a list is out of order or holds a wrong event.
std::uint64_t audit_index(const events_view& events, index_name index) {
  auto totals = make_zeros<std::uint64_t>(2);
  std::uint64_t* const total = totals.data();
  for_each(events.indexes[index].rows, [=] VESPID_DEVICE(std::size_t row) {
    const auto v = static_cast<vertex_id>(row);
    const log_view& log = events.log;
    const event_list all = events.whole_list(index, v);
    const event_list live = events.list(index, v);
    bool is_right = all.size() == 0 || 2 * live.size() > all.size();
    for (std::uint32_t i = 0; i < live.size(); ++i) {
      const log_slot slot = live.slot(i);
      const bool is_source = log.sources[slot] == v && index != entering;
      const bool is_target = log.targets[slot] == v && (index != leaving || !events.directed);
      const bool follows = i == 0 || live.time(i - 1) < live.time(i) ||
                           (live.time(i - 1) == live.time(i) && live.slot(i - 1) < slot);
      is_right = is_right && follows && (is_source || is_target) &&
                 log.kinds[slot] == (index == erasures ? event_kind::erase : event_kind::insert);
    }
    atomic_add(total[0], live.size());
    if (!is_right) atomic_store(total[1], ~std::uint64_t{0});
  });
  return read_back(total) | read_back(total + 1);
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
event_table run_events(this_backend /*on*/, const store& own, const selection& chosen) {
  return table_of(own, slots_of(own, chosen));
}

template <>
event_table run_events_by_number(this_backend /*on*/, const store& own) {
  return table_of(own, slots_within(own.log.view, {own.cutoff}));
}

template <>
event_table run_events_at(this_backend /*on*/, const store& own,
                          std::span<const event_id> numbers) {
  const std::size_t count = numbers.size();
  const event_id* const number = numbers.data();
  const auto slots = tabulate<log_slot>(
      count, [=, log = own.log.view, cutoff = own.cutoff] VESPID_DEVICE(std::size_t i) {
        if (number[i] < log.first || number[i] >= log.number(log.size)) return no_log_slot;
        const auto slot = static_cast<log_slot>(number[i] - log.first);
        return log.is_within(slot, {cutoff}) ? slot : no_log_slot;
      });
  const std::size_t first_bad = detail::reduce(
      count, count,
      [=, slot = slots.data()]
      VESPID_DEVICE(std::size_t i) { return slot[i] == no_log_slot ? i : count; },
      minimum{});
  if (first_bad < count) {
    throw invalid_input("there is no live event numbered " +
                        std::to_string(read_back(number + first_bad)));
  }
  return table_of(own, slots);
}

template <>
event_table run_events_in(this_backend /*on*/, const store& own,
                          const device_array<log_slot>& slots) {
  return table_of(own, slots);
}

template <>
graph run_between(this_backend /*on*/, const store& own, const selection& chosen) {
  const graph_shape& shape = graph_access::shape(own.pairs);
  graph g({.directed = shape.directed,
           .in_edges = shape.in_edges,
           .weights = own.rule.weights,
           .columns = shape.columns,
           .num_vertices = own.pairs.id_bound(),
           .max_memory = shape.max_memory,
           .device = shape.where});
  device_array<log_slot> slots = slots_of(own, chosen);
  keep_ends(g, own, slots, chosen.filter.view().values.count == 0);
  pair_updates pairs = pairs_of(own, std::move(slots));
  pairs.batch.revives_vertices = false;
  graph_engine& engine = graph_access::engine(g);
  engine.apply(pairs.batch);
  engine.release_scratch();
  return g;
}

template <>
moment run_earliest(this_backend /*on*/, const store& own) {
  return earliest_from(own.log.view, own.cutoff);
}

template <>
void run_validate(this_backend /*on*/, const store& own) {
  const events_view events = own.view();
  const device_array<log_slot> slots = slots_within(events.log, {own.cutoff});
  require_valid(slots.size() == own.live, "its count of events is wrong");
  for (const index_name index : {leaving, entering, erasures}) {
    if (own.indexes[index]) own.indexes[index]->validate();
    const std::uint64_t expected = detail::reduce(
        slots.size(), std::uint64_t{0}, [=, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
          const log_view& log = events.log;
          const std::uint64_t ends = log.sources[slot[i]] == log.targets[slot[i]] ? 1 : 2;
          if (log.kinds[slot[i]] == event_kind::erase) return index == erasures ? ends : 0;
          if (index == erasures) return std::uint64_t{0};
          return events.directed ? 1 : index == leaving ? ends : 0;
        });
    require_valid(audit_index(events, index) == expected, "an index does not match the log");
  }
}

}  // namespace vespid::detail::events
