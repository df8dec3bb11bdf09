#include <vespid/datasets/detail/formats/table_sample.hpp>

#include <algorithm>
#include <span>
#include <tuple>

#include <vespid/datasets/detail/formats/records.hpp>

namespace vespid::detail {
namespace {

using row_span = std::span<const sampled_row>;

constexpr std::size_t sample_rows = 200;

sampled_row split(row cells, const lines& after) {
  sampled_row found{.text = cells.text(), .after = after};
  while (!cells.empty() && found.cells.size() <= most_columns) {
    found.cells.push_back(trim(cells.next().text));
  }
  if (cells.malformed()) found.cells.clear();
  return found;
}

std::vector<sampled_row> first_rows(lines in, char separator) {
  std::vector<sampled_row> rows;
  while (rows.size() < sample_rows) {
    const std::optional<row> cells = in.next_row(separator);
    if (!cells) break;
    rows.push_back(split(*cells, in));
  }
  return rows;
}

bool has_value_at(const sampled_row& next, std::size_t column) {
  return column < next.cells.size() &&
         (is_number(next.cells[column]) || parse_date(next.cells[column]));
}

// The number of the row that names both ends, if only titles can be above it.
std::optional<std::size_t> find_named_header(row_span rows) {
  for (std::size_t i = 0; i < std::min(rows.size(), most_titles + 1); ++i) {
    if (rows[i].starts_with_two_numbers()) break;
    if (!rows[i].names_both_ends()) continue;
    const auto as_wide = std::ranges::count(rows.first(i), rows[i].cells.size(),
                                            [](const auto& above) { return above.cells.size(); });
    return as_wide < 3 ? std::optional(i) : std::nullopt;
  }
  return std::nullopt;
}

// How well a separator fits. Earlier members weigh more.
struct fit {
  bool gives_header = false;
  bool splits_most_rows = false;
  std::ptrdiff_t numeric_rows = 0;
  std::ptrdiff_t equal_rows = 0;  // Blanks get none, since they are also found inside names.

