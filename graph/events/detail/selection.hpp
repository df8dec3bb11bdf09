// A query's conditions, checked and turned into what a kernel can test.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/graph/detail/value_filter.hpp>
#include <vespid/graph/events/detail/view.hpp>

namespace vespid::detail::events {

struct store;

struct filter_view {
  value_filter_ref values;

  [[nodiscard]] VESPID_HOST_DEVICE bool accepts(const log_view& log, log_slot slot) const {
    return values.accepts([&](const accepted_values& range) {
      return range.column == accepted_values::weight
                 ? moment_of(log.weight(slot))
                 : order_of(read_bits(log.columns[range.column], log.widths[range.column], slot),
                            range.type);
    });
  }
};

class event_filter {
 public:
  /// Throws invalid_input for a filter that does not suit its column.
  event_filter(const store& own, std::span<const column_filter> filters);

  [[nodiscard]] filter_view view() const { return {filter_.ref()}; }

 private:
  value_filter filter_;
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
