#include <vespid/datasets/detail/tables/table_head.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/detail/tables/attribute_dict.hpp>
#include <vespid/datasets/detail/tables/headings.hpp>
#include <vespid/datasets/detail/text/dates.hpp>
#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

void sample_rows(table_head& table, std::size_t count) {
  table.rows.clear();
  table.marked_rows.clear();
  lines in = table.start;
  const auto set_aside = [&](const row& marked) {
    if (marked.may_be_data() && table.marked_rows.size() < count) {
      table.marked_rows.emplace_back(marked, in);
    }
    return false;
  };
  while (table.rows.size() < count) {
    const std::optional<row> cells = in.next_row(table.separator, set_aside);
    if (!cells) break;
    table.rows.emplace_back(*cells, in);
  }
}

bool is_number_or_date(std::string_view cell) { return is_number(cell) || is_date(cell); }

// How well a separator fits. Earlier members weigh more.
struct fit {
  bool gives_header = false;
  bool splits_most_rows = false;
  std::ptrdiff_t numeric_rows = 0;
  std::ptrdiff_t equal_rows = 0;  // Blanks get none, since they are also found inside names.

  auto operator<=>(const fit&) const = default;
};

fit fit_of(const lines& head, char separator, const read_options& options) {
  table_head table{.separator = separator, .start = head};
  sample_rows(table, deciding_rows / 10);
  const row_span rows = table.rows.empty() ? table.marked_rows : table.rows;
  const auto count = [&](auto holds) { return std::ranges::count_if(rows, holds); };
  const auto split_rows = count([](const sampled_row& next) { return next.cells.size() >= 2; });
  if (split_rows == 0) return {};
  const std::size_t width = rows[rows.size() / 2].cells.size();
  const bool splits_most_rows = 2 * split_rows >= std::ssize(rows);
  return {.gives_header = has_sure_header(table, options),
          .splits_most_rows = splits_most_rows,
          .numeric_rows = count([](const sampled_row& next) {
            return is_number_or_date(next[0]) && is_number_or_date(next[1]);
          }),
          .equal_rows = separator == blanks ? 0 : count([&](const sampled_row& next) {
            return next.whole.fits(width);
          })};
}

void choose_separator(table_head& table, const read_options& options) {
  // Excel takes, and some programs write, a first line such as "sep=;".
  lines after = table.start;
  std::optional<char> stated = options.separator;
  if (const auto line = after.next();
      line && line->rest().size() == 5 && is_word(line->rest().substr(0, 4), "sep=")) {
    table.start = after;
    stated = stated.value_or(line->rest().back());
  }
  const std::string_view first = lines(table.start).next_data().value_or(fields("")).rest();
  if (const std::string_view dict = dict_in(first); parse_dict(dict)) {
    const std::string_view ends(first.data(), dict.data());
    const char separator = stated.value_or(ends.back());
    table.has_dicts = sampled_row(row(ends, separator), after).cells.size() == 2;
    if (table.has_dicts) stated = separator;
  }
  table.separator = stated.value_or(blanks);
  if (stated) return;

  fit best = fit_of(table.start, blanks, options);
  for (const char separator : {'\t', ';', '|', ','}) {
    const fit next = fit_of(table.start, separator, options);
    if (next > best && (next.gives_header || next.splits_most_rows)) {
      best = next;
      table.separator = separator;
      table.rival.reset();
    } else if (next == best && !is_blank(table.separator)) {
      table.rival = separator;
    }
  }
}

void name_columns(table_head& table) {
  if (!table.header) return;
  std::string scratch;
  for (row cells = table.header->whole; table.names.size() < table.header->cells.size();) {
    table.names.emplace_back(trim(text_of(cells.next(), scratch)));
  }
}

void name_dict_keys(table_head& table) {
  std::vector<std::string> keys;
  for (sampled_row& next : table.rows) {
    next.cells.resize(2);
    for (attribute& one :
         parse_dict(dict_in(next.whole.text())).value_or(std::vector<attribute>())) {
      const bool is_new = keys.size() < most_columns && std::ranges::count(keys, one.name) == 0;
      if (is_new) keys.push_back(std::move(one.name));
    }
  }
  table.names = {"source", "target"};
  table.names.insert(table.names.end(), keys.begin(), keys.end());
}

}  // namespace

bool is_value(std::string_view cell) {
  const auto is_no_letter = [](char c) { return is_ascii(c) && !is_letter(c); };
  return is_number_or_date(cell) ||
         (std::ranges::any_of(cell, is_digit) && std::ranges::all_of(cell, is_no_letter));
}

sampled_row::sampled_row(row text, const lines& rest) : whole(text), after(rest) {
  while (!text.empty() && cells.size() <= most_columns) cells.push_back(trim(text.next().text));
  if (text.malformed()) cells.clear();
}

bool sampled_row::starts_with_two_values() const {
  return is_value((*this)[0]) && is_value((*this)[1]);
}

std::size_t table_head::column_called(const std::string& name) const {
  std::vector<std::size_t> found;
  for (const bool in_any_case : {false, true}) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (in_any_case ? is_word(names[i], lower_case(name)) : names[i] == name) found.push_back(i);
    }
    if (found.size() == 1) return found[0];
    if (!found.empty())
      start.fail("several columns are called {}; give its number from 1", quote(name));
  }
  const std::size_t number = parse_number<std::size_t>(name).value_or(0);
  if (number >= 1 && number <= width) return number - 1;
  if (!names.empty()) start.fail("no column is called {}; they are {}", quote(name), listed(names));
  start.fail("no header has a column called {}; the columns have the numbers 1 to {}", quote(name),
             width);
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most_shown = 40;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most_shown))) {
    shown.push_back(quote(name));
  }
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most_shown ? " and more" : "");
}

table_head read_table_head(lines head, const read_options& options,
                           std::optional<std::size_t> sign_column) {
  table_head table{.start = head};
  choose_separator(table, options);
  sample_rows(table, deciding_rows);
  if (options.header != false && !table.has_dicts) take_headings(table, options, sign_column);

  // Empty cells that every row ends with are no columns.
  const row_span rows =
      table.rows.empty() && table.separator != blanks ? table.marked_rows : table.rows;
  for (const sampled_row& next : rows) {
    if (rows.front().whole.fits(next.cells.size()))
      table.width = std::max(table.width, next.cells.size());
  }
  table.has_dicts ? name_dict_keys(table) : name_columns(table);
  if (!table.names.empty()) table.width = table.names.size();
  std::erase_if(table.marked_rows, [&](const sampled_row& next) {
    return next.after.line_number() <= table.start.lines_passed() ||
           !next.whole.fits(table.width) || (!table.header && table.separator == blanks);
  });
  return table;
}

void note_guesses(text_file& file, const table_head& table) {
  if (table.rival) {
    file.note(0, "columns are split at '{}', but '{}' would fit too; {} says which",
              table.separator, *table.rival, option("separator"));
  }
  for (const sampled_row& title : table.titles) {
    file.note(title.after.line_number(), "{} is taken as a title, not as an edge",
              quote(title.whole.text()));
  }
  if (table.header && table.header_is_guess) {
    file.note(table.header->after.line_number(),
              "{} is taken as a header; if it is an edge, give {}",
              quote(table.header->whole.text()), option("header", false));
  }
}

}  // namespace vespid::detail
