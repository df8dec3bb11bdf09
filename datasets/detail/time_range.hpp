// The times that a user writes for read_options::from and ::to, and the rows that lie between them.
#pragma once

#include <limits>
#include <optional>
#include <string_view>

#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// What a column's times count.
struct time_scale {
  static time_scale of(const column_spec& times, const read_options& options);

  bool has_dates = false;
  time_unit tick = time_unit::s;
  time_unit plain_unit = time_unit::s;  ///< What a plain number counts.
  std::string format;                   ///< As read_options::time_format.
  std::string zone;                     ///< As column_spec::zone.

  /// A date or a number, in ticks. Throws invalid_input, naming the option, if it is neither, or if
  /// it is a date without an offset among times that are shown in another zone than UTC.
  [[nodiscard]] exact_time parse(std::string_view option_name, std::string_view text) const;
};

/// In ticks.
struct time_range {
  /// Throws invalid_input if the range is reversed.
  time_range(const read_options& options, const time_scale& scale);

  [[nodiscard]] bool contains(exact_time time) const { return from <= time && time < to; }

  exact_time from = -std::numeric_limits<exact_time>::infinity();
  exact_time to = std::numeric_limits<exact_time>::infinity();
};

/// Whether either end of the options' range is a date.
bool has_dated_range(const read_options& options);

/// Leaves the rows of the options' range, and the vertices that they name. `name` is the file's.
void keep_time_range(graph_data& data, const read_options& options, const std::string& name);

}  // namespace vespid::detail
