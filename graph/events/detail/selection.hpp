// A query's conditions, checked and turned into what a kernel can test.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/graph/events/detail/view.hpp>

namespace vespid::detail::events {

struct store;

/// One of the ranges that a filter accepts, as order_of gives them. A filter's ranges are adjacent.
struct accepted_values {
  static constexpr std::uint32_t weight = max_columns;

  moment least;
  moment most;
  std::uint32_t column;  ///< Or `weight`.
  column_type type;
  bool ends_filter;
};

struct filter_view {
  const accepted_values* ranges = nullptr;
  std::uint32_t count = 0;

  [[nodiscard]] VESPID_HOST_DEVICE bool accepts(const log_view& log, log_slot slot) const {
    bool is_in_any = false;
    for (std::uint32_t i = 0; i < count; ++i) {
      const accepted_values range = ranges[i];
      const moment value =
          range.column == accepted_values::weight
              ? moment_of(log.weight(slot))
              : order_of(read_bits(log.columns[range.column], log.widths[range.column], slot),
                         range.type);
      is_in_any = is_in_any || (range.least <= value && value <= range.most);
      if (!range.ends_filter) continue;
      if (!is_in_any) return false;
      is_in_any = false;
    }
    return true;
  }
};

class event_filter {
 public:
  /// Throws invalid_input for a filter that does not suit its column.
  event_filter(const store& own, std::span<const column_filter> filters);

  [[nodiscard]] filter_view view() const {
    return {ranges_.data(), static_cast<std::uint32_t>(ranges_.size())};
  }

 private:
  device_array<accepted_values> ranges_;
};

/// Throws invalid_input if events from `time` on have expired. `name` is what a message calls it.
void require_unexpired(const store& own, std::string_view name, exact_time time);

/// The live moments of [from, to). Throws invalid_input if the range is reversed or has expired.
moment_range checked_range(const store& own, std::optional<exact_time> from,
                           std::optional<exact_time> to);

struct selection {
  selection(const store& own, const event_query& query);

  moment_range range;
  event_filter filter;
  // Each is no_vertex if any will do.
  vertex_id source;
  vertex_id target;
  vertex_id vertex;
};

}  // namespace vespid::detail::events
