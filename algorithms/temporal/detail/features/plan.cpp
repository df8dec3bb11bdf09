// The part of event_features that runs on the host: the names of the columns, and all checks.
#include <vespid/algorithms/temporal/detail/features/plan.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

void check_features(const feature_options& options) {
  if (options.windows.empty()) {
    throw invalid_input(compose("{} needs at least one length, such as 1h", option("windows")));
  }
  for (const feature_window& window : options.windows) {
    if (!(window.length.count > 0 && std::isfinite(window.length.count))) {
      throw invalid_input(
          compose("a feature's window must be finite and more than zero, not {}", window.name));
    }
    if (std::ranges::count(options.windows, window.name, &feature_window::name) > 1) {
      throw invalid_input(compose("{} has {} twice", option("windows"), window.name));
    }
  }
  if (options.max_cycle == 1 || options.max_cycle > max_cycle_limit) {
    throw invalid_input(compose("{} is {}, but it must be from 2 to {}, or 0 for no cycles",
                                option("max_cycle"), options.max_cycle, max_cycle_limit));
  }
}

time_length parsed_window(const std::string& text) {
  if (const auto length = time_length::parse(text)) return *length;
  throw invalid_input(
      compose("a feature's window is a length such as 90, 1h or 7d, not '{}'", text));
}

}  // namespace

feature_window::feature_window(const std::string& text) : length(parsed_window(text)), name(text) {}

std::string feature_window::name_of(time_length length) {
  if (!length.unit) return time_text(length.count);
  using enum time_unit;
  for (const time_unit unit : {d, h, m, s, ms, us, ns}) {
    const exact_time count = in_unit(length.count, *length.unit, unit);
    if (count == std::floor(count)) return time_text(count) + std::string(unit_name(unit));
  }
  return time_text(length.count) + std::string(unit_name(*length.unit));
}

std::size_t feature_table::column_index(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &feature_column::name);
  if (found == columns.end()) throw invalid_input(compose("no feature is named '{}'", name));
  return static_cast<std::size_t>(found - columns.begin());
}

std::vector<feature_column> feature_columns(const feature_options& options) {
  check_features(options);
  const std::string sides[] = {"source_out_", "source_in_", "target_out_", "target_in_"};
  std::vector<feature_column> columns;
  for (const feature_window& window : options.windows) {
    const auto add = [&](const std::string& name, bool is_whole) {
      columns.push_back({name + "_" + window.name, is_whole});
    };
    for (const std::string& side : sides) {
      add(side + "count", true);
      for (const char* name : {"sum", "mean", "std", "max"}) add(side + name, false);
      add(side + "partners", true);
    }
    add("pair_count", true);
    add("pair_sum", false);
    add("reverse_count", true);
    if (options.relays) add("relays", true);
    if (options.max_cycle > 0) add("cycle", true);
  }
  for (const std::string& side : sides) columns.push_back({side + "gap", false});
  return columns;
}

feature_table event_features(const event_graph& g, const feature_options& options, stream work) {
  const detail::events::store& own = detail::events::access::of(g);
  const detail::events::feature_plan plan(own, options);
  const event_range range =
      options.events.value_or(event_range{own.last_append.first_event, g.next_event()});
  if (range.first > range.end) {
    throw invalid_input(compose("the range of events is reversed: it starts at {} and ends at {}",
                                range.first, range.end));
  }
  feature_table table{range.first, feature_columns(options), {g.graph().device(), 0}};
  if (range.first == range.end) return table;
  if (range.first < own.log.view.first) refuse_row(own, range.first);
  if (range.end > g.next_event()) refuse_row(own, std::max(range.first, g.next_event()));
  table.values = detail::dispatch(g.graph().device(), work,
                                  [&](auto on) { return run_features(on, own, plan, range); });
  return table;
}

cycle_evidence closed_cycles(const event_graph& g, std::span<const event_id> numbers,
                             const feature_window& window, std::uint32_t max_cycle, stream work) {
  if (max_cycle < 2 || max_cycle > max_cycle_limit) {
    throw invalid_input(compose("{} is {}, but it must be from 2 to {}", option("max_cycle"),
                                max_cycle, max_cycle_limit));
  }
  const detail::events::store& own = detail::events::access::of(g);
  const detail::events::feature_plan plan(own, {.windows = {window}, .max_cycle = max_cycle});
  return detail::dispatch(g.graph().device(), work,
                          [&](auto on) { return run_closed_cycles(on, own, plan, numbers); });
}

namespace detail::events {

feature_plan::feature_plan(const store& own, const feature_options& options)
    : max_cycle(options.max_cycle), relays(options.relays) {
  check_features(options);
  const event_clock clock = own.clock();
  for (const feature_window& window : options.windows) {
    const exact_time ticks = clock.ticks(window.length);
    if (own.window && ticks > clock.ticks(*own.window)) {
      throw invalid_input(
          compose("a feature's window of {} is longer than the graph's, which keeps events for {}",
                  window.name, feature_window(*own.window).name));
    }
    clock.check_unit(window.length, own.now.value_or(0));
    if (ticks > clock.ticks(options.windows[longest].length)) longest = windows.size();
    windows.push_back(clock.shift(window.length));
  }
  const exact_time plain = clock.ticks(1);
  gaps = {clock.has_reals(), static_cast<double>(std::max(1.0L, std::round(1 / plain))),
          static_cast<double>(std::max(1.0L, plain))};
}

void refuse_row(const store& own, event_id number) {
  const event_id next = own.log.view.number(own.log.view.size);
  if (number < 0 || number >= next) {
    throw invalid_input(
        compose("there is no event numbered {}: the graph has had {} events", number, next));
  }
  throw invalid_input(compose(
      "the features of event {} need events that have expired; ask for them before the next append",
      number));
}

}  // namespace detail::events
}  // namespace vespid
