#include <vespid/datasets/event_data.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/graph/detail/unit_check.hpp>
#include <vespid/graph/events/detail/store.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

using saved_access = detail::events::access;

edge_batch batch_of_rows(const graph_data& rows) {
  edge_batch batch{.sources = rows.edges.sources,
                   .targets = rows.edges.targets,
                   .weights = rows.edges.weights,
                   .kinds = rows.kinds};
  for (const edge_column& column : rows.columns) batch.columns.push_back(column.span());
  return batch;
}

time_span times_of_rows(const graph_data& rows) {
  return std::visit([](const auto& values) { return time_span(values); }, rows.times.values);
}

// Times go in as int64 or float64, whatever the file held.
column_spec spec_of_times(const edge_column& times) {
  column_spec spec = times.spec;
  spec.name = time_column;
  spec.width = sizeof(double);
  if (spec.type != column_type::date) spec.type = column_type::untyped;
  return spec;
}

event_graph append_rows(const graph_data& data, event_options options) {
  const edge_list& edges = data.edges;
  if (data.times.size() != edges.sources.size()) throw invalid_input("the rows have no times");
  if (const auto bounds = data.times.range();
      bounds && options.window && options.window->unit && !data.times.spec.unit) {
    detail::unit_check("the events").check(bounds->first, bounds->second);
  }
  std::vector<column_spec> specs = detail::specs_of(data.columns);
  specs.push_back(spec_of_times(data.times));
  for (column_spec& asked : options.graph.columns) {
    if (std::ranges::count(specs, asked.name, &column_spec::name) == 0)
      specs.push_back(std::move(asked));
  }
  options.graph.columns = std::move(specs);
  options.graph.directed = options.graph.directed.value_or(edges.directed);
  if (!options.graph.weights && detail::has_weights(edges))
    options.graph.weights = weight_type::float64;
  if (!options.duplicates) options.duplicates = edges.duplicates;

  event_graph g(options);
  std::vector<vertex_id> declared;
  std::ranges::set_difference(detail::isolated_vertices(edges), data.erased,
                              std::back_inserter(declared));
  g.declare_vertices(declared);
  g.append(batch_of_rows(data), times_of_rows(data));
  saved_access::cover(g, edges.num_vertices);
  g.compact();
  return g;
}

bool changes_saved(const event_options& options, const graph_data& data) {
  const event_state& saved = data.events->state;
  const auto is_same = [](time_length a, time_length b) {
    return a.unit.has_value() == b.unit.has_value() &&
           a.in(time_unit::ns, time_unit::ns) == b.in(time_unit::ns, time_unit::ns);
  };
  return (options.window && !(saved.window && is_same(*options.window, *saved.window))) ||
         options.duplicates.value_or(saved.duplicates) != saved.duplicates ||
         options.graph.directed.value_or(data.edges.directed) != data.edges.directed;
}

edge_column column_on_host(const column_spec& spec, const column_array& values) {
  edge_column column = edge_column::empty_of(spec);
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        if (values.size() > 0) all = values.to_host<T>();
      },
      column.values);
  return column;
}

event_data copy_events(const event_graph& g) {
  const graph& pairs = g.graph();
  const event_table table = saved_access::in_order_of_number(g);
  const auto spec_named = [&](std::string_view name) {
    return pairs.columns()[pairs.column_index(name)];
  };
  event_data events{.rows = {.edges = {.directed = pairs.directed(),
                                       .sources = table.sources.to_host(),
                                       .targets = table.targets.to_host()},
                             .times = column_on_host(spec_named(time_column), table.times),
                             .kinds = table.kinds.to_host()},
                    .numbers = table.numbers.to_host(),
                    .declared = saved_access::declared_vertices(g),
                    .state = saved_access::state_of(g)};
  if (!table.weights.empty()) events.rows.edges.weights = table.weights.to_host();
  for (const auto& [name, values] : table.columns) {
    events.rows.columns.push_back(column_on_host(spec_named(name), values));
  }
  return events;
}

}  // namespace

