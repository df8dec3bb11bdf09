#include <vespid/datasets/read_table.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/datasets/detail/tables/table_head.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

struct numeric_layout {
  char separator = ',';
  bool decimal_commas = false;
  std::vector<std::string> names;  // Of all the file's columns.
  std::vector<std::size_t> chosen;
};

bool means_missing(std::string_view text) {
  return text.empty() || is_one_of(text, "na n/a nan null none ? - .");
}

bool has_decimal_comma(std::string_view text) {
  std::string dotted(text);
  std::ranges::replace(dotted, ',', '.');
  return dotted != text && is_number(dotted);
}

void split(const lines& in, row cells, std::vector<cell>& found) {
  found.clear();
  while (!cells.empty()) {
    if (found.size() == most_columns) in.fail("more than the limit of {} columns", most_columns);
    found.push_back(take_cell(in, cells));
  }
}

// In the first column these would pass for comments, and their rows would be lost.
void refuse_spreadsheet_errors(lines in) {
  if (in.rest().find('#') == std::string_view::npos) return;
  while (std::optional<fields> line = in.next()) {
    const std::string_view first = line->rest().substr(0, line->rest().find_first_of(",;|\t "));
    if (is_one_of(first, "#n/a #div/0! #value! #num! #ref! #name? #null!")) {
      in.fail("column 1 has {}, which is not a number", quote(first));
    }
  }
}

std::size_t usual_width(const table_head& sample) {
  return sample.rows.empty() ? 0 : sample.rows[sample.rows.size() / 2].cells.size();
}

char find_separator(const table_head& sample, const table_options& options) {
  // The name of a lone column may have blanks in it.
  const bool is_lone = !options.separator && sample.separator == blanks && usual_width(sample) == 1;
  return is_lone ? ',' : sample.separator;
}

// One value such as "0,5" settles what a comma means in all of them. The sample takes a first row
// for a header if it has a doubtful value, such as "1,000".
bool has_decimal_commas(const table_head& sample) {
  const auto settles = [](const sampled_row& next) {
    return std::ranges::any_of(next.cells, is_surely_decimal_comma);
  };
  return std::ranges::any_of(sample.rows, settles) || (sample.header && settles(*sample.header));
}

bool looks_like_header(const std::vector<cell>& cells) {
  const auto is_value = [](cell next) {
    return is_number(trim(next.text)) || has_decimal_comma(next.text);
  };
  return std::ranges::none_of(cells, is_value) &&
         !std::ranges::all_of(cells, [](cell next) { return means_missing(next.text); });
}

// A title is a lone text above a table of several columns.
lines after_titles(text_file& file, lines start, char separator) {
  std::vector<cell> cells;
  for (lines in = start; const std::optional<row> next = in.next_row(separator); start = in) {
    split(in, *next, cells);
    if (cells.size() > 1 || !looks_like_header(cells)) break;
    file.note(in.line_number(), "{} is taken as a title", quote(cells[0].text));
  }
  return start;
}

// As pandas names columns that have no names.
bool counts_from_zero(const std::vector<cell>& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].text != std::to_string(i)) return false;
  }
  return cells.size() > 1;
}

std::size_t column_called(const lines& in, const std::vector<std::string>& names,
                          const std::string& wanted) {
  if (std::ranges::count(names, wanted) > 1) {
    in.fail("several columns are called {}; choose by number", quote(wanted));
  }
  if (const auto named = std::ranges::find(names, wanted); named != names.end()) {
    return named - names.begin();
  }
  const std::size_t number = parse_number<std::size_t>(wanted).value_or(0);
  if (number == 0 || number > names.size()) {
    in.fail("there is no column {}: the {} columns go from {} to {}", quote(wanted), names.size(),
            quote(names.front()), quote(names.back()));
  }
  return number - 1;
}

