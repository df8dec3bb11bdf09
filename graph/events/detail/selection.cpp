#include <vespid/graph/events/detail/selection.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events {
namespace {

filtered_column column_of_events(const store& own, const std::string& name) {
  filtered_column column = column_of_edges(own.pairs, name, own.rule.weights, own.live > 0);
  if (column.number != accepted_values::weight && own.log.view.widths[column.number] == 0) {
    throw invalid_input(
        fmt::format("a filter takes one of the events' own columns, not '{}'", name));
  }
  return column;
}

vertex_id checked_vertex(const store& own, std::string_view role, std::optional<vertex_id> v) {
  if (v >= own.pairs.id_bound()) refuse_vertex(role, v.value_or(no_vertex));
  return v.value_or(no_vertex);
}

}  // namespace

event_filter::event_filter(const store& own, std::span<const column_filter> filters)
    : filter_(own.pairs.device(), filters,
              [&](const std::string& name) { return column_of_events(own, name); }) {}

void require_unexpired(const store& own, std::string_view name, exact_time time) {
  if (std::isnan(time)) throw invalid_input(fmt::format("{} is not a number (NaN)", name));
  const event_clock clock = own.clock();
  if (!own.has_lost_events || clock.first_from(time) >= own.cutoff) return;
  throw invalid_input(fmt::format("{} is {}, but the events before {} have expired", name,
                                  clock.text(time), clock.text(clock.time_at(own.cutoff))));
}

moment_range checked_range(const store& own, std::optional<exact_time> from,
                           std::optional<exact_time> to) {
  const event_clock clock = own.clock();
  if (from && to && *from > *to) {
    throw invalid_input(fmt::format("the range is reversed: it starts at {} and ends at {}",
                                    clock.text(*from), clock.text(*to)));
  }
  if (from) require_unexpired(own, "the range's start", *from);
  if (to) require_unexpired(own, "the range's end", *to);
  return {std::max(own.cutoff, from ? clock.first_from(*from) : 0),
          to ? clock.first_from(*to) : never};
}

selection::selection(const store& own, const event_query& query)
    : range(checked_range(own, query.from, query.to)),
      filter(own, query.where),
      source(checked_vertex(own, "the source", query.source)),
      target(checked_vertex(own, "the target", query.target)),
      vertex(checked_vertex(own, "the vertex", query.vertex)) {}

}  // namespace vespid::detail::events