graph_data read_events(const std::filesystem::path& file, read_options options) {
  options.keeps_erasures = true;
  graph_data data = read_graph(file, options);
  const auto is_count = [](const edge_column& c) { return c.spec.name == count_column; };
  if (!data.events && data.format == file_format::vespid &&
      std::ranges::any_of(data.columns, is_count)) {
    throw invalid_input(
        compose("{}: it holds a graph of pairs with their counts, and not the events",
                message::place{file.string()}));
  }
  if (data.events || data.times.size() == data.edges.sources.size()) return data;
  throw invalid_input(
      compose("{}: events need times, and no column is known to hold them; name it, as in {}",
              message::place{file.string()}, option("columns", "time=when")));
}

event_graph build_events(const graph_data& data, event_options options) {
  if (!data.events) return append_rows(data, std::move(options));
  const event_state& saved = data.events->state;
  if (!changes_saved(options, data)) {
    return detail::adopt_events(build_graph(data, options.graph), *data.events, saved);
  }
  if (!options.window) options.window = saved.window;
  if (!options.duplicates && saved.rule_is_chosen) options.duplicates = saved.duplicates;
  event_graph g = append_rows(detail::rows_of_events(data), std::move(options));
  if (saved.now) saved_access::append(g, {}, {}, saved.now, {});
  if (saved.whole_from) saved_access::note_lost_before(g, *saved.whole_from);
  return g;
}

graph_data export_events(const event_graph& g, vertex_labels labels) {
  // A replay may have named vertices for a batch that it has not applied.
  const vertex_id bound = g.graph().id_bound();
  graph_data data = export_graph(g, {});
  if (labels.size() > 0) {
    if (labels.size() < bound)
      throw invalid_input(compose("{} labels for {} vertex ids", labels.size(), bound));
    for (vertex_id v = bound; v < labels.size(); ++v) data.erased.push_back(v);
    data.edges.num_vertices = labels.size();
    data.labels = std::move(labels);
  }
  data.events = std::make_shared<const event_data>(copy_events(g));
  return data;
}

event_graph detail::adopt_events(graph&& pairs, const event_data& events,
                                 const event_state& state) {
  return saved_access::adopt(
      std::move(pairs), {.state = state,
                         .rows = batch_of_rows(events.rows),
                         .times = events.numbers.empty() ? time_span() : times_of_rows(events.rows),
                         .numbers = events.numbers,
                         .declared = events.declared});
}

graph_data detail::rows_of_events(const graph_data& data) {
  graph_data rows = data.events->rows;
  rows.edges.num_vertices = data.edges.num_vertices;
  rows.edges.directed = data.edges.directed;
  const event_state& state = data.events->state;
  if (has_weights(rows.edges) || state.rule_is_chosen) rows.edges.duplicates = state.duplicates;
  rows.labels = data.labels;
  rows.erased = data.erased;
  rows.format = data.format;
  rows.notices = data.notices;
  if (data.times.empty() && !data.edges.sources.empty()) {
    rows.notices.emplace_back("the edges that belong to no event are left out");
  }
  return rows;
}

std::string detail::flaw_in_events(const graph_data& data) {
  const event_data& events = *data.events;
  const std::vector<event_id>& numbers = events.numbers;
  const graph_data& rows = events.rows;
  if (std::string flaw = flaw_in_rows(rows, data.edges.num_vertices); !flaw.empty()) return flaw;
  if (numbers.size() != rows.edges.sources.size() || rows.times.size() != numbers.size()) {
    return "the events' arrays differ in length";
  }
  const event_id first = numbers.empty() ? events.state.next_event : numbers.front();
  if (first < 0 || (!numbers.empty() && numbers.back() >= events.state.next_event) ||
      std::ranges::adjacent_find(numbers, std::greater_equal<>()) != numbers.end()) {
    return "the events' numbers are out of order";
  }
  const auto is_past = [&](vertex_id v) { return v >= data.edges.num_vertices; };
  return std::ranges::any_of(events.declared, is_past) ? "a vertex id is out of range" : "";
}

}  // namespace vespid
