#include <vespid/datasets/detail/columns/times.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace vespid::detail {
namespace {

std::optional<exact_time> number_in(const lines& in, std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) return *whole;
  if (const auto large = parse_number<std::uint64_t>(text)) return *large;
  // Seconds with nine decimals have more digits than a double.
  if (const std::size_t point = text.find('.'); std::ssize(text) > longest_plain_real &&
                                                point >= 8 && point < 11 &&
                                                text.size() <= point + 10) {
    const auto seconds = parse_number<std::uint64_t>(text.substr(0, point));
    const auto decimals = parse_number<double>(text.substr(point));
    if (seconds && decimals && text.find_first_of("eE") == npos)
      return *seconds + static_cast<exact_time>(*decimals);
  }
  std::optional<double> real = parse_number<double>(text);
  if (!real) real = parse_decimal_comma(in, text);
  return real && std::isfinite(*real) ? std::optional<exact_time>(*real) : std::nullopt;
}

bool fits_uint64(exact_time ticks) {
  return ticks >= 0 && ticks < 0x1p64 && ticks == std::floor(ticks);
}

}  // namespace

time_syntax::time_syntax(const read_options& options)
    : dates_{.format = options.time_format},
      unit_(options.time_unit),
      has_dates_(!options.time_format.empty()) {}

void time_syntax::learn(std::string_view text) {
  if (dates_.format.empty() && !is_date(text)) return;
  has_dates_ = true;
  dates_.learn_order(text);
  has_zones_ = has_zones_ || dates_.parse(text).value_or(date_time{}).zone;
}

column_spec time_syntax::spec() const {
  const std::string name(time_column);
  if (!has_dates_) return {.name = name, .type = column_type::int64, .unit = unit_};
  return {.name = name, .type = column_type::date, .unit = tick(), .zone = has_zones_ ? "UTC" : ""};
}

row_time time_syntax::parse(const lines& in, std::string_view text) const {
  const auto as_date = [&]() -> std::optional<row_time> {
    const std::optional<date_time> date = dates_.parse(text);
    if (!date) return std::nullopt;
    const exact_time ticks = date->nanoseconds();
    return {{has_dates_ ? ticks : in_unit(ticks, time_unit::ns, tick()), date->rounded_seconds()}};
  };
  const auto as_number = [&]() -> std::optional<row_time> {
    const auto number = dates_.format.empty() ? number_in(in, text) : std::nullopt;
    if (!number) return std::nullopt;
    if (!has_dates_) return {{*number, static_cast<double>(*number)}};
    if (!unit_ && std::abs(*number) > most_seconds) return std::nullopt;
    return {{std::round(in_unit(*number, plain_unit(), tick())), static_cast<double>(*number)}};
  };
  std::optional<row_time> found = has_dates_ ? as_date() : as_number();
  if (!found) found = has_dates_ ? as_number() : as_date();
  if (!found || (has_dates_ && std::abs(found->ticks) > 1e21)) refuse(in, text);
  return *found;
}

void time_syntax::refuse(const lines& in, std::string_view text) const {
  if (text.empty()) in.fail("the time is missing; in {}, _ skips a column", option("columns"));
  if (!dates_.format.empty()) {
    in.fail("the time {} does not fit {} {}", quote(text), option("time_format"),
            quote(dates_.format));
  }
  if (is_date(text)) {
    in.fail("the time {} could have its day or its month first; say which, as in {} or {}",
            quote(text), option("time_format", "%d/%m/%Y"), option("time_format", "%m/%d/%Y"));
  }
  if (has_dates_ && is_number(text)) {
    in.fail("the time {} is among dates, and is no seconds; {} says what it counts", quote(text),
            option("time_unit"));
  }
  in.fail(
      "the time {} is neither a number nor a date such as 2024-02-29 or 2024-02-29T12:30:00Z; "
      "{} takes a pattern for others, and in {}, _ skips a column",
      quote(text), option("time_format"), option("columns"));
}

exact_time time_builder::ticks_at(std::size_t row) const {
  const auto value = std::visit(
      [row](const auto& all) { return static_cast<exact_time>(all[row]); }, column_.values);
  return is_widened_ && column_.spec.type == column_type::date ? value * 1000 : value;
}

void time_builder::widen_to(column_type type) {
  column_spec spec = column_.spec;
  spec.type = type;
  if (type == column_type::date) spec.unit = time_unit::us;
  time_builder wider;
  wider.column_ = edge_column::empty_of(spec);
  wider.is_widened_ = true;
  wider.has_rounded_ = has_rounded_;
  for (std::size_t row = 0; row < column_.size(); ++row) wider.add_wide(ticks_at(row));
  *this = std::move(wider);
}

void time_builder::add_wide(exact_time ticks) {
  using enum column_type;
  if (!is_widened_) widen_to(column_.spec.type == date ? date : uint64);
  if (column_.spec.type == uint64 && !fits_uint64(ticks)) widen_to(float64);
  const exact_time value = column_.spec.type == date ? ticks / 1000 : ticks;
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        has_rounded_ = all.emplace_back(static_cast<T>(value)) != value || has_rounded_;
      },
      column_.values);
}

void time_builder::take(time_builder& piece, const edge_choice& chosen, double pieces) {
  has_rounded_ = has_rounded_ || piece.has_rounded_;
  if (piece.is_widened_ && !is_widened_) widen_to(piece.column_.spec.type);
  std::visit(
      [&]<class Vector>(Vector& times) {
        if (!chosen.empty()) keep_chosen(times, chosen);
        if (piece.column_.spec == column_.spec) {
          return move_to_end(times, std::get<Vector>(column_.values), pieces);
        }
        for (std::size_t row = 0; row < times.size(); ++row) add(piece.ticks_at(row));
        times.clear();
      },
      piece.column_.values);
}

edge_column time_builder::finish(text_file& file) && {
  if (has_rounded_) {
    file.note(0, "no 64-bit type holds all its times exactly, so they are rounded {}",
              column_.spec.type == column_type::date ? "to microseconds" : "to about 16 digits");
  }
  return std::move(column_);
}

}  // namespace vespid::detail
