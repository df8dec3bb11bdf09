#include <vespid/datasets/detail/text/values.hpp>

#include <algorithm>
#include <chrono>

namespace vespid::detail {
namespace {

// Reads the parts of a date from left to right. After one mismatch it is never complete.
class date_scanner {
 public:
  explicit date_scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool complete() const { return valid_ && at_end(); }

  bool skip(std::string_view word) {
    const bool found = is_word(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  int number(std::string_view before, std::size_t digits, int most) {
    valid_ = valid_ && skip(before) && leading_digits() >= digits;
    if (!valid_) return 0;
    const int value = parse_number<int>(rest_.substr(0, digits)).value_or(0);
    rest_.remove_prefix(digits);
    valid_ = value <= most;
    return value;
  }

  double fraction() {
    const std::string_view digits = rest_.substr(0, leading_digits());
    rest_.remove_prefix(digits.size());
    valid_ = valid_ && !digits.empty();
    return parse_number<double>(fmt::format("0.{}", digits)).value_or(0);
  }

 private:
  [[nodiscard]] std::size_t leading_digits() const {
    return static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_digit) - rest_.begin());
  }

  std::string_view rest_;
  bool valid_ = true;
};

double scan_time_of_day(date_scanner& in) {
  double seconds = in.number("", 2, 24) * 3600;
  seconds += in.number(":", 2, 59) * 60;
  if (!in.skip(":")) return seconds;
  seconds += in.number("", 2, 60);
  return in.skip(".") || in.skip(",") ? seconds + in.fraction() : seconds;
}

int scan_zone_offset(date_scanner& in) {
  in.skip(" ");
  if (in.at_end() || in.skip("z") || in.skip("utc")) return 0;
  const bool west = in.skip("-");
  int seconds = in.number(west ? "" : "+", 2, 23) * 3600;
  if (in.skip(":") || !in.at_end()) seconds += in.number("", 2, 59) * 60;
  return west ? -seconds : seconds;
}

std::optional<double> parse_with_comma(std::string_view text) {
  std::string dotted(text);
  std::ranges::replace(dotted, ',', '.');
  return parse_number<double>(dotted);
}

// "0,5" and "12,25" are fractions, but "1,234" is one only in some countries.
bool may_group_thousands(std::string_view text, char mark) {
  const double size = std::abs(parse_with_comma(text).value_or(0));
  return text.size() > 4 && text[text.size() - 4] == mark && size >= 1 && size < 1000;
}

void refuse_grouping(const lines& in, std::string_view text, char mark) {
  if (!may_group_thousands(text, mark)) return;
  in.fail(
      "the '{}' in {} could mark decimals or thousands; save numbers with a decimal point "
      "and no grouping",
      mark, quote(text));
}

std::optional<double> parse_decimal_comma(const lines& in, std::string_view text) {
  refuse_grouping(in, text, ',');
  return is_surely_decimal_comma(text) ? parse_with_comma(text) : std::nullopt;
}

}  // namespace

vertex_id take_vertex_count(const lines& in, fields& line, std::string_view what) {
  const auto count = take_number<std::uint64_t>(in, line, what);
  if (count > no_vertex) in.fail("{} vertices are too many; the limit is {}", count, no_vertex);
  return static_cast<vertex_id>(count);
}

bool is_surely_decimal_comma(std::string_view text) {
  return text.find(',') != std::string_view::npos && parse_with_comma(text) &&
         !may_group_thousands(text, ',');
}

double comma_weight_from(const lines& in, std::string_view text) {
  refuse_grouping(in, text, '.');
  const std::optional<double> weight = parse_with_comma(text);
  return weight && !std::isnan(*weight) ? *weight : unusual_weight(in, text);
}

double unusual_weight(const lines& in, std::string_view text) {
  if (const auto weight = parse_decimal_comma(in, text)) return *weight;
  if (text.empty()) in.fail("the weight is missing; --unweighted ignores weights");
  in.fail("the weight {} is not a number such as 12 or 1.5e3; --unweighted ignores weights",
          quote(text));
}

std::optional<double> parse_date(std::string_view text) {
  namespace chrono = std::chrono;
  date_scanner in(text);
  const chrono::year year(in.number("", 4, 9999));
  const int month = in.number("-", 2, 12);
  const chrono::year_month_day date = year / month / in.number("-", 2, 31);
  double seconds = 0;
  if (in.skip("t") || in.skip(" ")) {
    seconds = scan_time_of_day(in);
    seconds -= scan_zone_offset(in);
  }
  if (!in.complete() || !date.ok()) return std::nullopt;
  return chrono::duration<double>(chrono::sys_days(date).time_since_epoch()).count() + seconds;
}

double time_from(const lines& in, std::string_view text) {
  std::optional<double> time = parse_number<double>(text);
  if (!time) time = parse_date(text);
  if (!time) time = parse_decimal_comma(in, text);
  if (!time || !std::isfinite(*time)) {
    in.fail(
        "the time {} is neither a number nor an ISO 8601 date such as 2024-02-29 or "
        "2024-02-29T12:30:00Z; in --columns, _ skips a column",
        quote(text));
  }
  return *time;
}

void check_vertices(const text_file& file, const declared_size& size, const read_options& options) {
  const std::uint64_t touched = 2 * std::min<std::uint64_t>(size.records, size.vertices);
  if (size.vertices <= touched || size.vertices - touched <= options.max_isolated) return;
  file.fail(size.line,
            "the header declares {0} vertices, far more than the file's edges could touch; if "
            "that is right, give --max-isolated {0}",
            size.vertices);
}

void check_records(text_file& file, const declared_size& size, std::uint64_t found,
                   std::string_view record_name) {
  if (found < size.records) {
    file.fail(file.lines_taken(),
              "the file ends after {} of the {} {} that line {} declares; is it cut off?", found,
              size.records, record_name, size.line);
  }
  if (found > size.records) {
    file.fail(size.line, "the header declares {} {}, but the file has {}", size.records,
              record_name, found);
  }
  // No count shows a cut inside the last number.
  if (found > 0 && file.ends_within_line()) {
    file.note(file.lines_taken(),
              "it has no line end; if the file is cut off, so is its last value");
  }
}

}  // namespace vespid::detail
