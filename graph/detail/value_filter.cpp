#include <vespid/graph/detail/value_filter.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace vespid::detail {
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

}  // namespace

filtered_column column_of_edges(const graph& g, const std::string& name, weight_type weights,
                                bool has_rows) {
  if (name == "weight" && std::ranges::count(g.columns(), name, &column_spec::name) == 0) {
    if (weights == weight_type::none && has_rows) {
      throw invalid_input("the filter is on the weight, but the edges have no weights");
    }
    const bool is_narrow = weights == weight_type::float32;
    return {accepted_values::weight,
            {.type = is_narrow ? column_type::float32 : column_type::float64}};
  }
  const std::size_t index = g.column_index(name);
  if (g.columns()[index].type == column_type::untyped && has_rows) {
    throw invalid_input(fmt::format("column '{}' has no type to be filtered by", name));
  }
  return {static_cast<std::uint32_t>(index), g.columns()[index]};
}

value_filter::value_filter(device where, std::span<const column_filter> filters,
                           const std::function<filtered_column(const std::string&)>& column_named) {
  std::vector<accepted_values> all;
  for (const column_filter& filter : filters) {
    const filtered_column column = column_named(filter.column);
    std::vector<moments> ranges = ranges_of(filter, column.spec);
    if (ranges.empty()) ranges.emplace_back();
    for (const auto [least, most] : ranges) {
      all.push_back({least, most, column.number, column.spec.type, false});
    }
    all.back().ends_filter = true;
  }
  ranges_ = {where, all};
}

}  // namespace vespid::detail
