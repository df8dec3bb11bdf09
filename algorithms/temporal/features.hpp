// A row of numbers for each event, which describes what had happened around its two ends when it
// arrived, and the cycles that events close. docs/features.md defines the columns.
//
//   pay.append({.sources = payer, .targets = payee, .weights = amount}, when);
//   feature_table rows = event_features(pay, {.windows = {"1h", "7d"}});
//   cycle_evidence why = closed_cycles(pay, alerts, "7d");
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vespid/graph/events/event_graph.hpp>

namespace vespid {

/// The greatest `max_cycle`.
inline constexpr std::uint32_t max_cycle_limit = 12;

/// How far a feature looks back, and the end of its column's name.
struct feature_window {
  feature_window(time_length back, std::string suffix) : length(back), name(std::move(suffix)) {}
  /// From a text such as "90" or "1h", which is also the name. Throws invalid_input for any other.
  feature_window(const std::string& text);
  feature_window(const char* text) : feature_window(std::string(text)) {}
  /// From a number or a duration, which is named in the largest unit that keeps it whole.
  template <std::convertible_to<time_length> Length>
  feature_window(Length back) : length(back), name(name_of(length)) {}

  time_length length;
  std::string name;

 private:
  static std::string name_of(time_length length);
};

/// The events numbered from `first` up to, but not including, `end`.
struct event_range {
  event_id first = 0;
  event_id end = 0;
};

struct feature_options {
  std::vector<feature_window> windows;  ///< At least one, and none longer than the graph's.
  std::uint32_t max_cycle = 4;          ///< From 2 to max_cycle_limit; 0 leaves out the cycles.
  bool relays = true;                   ///< Whether there are columns of relays.
  std::optional<event_range> events;    ///< Unset: those of the last append.
};

struct feature_column {
  std::string name;
  bool is_whole = false;  ///< Whether it holds only counts.
};

struct feature_table {
  event_id first_event = 0;  ///< The event of the first row. The others follow it.
  std::vector<feature_column> columns;
  device_array<double> values;  ///< Row after row, on the graph's device.

  [[nodiscard]] std::size_t rows() const {
    return columns.empty() ? 0 : values.size() / columns.size();
  }
  /// Throws invalid_input if no column has the name.
  [[nodiscard]] std::size_t column_index(std::string_view name) const;
};

/// The columns that these options give. Throws invalid_input for options that no graph would take.
std::vector<feature_column> feature_columns(const feature_options& options);

/// A row depends only on the events that have lower numbers and were live when its own arrived, so
/// it is the same however the stream was cut into batches. Throws invalid_input for a window that
/// is longer than the graph's, and for a row that needs events which expired before the last
/// append.
feature_table event_features(const event_graph& g, const feature_options& options,
                             stream work = {});

/// Some cycles, one after another. Each is in order of time, and ends with the event that closes
/// it.
struct cycle_evidence {
  device_array<event_id> closed_by;  ///< For each row of `events`, its cycle's last event.
  event_table events;
};

/// For each of these events that closes a cycle, the events of one shortest such cycle, which is
/// the same on every device and at every batch size. The rules and errors are those of
/// event_features.
cycle_evidence closed_cycles(const event_graph& g, std::span<const event_id> numbers,
                             const feature_window& window, std::uint32_t max_cycle = 4,
                             stream work = {});

}  // namespace vespid