numeric_layout read_layout(text_file& file, const table_options& options) {
  const table_head sample = read_table_head(file.head(), {.separator = options.separator});
  numeric_layout layout{.separator = find_separator(sample, options),
                        .decimal_commas = has_decimal_commas(sample)};
  lines start = file.head();
  lines after = start;
  if (const auto line = after.next(); line && is_word(line->rest().substr(0, 4), "sep="))
    start = after;
  if (usual_width(sample) > 1) start = after_titles(file, start, layout.separator);
  lines in = start;
  const std::optional<row> first = in.next_row(layout.separator);
  if (!first) file.fail(0, "the table has no rows");
  std::vector<cell> cells;
  split(in, *first, cells);

  const bool has_header = options.header.value_or(looks_like_header(cells));
  if (!options.header && counts_from_zero(cells)) {
    file.note(in.line_number(), "this row is read as a point; if it names the columns, use {}",
              option("header", true));
  }
  for (const cell next : cells) {
    std::string name = has_header ? "" : std::to_string(layout.names.size() + 1);
    if (has_header) next.quoted ? append_unquoted(next.text, name) : void(name = next.text);
    layout.names.push_back(std::move(name));
  }

  for (const std::string& wanted : options.columns) {
    layout.chosen.push_back(column_called(in, layout.names, wanted));
  }
  if (options.columns.empty()) {
    // R and pandas write the rows' names or numbers there.
    const std::size_t begin = layout.names.front().empty() ? 1 : 0;
    if (begin == 1) file.note(in.line_number(), "column 1 has no name, and is left unread");
    for (std::size_t i = begin; i < layout.names.size(); ++i) layout.chosen.push_back(i);
  }
  file.start_at(has_header ? in : start);
  file.expect_rows(layout.separator);
  return layout;
}

class numeric_parser final : public piece_parser {
 public:
  numeric_parser(const numeric_layout& layout, table_data& table, std::uint64_t& rounded_line)
      : layout_(layout), table_(table), first_rounded_line_(rounded_line) {}

  void parse(lines& in) override {
    values_.clear();
    refuse_spreadsheet_errors(in);
    // A first column that is left unread may hold names such as #7.
    const auto is_data = [&](const row& marked) {
      return layout_.separator != blanks && marked.may_be_data() &&
             marked.fits(layout_.names.size()) && std::ranges::count(layout_.chosen, 0) == 0;
    };
    while (const std::optional<row> next = in.next_row(layout_.separator, is_data)) {
      split(in, *next, cells_);
      if (cells_.size() > layout_.names.size()) {
        in.fail("the row has {} cells, but the first has {}", cells_.size(), layout_.names.size());
      }
      cells_.resize(layout_.names.size());
      for (const std::size_t column : layout_.chosen) values_.push_back(value_in(in, column));
    }
  }

  void hand_over(double /*pieces*/) override {
    table_.values.insert(table_.values.end(), values_.begin(), values_.end());
    if (first_rounded_line_ == 0) first_rounded_line_ = rounded_line_;
  }

 private:
  float value_in(const lines& in, std::size_t column) {
    const std::string_view text = trim(cells_[column].text);
    std::optional<double> number = parse_number<double>(text);
    if (number && layout_.decimal_commas && std::isfinite(*number)) {
      number = comma_weight_from(in, text);
    } else if (!number && has_decimal_comma(text)) {
      number = (layout_.decimal_commas ? comma_weight_from : unusual_weight)(in, text);
    }
    if (!number || !(std::abs(*number) <= 1e15)) refuse(in, column, text, number.has_value());
    const auto value = static_cast<float>(*number);
    if (rounded_line_ == 0 && std::abs(value - *number) >= 0.5) rounded_line_ = in.line_number();
    return value;
  }

  [[noreturn]] void refuse(const lines& in, std::size_t column, std::string_view text,
                           bool is_number) const {
    const std::string& name = layout_.names[column];
    const std::string number = std::to_string(column + 1);
    const std::string which = name == number ? number : fmt::format("{} ({})", number, quote(name));
    if (means_missing(text)) in.fail("the value in column {} is missing", which);
    if (is_number) in.fail("column {} has {}, which is past the limit of 1e15", which, quote(text));
    in.fail("column {} has {}, which is not a number; {} chooses the columns to read{}", which,
            quote(text), option("columns"),
            name == number
                ? compose(", and {} says that the first row names them", option("header", true))
                : "");
  }

  const numeric_layout& layout_;
  table_data& table_;
  std::uint64_t& first_rounded_line_;
  std::uint64_t rounded_line_ = 0;
  std::vector<cell> cells_;
  std::vector<float> values_;
};

}  // namespace
}  // namespace vespid::detail

namespace vespid {

table_data read_table(const std::filesystem::path& file, const table_options& options) {
  detail::byte_source source(file, options.progress);
  detail::text_file text(source);
  const detail::numeric_layout layout = detail::read_layout(text, options);

  table_data table;
  for (const std::size_t column : layout.chosen) table.names.push_back(layout.names[column]);
  std::uint64_t rounded_line = 0;
  detail::parse_in_parallel<detail::numeric_parser>(text, layout, table, rounded_line);
  if (table.values.empty()) text.fail(0, "the table has no rows of numbers");
  if (rounded_line > 0) {
    text.note(rounded_line,
              "values keep about 7 digits, so this row loses whole units; if that matters, "
              "subtract a typical value from the column");
  }
  table.notices = text.take_notices();
  return table;
}

}  // namespace vespid
