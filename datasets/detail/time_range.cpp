#include <vespid/datasets/detail/time_range.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/text/dates.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/event_data.hpp>
#include <vespid/graph/detail/unit_check.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

std::optional<exact_time> plain_time(std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) return *whole;
  const std::optional<double> real = parse_number<double>(text);
  return real && std::isfinite(*real) ? std::optional<exact_time>(*real) : std::nullopt;
}

// A window that was saved has lost what came before it.
void require_whole_range(const graph_data& data, const time_range& range, const std::string& name) {
  const std::optional<exact_time> whole_from = data.events->state.whole_from;
  if (!whole_from ||
      !((std::isfinite(range.from) && range.from < *whole_from) || range.to < *whole_from))
    return;
  const column_spec& times = data.events->rows.times.spec;
  throw invalid_input(
      compose("{}: its events before {} have expired, so the range would not be whole",
              message::place{name},
              times.type == column_type::date ? date_text(static_cast<std::int64_t>(*whole_from),
                                                          times.unit.value_or(time_unit::ns), true)
                                              : time_text(*whole_from)));
}

}  // namespace

time_scale time_scale::of(const column_spec& times, const read_options& options) {
  const bool has_dates = times.type == column_type::date;
  const time_unit plain = options.time_unit.value_or(time_unit::s);
  const time_unit tick = times.unit.value_or(has_dates ? time_unit::ns : plain);
  return {has_dates, tick, has_dates ? plain : tick, options.time_format, times.zone};
}

exact_time time_scale::parse(std::string_view option_name, std::string_view text) const {
  const std::optional<exact_time> number = plain_time(text);
  std::optional<date_time> date = format.empty() ? std::nullopt : date_syntax{format}.parse(text);
  if (!date && !number) date = date_syntax{}.parse(text);
  if (date && !date->zone && !zone.empty() && zone != "UTC") {
    throw invalid_input(
        compose("the times are in the zone {}, so {} needs its offset from UTC, as in "
                "2024-03-05T00:00+09:00",
                zone, option(std::string(option_name))));
  }
  if (date) return in_unit(date->nanoseconds(), time_unit::ns, tick);
  // Among dates, 2024 and 20240305 are not meant as moments of 1970.
  const bool looks_like_date =
      has_dates && number > 0 && number < 1e8 && plain_unit >= time_unit::s;
  if (number && !looks_like_date) return in_unit(*number, plain_unit, tick);
  throw invalid_input(compose("{} must be a date such as 2024-03-05 or 2024-03-05T12:30{}, not {}",
                              option(std::string(option_name)), has_dates ? "" : ", or a number",
                              quote(text)));
}

time_range::time_range(const read_options& options, const time_scale& scale) {
  if (!options.from.empty()) from = scale.parse("from", options.from);
  if (!options.to.empty()) to = scale.parse("to", options.to);
  if (from <= to) return;
  throw invalid_input(compose("the range is reversed: {} is after {}", option("from", options.from),
                              option("to", options.to)));
}

bool has_dated_range(const read_options& options) {
  const auto is_dated = [](const std::string& text) { return !text.empty() && !plain_time(text); };
  return is_dated(options.from) || is_dated(options.to);
}

void keep_time_range(graph_data& data, const read_options& options, const std::string& name) {
  const edge_column& times = data.events ? data.events->rows.times : data.times;
  if (!data.events && times.size() != data.edges.sources.size()) {
    throw invalid_input(
        compose("{}: a range needs times, and no column is known to hold them; name it, as in {}",
                message::place{name}, option("columns", "time=when")));
  }
  const time_range range(options, time_scale::of(times.spec, options));
  const auto bounds = times.range();
  if (bounds && !times.spec.unit && has_dated_range(options)) {
    unit_check(name).check(bounds->first, bounds->second);
  }
  if (data.events) {
    require_whole_range(data, range, name);
    data = rows_of_events(data);
  }
  const bool had_rows = !data.times.empty();
  edge_choice chosen;
  visit_array(data.times.values, [&](const auto& all) {
    for (const auto time : all)
      chosen.push_back(range.contains(static_cast<exact_time>(time)) ? 1 : 0);
  });
  keep_edges(data, chosen);
  if (had_rows && data.times.empty()) {
    data.notices.push_back(compose("{}: no row lies in the range of time", message::place{name}));
  }
  drop_vertices(data, isolated_vertices(data.edges));
}

}  // namespace vespid::detail
