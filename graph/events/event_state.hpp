// All that must be saved of an event graph besides its events, its edges and its vertices.
#pragma once

#include <optional>

#include <vespid/graph/events/event_query.hpp>

namespace vespid {

struct event_state {
  std::optional<time_length> window;
  std::optional<exact_time> now;
  /// The time from which on no event has expired. Unset if none has.
  std::optional<exact_time> whole_from;
  event_id next_event = 0;
  on_duplicate duplicates = on_duplicate::sum;
  /// Whether the user chose the rule. An unweighted sum then counts its events as the weight.
  bool rule_is_chosen = false;
  bool rule_is_open = false;      ///< Whether a sliding window's next batch chooses the rule.
  bool counts = false;            ///< Whether the graph of pairs has count_column.
  bool times_are_chosen = false;  ///< If not, whole-number times may yet turn into doubles.
};

}  // namespace vespid
