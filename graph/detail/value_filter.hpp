// Filters on columns, checked and turned into ranges that a kernel can test.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>

#include <vespid/graph/column_filter.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid::detail {

/// One of the ranges that a filter accepts, as order_of gives them. A filter's ranges are adjacent.
struct accepted_values {
  /// No column has this number, not even among rows that have more columns than a graph may.
  static constexpr std::uint32_t weight = std::numeric_limits<std::uint32_t>::max();

  moment least;
  moment most;
  std::uint32_t column;  ///< Or `weight`.
  column_type type;
  bool ends_filter;
};

struct value_filter_ref {
  const accepted_values* ranges = nullptr;
  std::uint32_t count = 0;

  /// Whether a row passes every filter. value_for(range) is the row's value in the range's column.
  template <class ValueFor>
  [[nodiscard]] VESPID_HOST_DEVICE bool accepts(ValueFor value_for) const {
    bool is_in_any = false;
    for (std::uint32_t i = 0; i < count; ++i) {
      const accepted_values range = ranges[i];
      const moment value = value_for(range);
      is_in_any = is_in_any || (range.least <= value && value <= range.most);
      if (!range.ends_filter) continue;
      if (!is_in_any) return false;
      is_in_any = false;
    }
    return true;
  }
};

struct filtered_column {
  std::uint32_t number;  ///< What accepted_values::column will be.
  column_spec spec;
};

/// One of the graph's columns, or its `weights`. Throws invalid_input if there is no such column,
/// or if there are rows and they have no values of a known type in it.
filtered_column column_of_edges(const graph& g, const std::string& name, weight_type weights,
                                bool has_rows);

class value_filter {
 public:
  /// Throws invalid_input for a filter that does not suit its column.
  value_filter(device where, std::span<const column_filter> filters,
               const std::function<filtered_column(const std::string&)>& column_named);

  [[nodiscard]] value_filter_ref ref() const {
    return {ranges_.data(), static_cast<std::uint32_t>(ranges_.size())};
  }

 private:
  device_array<accepted_values> ranges_;
};

}  // namespace vespid::detail
