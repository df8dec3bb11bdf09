// Questions about an event graph's history, and the table that answers them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/graph/column_array.hpp>
#include <vespid/graph/column_filter.hpp>
#include <vespid/graph/time.hpp>
#include <vespid/graph/types.hpp>

namespace vespid {

/// Events are numbered from 0 as they arrive.
using event_id = std::int64_t;
inline constexpr event_id no_event = -1;

/// The events that meet all the conditions that are set.
struct event_query {
  /// The range of time [from, to), in the unit of the graph's times. Unset: all that is live.
  std::optional<exact_time> from;
  std::optional<exact_time> to;
  std::vector<column_filter> where;  ///< Erasures have no values, and pass every filter.
  /// In an undirected graph these two match an event's ends in either order.
  std::optional<vertex_id> source;
  std::optional<vertex_id> target;
  std::optional<vertex_id> vertex;  ///< At either end.
};

/// A row for each event, on the graph's device.
struct event_table {
  device_array<event_id> numbers;
  device_array<vertex_id> sources;
  device_array<vertex_id> targets;
  column_array times;               ///< Doubles, or int64 for whole numbers and dates.
  device_array<double> weights;     ///< Empty if the events have none.
  device_array<update_kind> kinds;  ///< Empty if the graph has never had an erasure.
  std::vector<std::pair<std::string, column_array>> columns;  ///< The graph's own, by name.

  [[nodiscard]] std::size_t size() const noexcept { return numbers.size(); }
};

}  // namespace vespid
