#include <vespid/datasets/detail/tables/headings.hpp>

#include <algorithm>
#include <span>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/tables/column_names.hpp>
#include <vespid/datasets/detail/tables/record_layout.hpp>

namespace vespid::detail {
namespace {

bool has_name(const sampled_row& next, std::string_view name) {
  return std::ranges::any_of(next.cells,
                             [&](auto cell) { return is_word(cell, lower_case(name)); });
}

// Whether the row has words for both ends, or a name that the options give a column.
bool is_sure_header(const sampled_row& next, const read_options& options) {
  const auto is_named = [&](std::string_view name) {
    return !is_number(name) && has_name(next, name);
  };
  return names_both_ends(next.cells) || std::ranges::any_of(options.keep, is_named) ||
         std::ranges::any_of(options.named_columns,
                             [&](auto& one) { return is_named(one.second); });
}

// Whether the cells that would be a row's ends, or ids of their series, are ends below it.
bool occurs_again(const sampled_row& top, row_span below) {
  const column_roles roles = roles_of(top.cells);
  const bool has_ends = describes_an_edge(roles);
  const std::size_t first = has_ends ? column_of(column_role::source, roles).value_or(0) : 0;
  const std::size_t second = has_ends ? column_of(column_role::target, roles).value_or(1) : 1;
  const auto is_like = [&](std::string_view id) {
    return !id.empty() && (id == top[first] || id == top[second] ||
                           (has_ends && continues_series(top[first], top[second], id)));
  };
  return std::ranges::any_of(below, [&](const sampled_row& next) {
    return next.whole.text() != top.whole.text() && (is_like(next[first]) || is_like(next[second]));
  });
}

// Words such as "from" and "to" may also be ids, in a row that has values or rows like it above.
std::optional<std::size_t> find_sure_header(row_span rows, const read_options& options) {
  const auto found = std::ranges::find_if(
      rows.first(std::min(rows.size(), most_titles + 1)), [&](const auto& next) {
        return next.starts_with_two_values() || is_sure_header(next, options);
      });
  const auto at = static_cast<std::size_t>(found - rows.begin());
  if (at > most_titles || at == rows.size() || found->starts_with_two_values()) return std::nullopt;

  const bool has_value = std::ranges::any_of(found->cells, is_value);
  const bool recurs = occurs_again(*found, rows.subspan(at + 1));
  std::size_t rows_alike = 0;
  for (const sampled_row& above : rows.first(at)) {
    if (above.cells.size() != found->cells.size()) continue;
    if (++rows_alike == 3 || has_value || recurs || describes_an_edge(roles_of(above.cells)))
      return std::nullopt;
  }
  return has_value && recurs ? std::nullopt : std::optional(at);
}

// Whether the row has no value where the rows below have nothing else.
bool is_words_above_values(const sampled_row& top, row_span below) {
  if (below.empty() || top.cells.empty() || top.starts_with_two_values()) return false;
  // The last row of a sample may be cut short, and the first few may be titles too.
  const row_span typical =
      below.subspan(below.size() / 2, std::clamp<std::size_t>(below.size() / 4, 1, 50));
  const std::size_t width =
      std::ranges::max(typical, {}, [](auto& r) { return r.cells.size(); }).cells.size();
  if (width < 2) return false;
  if (top.cells.size() == 1) return !is_value(top[0]);
  bool has_word = false;
  for (std::size_t i = 0; i < width; ++i) {
    const auto has_value = [i](const sampled_row& next) { return is_value(next[i]); };
    const auto has_text = [i](const sampled_row& next) {
      return !is_value(next[i]) && !is_missing(next[i]);
    };
    if (std::ranges::none_of(typical, has_value) || std::ranges::any_of(typical, has_text))
      continue;
    if (has_value(top)) return false;
    if (top.cells.size() < width) return i == 0;
    has_word = has_word || !is_missing(top[i]);
  }
  return has_word;
}

// Whether a row at the top is a title or a header, though it could be an edge.
bool is_heading(const sampled_row& top, row_span below, const table_head& table) {
  // pandas gives its index no name, and may number the other columns.
  if (top[0].empty() && top.cells.size() > 2 && !below.empty() && is_value(below[0][0]))
    return true;
  const auto marked_below = std::ranges::find_if(table.marked_rows, [&](const sampled_row& next) {
    return next.after.line_number() > top.after.line_number();
  });
  if (occurs_again(top, below) || occurs_again(top, {marked_below, table.marked_rows.end()})) {
    return false;
  }
  if (is_words_above_values(top, below)) return true;

  const bool is_first = table.marked_rows.empty() || table.separator == blanks ||
                        top.after.line_number() <= table.marked_rows[0].after.line_number();
  const bool has_rows_below = !below.empty() || !table.marked_rows.empty();
  if (!is_first || !has_rows_below || std::ranges::any_of(top.cells, is_value)) return false;
  return describes_an_edge(roles_of(top.cells)) ||
         std::ranges::count_if(top.cells, has_header_word) >= 2;
}

// Whether an opening comment, without its mark, names the columns. A sentence may have "from" and
// "to" in it, or "A" and "B", so the ends must come first, or be words that stand side by side.
bool is_header_in_comment(const sampled_row& words, const table_head& table,
                          const read_options& options) {
  if (!table.rows.empty() && !table.rows[0].whole.fits(words.cells.size())) return false;
  if (options.header == true && !table.rows.empty() && table.rows[0].starts_with_two_values()) {
    return true;
  }
  const column_roles roles = roles_of(words.cells);
  const auto end = std::ranges::find_if(roles, is_end);
  if (end == roles.end()) return is_sure_header(words, options);
  const bool has_to = table.separator == blanks && has_name(words, "to");
  const bool is_word_for_end = is_end(role_of(words[end - roles.begin()]));
  const bool is_sentence =
      end != roles.begin() &&
      (!is_word_for_end || (has_to && !is_end(role_of(words[end - roles.begin() + 1]))));
  return !is_sentence && (is_sure_header(words, options) || describes_an_edge(roles));
}

// Takes the last such comment, as in `# source target weight`, and says whether there was one.
bool take_header_in_comments(table_head& table, const read_options& options) {
  lines in = table.start;
  for (auto line = in.next_filled(); line && line->is_comment(); line = in.next_filled()) {
    const sampled_row words = sampled_row(row(line->rest().substr(1), table.separator), in);
    // With no blank after its mark, "#a,b" is a row like any other above names.
    const bool may_be_edge = table.separator != blanks && row(line->rest(), blanks).may_be_data() &&
                             !is_sure_header(words, options) && !table.rows.empty() &&
                             !table.rows[0].starts_with_two_values();
    if (may_be_edge
            ? table.rows[0].whole.fits(words.cells.size()) && is_heading(words, table.rows, table)
            : is_header_in_comment(words, table, options)) {
      table.header = words;
      table.header_is_guess = may_be_edge && !options.header;
    }
  }
  if (table.header) table.start = table.header->after;
  return table.header.has_value();
}

}  // namespace

bool has_sure_header(table_head table, const read_options& options) {
  if (const auto row = find_sure_header(table.rows, options))
    return table.rows[*row].cells.size() >= 2;
  return take_header_in_comments(table, options) && table.header &&
         table.header->cells.size() >= 2 && is_sure_header(*table.header, options);
}

void take_headings(table_head& table, const read_options& options,
                   std::optional<std::size_t> sign_column) {
  const row_span rows(table.rows.begin(), std::ranges::find_if(table.rows, [&](const auto& next) {
                        return sign_column && is_sign(next[*sign_column]);
                      }));
  const std::optional<std::size_t> sure = find_sure_header(rows, options);
  // A comment that surely names the ends leaves no room for another header.
  if (table_head above = table; take_header_in_comments(above, options) &&
                                (!sure || (above.header && names_both_ends(above.header->cells)))) {
    table = std::move(above);
    return;
  }

  const auto below = [&](std::size_t top) { return row_span(table.rows).subspan(top + 1); };
  std::size_t count = sure ? *sure + 1 : 0;
  bool has_header = sure.has_value();
  for (; !sure && count < std::min(rows.size(), most_titles); ++count) {
    // Below a header, only words above values can show that it was a title after all.
    if (has_header && !is_words_above_values(rows[count], below(count))) break;
    if (!is_heading(rows[count], below(count), table)) break;
    has_header = below(count).empty() || below(count)[0].whole.fits(rows[count].cells.size());
  }
  table.header_is_guess = has_header && !sure && !options.header;
  if (options.header == true && !has_header && count < rows.size()) {
    has_header = true;
    ++count;
  }
  if (count == 0) return;
  table.start = rows[count - 1].after;
  if (has_header) table.header = rows[count - 1];
  const row_span titles = rows.first(has_header ? count - 1 : count);
  table.titles.assign(titles.begin(), titles.end());
  table.rows.erase(table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace vespid::detail
