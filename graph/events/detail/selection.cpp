#include <vespid/graph/events/detail/selection.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <vespid/graph/events/detail/store.hpp>

namespace vespid::detail::events {
namespace {

constexpr exact_time endless = std::numeric_limits<exact_time>::infinity();

struct moments {
  moment least = never;
  moment most = 0;
};

template <class Whole>
moments whole_range(exact_time least, exact_time most, column_type type) {
  using limits = std::numeric_limits<Whole>;
  // The least int64 is no_date.
  least =
      std::max<exact_time>(std::ceil(least), limits::min() + (type == column_type::date ? 1 : 0));
  most = std::min<exact_time>(std::floor(most), limits::max());
  if (least > most) return {};
  const auto order = [type](exact_time value) {
    return order_of(static_cast<std::make_unsigned_t<Whole>>(static_cast<Whole>(value)), type);
  };
  return {order(least), order(most)};
}

// A real is compared as its column would store it, so that 0.1 finds the float 0.1.
moments range_of(exact_time least, exact_time most, column_type type) {
  using enum column_type;
  switch (type) {
    case float32:
      return {moment_of(static_cast<float>(least)), moment_of(static_cast<float>(most))};
    case float64:
      return {moment_of(static_cast<double>(least)), moment_of(static_cast<double>(most))};
    case int32:
      return whole_range<std::int32_t>(least, most, type);
    case uint32:
      return whole_range<std::uint32_t>(least, most, type);
    case uint64:
      return whole_range<std::uint64_t>(least, most, type);
    default:
      return whole_range<std::int64_t>(least, most, type);
  }
}

std::vector<moments> ranges_of(const column_filter& filter, const column_spec& spec) {
  const auto refuse = [&](std::string_view fault) {
    throw invalid_input(fmt::format("the filter on column '{}' {}", filter.column, fault));
  };
  const bool has_bounds = filter.least || filter.most;
  std::vector<moments> ranges;
  if (spec.type == column_type::category) {
    if (has_bounds || !filter.numbers.empty()) refuse("has numbers, but the column holds texts");
    for (const std::string& text : filter.texts) {
      const auto found = std::ranges::find(spec.categories, text);
      const auto code = static_cast<moment>(found - spec.categories.begin() + 1);
      if (found != spec.categories.end()) ranges.push_back({code, code});
    }
    return ranges;
  }
  if (!filter.texts.empty()) refuse("has texts, but the column does not hold categories");
  const auto add = [&](exact_time least, exact_time most) {
    if (std::isnan(least) || std::isnan(most)) refuse("has a value that is not a number (NaN)");
    if (least > most) refuse("has a range that is reversed");
    ranges.push_back(range_of(least, most, spec.type));
  };
  for (const exact_time number : filter.numbers) add(number, number);
  if (has_bounds) add(filter.least.value_or(-endless), filter.most.value_or(endless));
  return ranges;
}

vertex_id checked_vertex(const store& own, std::string_view role, std::optional<vertex_id> v) {
  if (v >= own.pairs.id_bound()) refuse_vertex(role, v.value_or(no_vertex));
  return v.value_or(no_vertex);
}

}  // namespace

event_filter::event_filter(const store& own, std::span<const column_filter> filters) {
  const column_spec weights{.type = own.rule.weights == weight_type::float32
                                        ? column_type::float32
                                        : column_type::float64};
  const std::vector<column_spec>& columns = own.pairs.columns();
  std::vector<accepted_values> all;
  for (const column_filter& filter : filters) {
    const bool is_weight =
        filter.column == "weight" && std::ranges::count(columns, "weight", &column_spec::name) == 0;
    const auto column = static_cast<std::uint32_t>(
        is_weight ? accepted_values::weight : own.pairs.column_index(filter.column));
    if (is_weight && own.rule.weights == weight_type::none && own.live > 0) {
      throw invalid_input("the filter is on the weight, but the events have no weights");
    }
    if (!is_weight && own.log.view.widths[column] == 0) {
      throw invalid_input(
          fmt::format("a filter takes one of the events' own columns, not '{}'", filter.column));
    }
    const column_spec& spec = is_weight ? weights : columns[column];
    if (spec.type == column_type::untyped && own.live > 0) {
      throw invalid_input(fmt::format("column '{}' has no type to be filtered by", filter.column));
    }
    std::vector<moments> ranges = ranges_of(filter, spec);
    if (ranges.empty()) ranges.emplace_back();
    for (const auto [least, most] : ranges) all.push_back({least, most, column, spec.type, false});
    all.back().ends_filter = true;
  }
  ranges_ = {own.pairs.device(), all};
}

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