  auto operator<=>(const fit&) const = default;
};

fit fit_of(const lines& head, char separator) {
  const std::vector<sampled_row> rows = first_rows(head, separator);
  const auto count = [&](auto holds) { return std::ranges::count_if(rows, holds); };
  const auto split_rows = count([](const sampled_row& next) { return next.cells.size() >= 2; });
  if (split_rows == 0) return {};
  const std::size_t width = rows[rows.size() / 2].cells.size();
  const bool splits_most_rows = 2 * split_rows >= std::ssize(rows);
  return {.gives_header =
              find_named_header(rows) || (splits_most_rows && header_in_comments(head, separator)),
          .splits_most_rows = splits_most_rows,
          .numeric_rows = count(&sampled_row::starts_with_two_numbers),
          .equal_rows = separator == blanks ? 0 : count([&](const sampled_row& next) {
            return next.cells.size() == width;
          })};
}

void choose_separator(table_sample& table) {
  fit best = fit_of(table.start, blanks);
  for (const char separator : {'\t', ';', '|', ','}) {
    const fit next = fit_of(table.start, separator);
    if (next > best && (next.gives_header || next.splits_most_rows)) {
      best = next;
      table.separator = separator;
      table.rival.reset();
    } else if (next == best && !is_blank(table.separator)) {
      table.rival = separator;
    }
  }
}

// Excel takes, and some programs write, a first line such as "sep=;".
std::optional<char> take_separator_line(lines& head) {
  lines after = head;
  const std::optional<fields> line = after.next();
  if (!line || line->rest().size() != 5 || !is_word(line->rest().substr(0, 4), "sep=")) return {};
  head = after;
  return line->rest().back();
}

bool shares_an_end(const sampled_row& first, row_span later) {
  const auto ends = [](const sampled_row& next) {
    return std::span(next.cells).first(std::min<std::size_t>(2, next.cells.size()));
  };
  return std::ranges::any_of(later, [&](const sampled_row& next) {
    const auto own = ends(first);
    return next.text != first.text && std::ranges::find_first_of(own, ends(next)) != own.end();
  });
}

// Whether a row at the top is words where the `typical` ones have values.
bool is_heading(const sampled_row& top, row_span typical) {
  const std::size_t width = typical.front().cells.size();
  if (top.cells.empty() || width < 2 || top.starts_with_two_numbers()) return false;
  if (top.cells.size() == 1) return !has_value_at(top, 0);
  bool has_value_column = false;
  for (std::size_t column = 0; column < width; ++column) {
    const auto has_value = [&](const sampled_row& next) { return has_value_at(next, column); };
    if (!std::ranges::all_of(typical, has_value)) continue;
    if (has_value(top)) return false;
    if (top.cells.size() != width) return column == 0;
    has_value_column = true;
  }
  return has_value_column;
}

std::size_t count_headings(row_span rows) {
  std::size_t count = 0;
  for (; count + 1 < rows.size() && count < most_titles; ++count) {
    const row_span later = rows.subspan(count + 1);
    // The last row of a sample may be cut short, and the first few may be headings too.
    const row_span typical =
        later.subspan(later.size() / 2, std::max<std::size_t>(1, later.size() / 4));
    if (!is_heading(rows[count], typical) || shares_an_end(rows[count], later)) break;
  }
  return count;
}

}  // namespace

std::vector<column_role> sampled_row::roles() const {
  std::vector<column_role> found;
  found.reserve(cells.size());
  for (const std::string_view name : cells) {
    found.push_back(role_named(name).value_or(column_role::skip));
  }
  return found;
}

bool sampled_row::names_both_ends() const {
  const std::vector<column_role> found = roles();
  return std::ranges::count(found, column_role::source) > 0 &&
         std::ranges::count(found, column_role::target) > 0;
}

bool sampled_row::starts_with_two_numbers() const {
  return has_value_at(*this, 0) && has_value_at(*this, 1);
}

bool sampled_row::has_sign_at(std::size_t column) const {
  return column < cells.size() && is_sign(cells[column]);
}

std::optional<sampled_row> header_in_comments(lines head, char separator) {
  std::optional<sampled_row> header;
  for (auto line = head.next(); line && (line->empty() || line->is_comment()); line = head.next()) {
    if (line->empty()) continue;
    sampled_row words = split(row(line->rest().substr(1), separator), head);
    // A sentence may have "from" and "to" in it, but seldom starts with a column's name.
    if (words.names_both_ends() && role_named(words.cells.front())) header = std::move(words);
  }
  return header;
}

table_sample sample_table(lines head, std::optional<char> separator,
                          std::optional<std::size_t> sign_column) {
  const std::optional<char> stated = take_separator_line(head);
  table_sample table{.start = head};
  if (separator || stated) {
    table.separator = separator ? *separator : *stated;
  } else {
    choose_separator(table);
  }
  table.rows = first_rows(head, table.separator);

  const row_span above_signs(table.rows.begin(),
                             std::ranges::find_if(table.rows, [&](const sampled_row& next) {
                               return sign_column && next.has_sign_at(*sign_column);
                             }));
  const std::optional<std::size_t> named = find_named_header(above_signs);
  const std::size_t headings =
      named ? *named + 1 : std::min(count_headings(table.rows), above_signs.size());
  if (headings == 0) return table;
  const auto first_record = table.rows.begin() + static_cast<std::ptrdiff_t>(headings);
  table.titles.assign(table.rows.begin(), first_record);
  table.rows.erase(table.rows.begin(), first_record);
  table.start = table.titles.back().after;
  if (named || table.titles.back().cells.size() == table.rows.front().cells.size()) {
    table.header = table.titles.back();
    table.titles.pop_back();
  }
  return table;
}

void note_guesses(text_file& file, const table_sample& table) {
  if (table.rival) {
    file.note(0, "columns are split at '{}', but '{}' would fit too; --separator says which",
              table.separator, *table.rival);
  }
  for (const sampled_row& title : table.titles) {
    file.note(title.after.line_number(), "{} is taken as a title, not as an edge",
              quote(title.text));
  }
  if (table.header && !table.header->names_both_ends()) {
    file.note(table.header->after.line_number(), "{} is taken as a header, not as an edge",
              quote(table.header->text));
  }
}

}  // namespace vespid::detail
