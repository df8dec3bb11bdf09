// Reads the edges' times from cells, and gathers them into a column that holds each one exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/text/dates.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/edge_column.hpp>

namespace vespid::detail {

/// A double tells apart any two decimals of up to this many characters that Python would print.
inline constexpr std::ptrdiff_t longest_plain_real = 18;

struct row_time {
  exact_time ticks = 0;  ///< Nanoseconds in a column of dates, and else the file's own number.
  double rounded =
      0;  ///< A number as it stands, or a date in seconds: what a checkpoint's digest covers.
};

/// How the times of one file are written. Its first rows decide that.
class time_syntax {
 public:
  time_syntax() = default;
  explicit time_syntax(const read_options& options);

  /// To be given each of the first rows' times.
  void learn(std::string_view text);
  /// Fails, naming the cause, unless the text is a finite number or a date.
  [[nodiscard]] row_time parse(const lines& in, std::string_view text) const;

  [[nodiscard]] bool has_dates() const { return has_dates_; }
  /// Whether the times are numbers that nobody has given a unit.
  [[nodiscard]] bool lacks_unit() const { return !has_dates_ && !unit_; }
  /// What a plain number counts, in a cell or in a length of time.
  [[nodiscard]] time_unit plain_unit() const { return unit_.value_or(time_unit::s); }
  [[nodiscard]] time_unit tick() const { return has_dates_ ? time_unit::ns : plain_unit(); }
  /// The spec of the time column before it has any values.
  [[nodiscard]] column_spec spec() const;

 private:
  [[noreturn]] void refuse(const lines& in, std::string_view text) const;

  date_syntax dates_;
  std::optional<time_unit> unit_;
  bool has_dates_ = false;
  bool has_zones_ = false;
};

/// Times start as int64. Numbers become uint64 or float64, and dates count microseconds, once a
/// time calls for that.
class time_builder {
 public:
  explicit time_builder(const time_syntax& syntax = {})
      : column_(edge_column::empty_of(syntax.spec())) {}

  void add(exact_time ticks) {
    const std::optional<std::int64_t> whole = is_widened_ ? std::nullopt : as_whole(ticks);
    whole ? std::get<std::vector<std::int64_t>>(column_.values).push_back(*whole) : add_wide(ticks);
  }
  /// Moves the chosen times of a piece to the end; all of them, if `chosen` is empty.
  void take(time_builder& piece, const edge_choice& chosen, double pieces);

  /// A notice goes to `file` if the column could not hold every digit.
  [[nodiscard]] edge_column finish(text_file& file) &&;

 private:
  void add_wide(exact_time ticks);
  void widen_to(column_type type);
  [[nodiscard]] exact_time ticks_at(std::size_t row) const;

  edge_column column_;
  bool is_widened_ = false;
  bool has_rounded_ = false;
};

}  // namespace vespid::detail
