#include "event_input.hpp"

#include <algorithm>

#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/graph/detail/unit_check.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/detail/device_opening.hpp>

#include "analysis.hpp"
#include "report.hpp"
#include "settings.hpp"

namespace vespid::app {

void check_event_command(const arguments& given) {
  graph_options_from(given);
  check_result_output(given);
  require_csv_output(given);
}

graph_data read_event_input(const arguments& given, stopwatch& clock,
                            const std::vector<time_length>& lengths) {
  const detail::device_opening meanwhile(graph_options_from(given).device);
  read_options reading = read_options_from(given);
  reading.directed_unless_stated = true;
  reading.progress = show_progress();
  graph_data data = read_events(given.operands[0], reading);
  reading.progress = {};
  print_notices(data.notices);
  if (!data.edges.directed && !reading.directed) {
    print_notice(
        compose("{} says that it is undirected, so each event goes both ways; {} keeps its rows' "
                "directions",
                given.operands[0], option("directed", true)));
  }
  const auto has_unit = [](time_length length) { return length.unit.has_value(); };
  if (std::ranges::any_of(lengths, has_unit) && !data.events && !data.times.empty() &&
      !data.times.spec.unit) {
    detail::unit_check seconds(given.operands[0]);
    for (std::size_t row = 0; row < data.times.size(); ++row) seconds.see(data.times[row]);
    seconds.finish();
  }
  clock.lap("read");
  return data;
}

event_graph build_event_input(const arguments& given, const graph_data& data, stopwatch& clock,
                              std::optional<time_length> window) {
  // The edges get the rule that costs least.
  event_options options{.window = window, .counts = false, .graph = graph_options_from(given)};
  if (!data.events) options.duplicates = on_duplicate::replace;
  event_graph built = build_events(data, options);
  clock.lap("build");
  return built;
}

std::vector<column_filter> filters_from(const arguments& given,
                                        std::span<const column_spec> columns) {
  std::vector<column_filter> filters;
  const auto number = [&](const std::string& text) -> std::optional<exact_time> {
    if (text.empty()) return std::nullopt;
    if (const auto whole = detail::parse_number<std::int64_t>(text)) return *whole;
    if (const auto real = detail::parse_number<double>(text)) return *real;
    given.refuse("where", "such as currency=eur or weight=100..500");
  };
  for (const std::string& item : given.list("where")) {
    const std::size_t equals = item.find('=');
    if (equals == std::string::npos)
      given.refuse("where", "such as currency=eur or weight=100..500");
    const std::string name = item.substr(0, equals);
    const std::string value = item.substr(equals + 1);
    auto filter = std::ranges::find(filters, name, &column_filter::column);
    if (filter == filters.end()) filter = filters.insert(filter, {name});
    const auto spec = std::ranges::find(columns, name, &column_spec::name);
    if (name.ends_with('<') || name.ends_with('>'))
      given.refuse("where", "such as weight=100..500");
    if (name == time_column) {
      throw bad_option(compose("{} does not test times; {} and {} choose a range of them",
                               option("where"), option("from"), option("to")));
    }
    if (spec == columns.end() && name != "weight") {
      throw invalid_input(
          compose("{} tests {}, which was not read; {} reads a column, and {} makes it the weight",
                  option("where"), detail::quote(name), option("keep", name),
                  option("columns", "weight=" + name)));
    }
    if (spec != columns.end() && spec->type == column_type::category) {
      if (std::ranges::count(spec->categories, value) == 0) {
        print_notice(
            compose("no row has {} in the column {}", detail::quote(value), detail::quote(name)));
      }
      filter->texts.push_back(value);
    } else if (const std::size_t dots = value.find(".."); dots != std::string::npos) {
      if (filter->least || filter->most) given.refuse("where", "one range for each column");
      filter->least = number(value.substr(0, dots));
      filter->most = number(value.substr(dots + 2));
    } else if (const auto one = number(value)) {
      filter->numbers.push_back(*one);
    }
  }
  return filters;
}

facts facts_about(const event_graph& g) {
  return {{"vertices", g.graph().num_vertices()},
          {"edges", g.graph().num_edges()},
          {"events", g.num_events()},
          {"directed", g.graph().directed()},
          {"device", g.graph().device().name()}};
}

}  // namespace vespid::app
