// An event graph's times. The device holds them as moments, and callers give them as numbers.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include <vespid/graph/column.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/detail/rows.hpp>
#include <vespid/graph/time.hpp>
#include <vespid/graph/time_span.hpp>

namespace vespid::detail::events {

/// Every valid time is this moment or later. The moment 0 stands for no time.
inline constexpr moment first_moment = 1;

/// A length of time that a kernel can add to a moment, or subtract. Results saturate.
struct time_shift {
  bool is_real = false;
  double real = 0;
  std::uint64_t whole = never;

  [[nodiscard]] VESPID_HOST_DEVICE moment after(moment when) const {
    if (is_real) return moment_of(same_bits<double>(bits_of(when, column_type::float64)) + real);
    return whole < never - when ? when + whole : never;
  }
  [[nodiscard]] VESPID_HOST_DEVICE moment before(moment when) const {
    if (is_real) return moment_of(same_bits<double>(bits_of(when, column_type::float64)) - real);
    return whole < when ? when - whole : 0;
  }
};

/// A caller's array of times on the device, read as moments of a graph whose times are reals or
/// not.
struct given_times {
  /// The two moments between which a time lies. They are equal if the graph can hold the time.
  struct bracket {
    moment below;
    moment above;
  };

  const void* values = nullptr;
  std::uint32_t width = 0;
  time_span::number_kind kind{};
  bool as_reals = false;

  /// Both are `never` for NaN, and for no_date.
  [[nodiscard]] VESPID_HOST_DEVICE bracket operator[](std::size_t i) const {
    const std::uint64_t bits = read_bits(values, width, i);
    if (kind == time_span::number_kind::floating_point) {
      return of_real(width == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits))
                                : same_bits<double>(bits));
    }
    if (kind == time_span::number_kind::unsigned_integer) {
      return bits < sign_bit ? of_whole(static_cast<std::int64_t>(bits)) : of_real(0x1p63, false);
    }
    if (width == 8 && bits == sign_bit) return {never, never};
    return of_whole(width == 4 ? static_cast<std::int32_t>(bits) : same_bits<std::int64_t>(bits));
  }

  /// The moment of an event's time, or `never` if no event can have that time.
  [[nodiscard]] VESPID_HOST_DEVICE moment exactly(std::size_t i) const {
    const bracket time = (*this)[i];
    const bool is_infinite =
        as_reals && std::isinf(same_bits<double>(bits_of(time.above, column_type::float64)));
    return time.below == time.above && !is_infinite ? time.above : never;
  }

 private:
  [[nodiscard]] VESPID_HOST_DEVICE bracket of_real(double time, bool is_exact = true) const {
    if (time != time) return {never, never};
    if (as_reals) return {moment_of(time), moment_of(time) + (is_exact ? 0 : 1)};
    if (time >= 0x1p63) return {never - 1, never};
    if (time <= -0x1p63) return {0, first_moment};
    return {of_whole(static_cast<std::int64_t>(std::floor(time))).below,
            of_whole(static_cast<std::int64_t>(std::ceil(time))).above};
  }

  [[nodiscard]] VESPID_HOST_DEVICE bracket of_whole(std::int64_t time) const {
    const moment whole = same_bits<std::uint64_t>(time) ^ sign_bit;
    if (!as_reals) return {whole == never ? never - 1 : whole, whole};
    const auto real = static_cast<double>(time);
    const bool rounds_up = real >= 0x1p63 || static_cast<std::int64_t>(real) > time;
    const bool rounds_down = !rounds_up && static_cast<std::int64_t>(real) < time;
    return {moment_of(real) - (rounds_up ? 1 : 0), moment_of(real) + (rounds_down ? 1 : 0)};
  }
};

/// A clock is for the host only, since a GPU has no exact_time.
class event_clock {
 public:
  /// `given` is the type of the times, if the column has none yet. Throws invalid_input if the
  /// column cannot hold times.
  explicit event_clock(const column_spec& times, column_type given = column_type::float64);

  /// float64, int64 or date.
  [[nodiscard]] column_type type() const { return type_; }
  [[nodiscard]] bool has_reals() const { return type_ == column_type::float64; }

  [[nodiscard]] exact_time time_at(moment when) const;
  /// The first moment that is not before `time`, and the first that is after it.
  [[nodiscard]] moment first_from(exact_time time) const;
  [[nodiscard]] moment first_after(exact_time time) const;

  /// A length in the unit of the times.
  [[nodiscard]] exact_time ticks(time_length length) const;
  [[nodiscard]] time_shift shift(time_length length) const;
  /// The earliest moment that is within `length` of `now`.
  [[nodiscard]] moment cutoff(exact_time now, time_length length) const;

  /// Throws invalid_input if `length` has a unit, so that times without one must count seconds, and
  /// `time` is too large for that.
  void check_unit(time_length length, exact_time time) const;
  /// The same for all of a graph's times, which may also look like dates, years or days.
  void check_unit(time_length length, exact_time earliest, exact_time latest) const;
  /// A time as a message shows it.
  [[nodiscard]] std::string text(exact_time time) const;
  /// What a message says of an update whose time is not valid.
  [[nodiscard]] const char* bad_time() const;

 private:
  column_type type_;
  std::optional<time_unit> unit_;
};

}  // namespace vespid::detail::events
