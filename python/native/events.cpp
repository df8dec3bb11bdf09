// Event graphs, sliding windows and their history.

#include <vespid/graph/events/detail/store.hpp>
#include <vespid/graph/sliding_window.hpp>

#include "batches.hpp"
#include "event_tables.hpp"
#include "times.hpp"

namespace vespid::python {
namespace {

using events_access = detail::events::access;

event_graph& events_in(event_graph& events) { return events; }
event_graph& events_in(sliding_window& window) { return const_cast<event_graph&>(window.events()); }

appended append_to(event_graph& events, const edge_batch& rows, const array& times) {
  return events.append(rows, as_times(times));
}
appended append_to(sliding_window& window, const edge_batch& rows, const array& times) {
  return times.type() == element::float64 ? window.apply(rows, times.as<double>())
                                          : window.apply(rows, times.as<std::int64_t>());
}

// `times` has the spec of the graph's column, which its first dates decide.
template <class Owner>
auto append(Owner& owner, const batch& updates, const column_values& times) {
  std::vector<column_values> columns = updates.columns;
  columns.push_back(times);
  const appended made = with_specs(owner.graph(), std::move(columns), [&](auto coded) {
    return updates.pairs.checked([&](auto... ids) {
      return append_to(owner, updates.view(ids..., coded.first(updates.columns.size())),
                       times.second);
    });
  });
  return std::tuple(static_cast<const changes&>(made), made.first_event, made.too_old);
}

template <class Owner>
void bind_appending(nb::class_<Owner>& owners) {
  owners.def_prop_ro("graph", [](const Owner& owner) -> const graph& { return owner.graph(); })
      .def("append", &append<Owner>, without_gil)
      .def(
          "advance_to",
          [](Owner& owner, const column_spec& spec, number time) {
            return with_specs(owner.graph(), {{spec, std::vector<double>()}}, [&](auto /*coded*/) {
              return owner.advance_to(as_time(time).value_or(0));
            });
          },
          without_gil)
      .def(
          "declare_vertices",
          [](Owner& owner, const array& vertices) { owner.declare_vertices(vertices.ids()); },
          without_gil)
      .def(
          "replace_columns",
          [](Owner& owner, std::vector<column_spec> columns) {
            events_access::replace_columns(events_in(owner), std::move(columns));
          },
          without_gil);
}

void bind_event_queries(nb::module_& module) {
  using maybe = std::optional<number>;
  nb::class_<column_filter>(module, "ColumnFilter")
      .def(
          "__init__",
          [](column_filter* self, std::string column, const std::vector<nb::bytes>& texts,
             const std::vector<number>& numbers, const maybe& least, const maybe& most) {
            new (self) column_filter{std::move(column), {}, {}, as_time(least), as_time(most)};
            for (const nb::bytes& text : texts) self->texts.emplace_back(text.c_str(), text.size());
            for (const number value : numbers) self->numbers.push_back(as_time(value).value_or(0));
          },
          "column"_a, "texts"_a, "numbers"_a, "least"_a.none(), "most"_a.none());
  nb::class_<event_query>(module, "EventQuery")
      .def(
          "__init__",
          [](event_query* self, const maybe& start, const maybe& end,
             std::vector<column_filter> where, std::optional<vertex_id> source,
             std::optional<vertex_id> target, std::optional<vertex_id> vertex) {
            new (self)
                event_query{as_time(start), as_time(end), std::move(where), source, target, vertex};
          },
          "start"_a.none(), "end"_a.none(), "where"_a, "source"_a.none(), "target"_a.none(),
          "vertex"_a.none());
}

void bind_event_state(nb::module_& module) {
  using maybe = std::optional<number>;
  nb::class_<event_state>(module, "EventState")
      .def(
          "__init__",
          [](event_state* self, const maybe& window, std::optional<time_unit> unit,
             const maybe& now, const maybe& whole_from, event_id next_event,
             on_duplicate duplicates, std::tuple<bool, bool, bool, bool> flags) {
            const auto [rule_is_chosen, rule_is_open, counts, times_are_chosen] = flags;
            new (self) event_state{{},           as_time(now), as_time(whole_from),
                                   next_event,   duplicates,   rule_is_chosen,
                                   rule_is_open, counts,       times_are_chosen};
            if (const auto length = as_time(window)) self->window.emplace(*length).unit = unit;
          },
          "window"_a.none(), "unit"_a.none(), "now"_a.none(), "whole_from"_a.none(), "next_event"_a,
          "duplicates"_a, "flags"_a)
      .def("fields", [](const event_state& state) {
        const time_length window = state.window.value_or(0);
        return std::tuple(state.window ? maybe(as_number(window.count)) : maybe(), window.unit,
                          as_number(state.now), as_number(state.whole_from), state.next_event,
                          state.duplicates,
                          std::tuple(state.rule_is_chosen, state.rule_is_open, state.counts,
                                     state.times_are_chosen));
      });
}

event_graph adopt(graph& pairs, const event_state& state, const batch& rows, const array& times,
                  const array& numbers, const array& declared) {
  return rows.pairs.checked([&](auto... ids) {
    return events_access::adopt(std::move(pairs), {.state = state,
                                                   .rows = rows.view(ids..., rows.columns),
                                                   .times = as_times(times),
                                                   .numbers = numbers.as<event_id>(),
                                                   .declared = declared.ids()});
  });
}

}  // namespace

void bind_events(nb::module_& module) {
  bind_event_queries(module);
  bind_event_state(module);
  auto events = bind_owner<event_graph>(module, "Events");
  bind_appending(events);
  events
      .def(
          "__init__",
          [](event_graph* self, std::optional<time_length> window,
             std::optional<on_duplicate> duplicates, const graph_options& options) {
            new (self) event_graph({.window = window, .duplicates = duplicates, .graph = options});
          },
          "window"_a.none(), "duplicates"_a.none(), "options"_a, without_gil)
      .def_static("adopt", &adopt, without_gil)
      .def_prop_ro("num_events", &event_graph::num_events)
      .def_prop_ro("next_event", &event_graph::next_event)
      .def_prop_ro("now_event", &event_graph::now_event)
      .def_prop_ro("now", [](const event_graph& g) { return as_number(g.now()); })
      .def_prop_ro("window", &event_graph::window)
      .def_prop_ro("duplicates", &event_graph::duplicates)
      .def_prop_ro("state", &events_access::state_of)
      .def("declared",
           [](const event_graph& g) { return array(events_access::declared_vertices(g)); })
      .def("snapshot", &event_graph::snapshot, without_gil)
      .def("validate", &event_graph::validate, without_gil)
      .def(
          "between",
          [](const event_graph& g, const event_query& query) { return g.between(query); },
          without_gil)
      .def(
          "events",
          [](const event_graph& g, const event_query& query) { return fields_of(g.events(query)); },
          without_gil)
      .def(
          "by_number",
          [](const event_graph& g) { return fields_of(events_access::in_order_of_number(g)); },
          without_gil)
      .def(
          "events_at",
          [](const event_graph& g, const array& numbers) {
            return fields_of(g.events_at(numbers.as<event_id>()));
          },
          without_gil)
      .def(
          "reusable_positions",
          [](const event_graph& g, vertex_id unnamed) {
            return array(g.reusable_positions(unnamed));
          },
          without_gil);

  auto windows = bind_owner<sliding_window>(module, "Window");
  bind_appending(windows);
  windows.def(nb::init<time_length, graph_options>(), without_gil)
      .def_static("taking", [](event_graph& g) { return sliding_window(std::move(g)); })
      .def_prop_ro("events", &sliding_window::events)
      .def_prop_ro("length", &sliding_window::length);
}

}  // namespace vespid::python
