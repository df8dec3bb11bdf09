// Puts together all that a table's opening says about its rows, and tells the user what is unread.

#include <algorithm>
#include <span>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/tables/attribute_dict.hpp>
#include <vespid/datasets/detail/tables/opening_comments.hpp>
#include <vespid/datasets/detail/tables/record_layout.hpp>
#include <vespid/datasets/detail/tables/role_finder.hpp>
#include <vespid/datasets/detail/tables/typed_table.hpp>

namespace vespid::detail {
namespace {

// What the opening comments say the columns of a table without a header are.
column_roles roles_in_comments(const opening_comments& comments, std::size_t width,
                               column_roles otherwise) {
  using enum column_role;
  if (comments.konect_weights) {
    return {source, target, is_word(*comments.konect_weights, "unweighted") ? skip : weight, time};
  }
  return comments.weighted && width == 3 ? column_roles{source, target, weight}
                                         : std::move(otherwise);
}

void reach_column(record_layout& layout, std::size_t column) {
  if (column >= layout.columns.size()) layout.columns.resize(column + 1, column_role::skip);
}

void settle_widths(const table_head& table, const read_options& options, record_layout& layout) {
  layout.allows_more_columns = !options.columns.empty();
  // Rows of many lengths are most likely another format. Under a header they have empty cells.
  const bool needs_all = options.columns.empty() && (!table.header || table.separator == blanks);
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    if (needs_all || layout.columns[i] != column_role::skip) layout.least_columns = i + 1;
  }
}

void keep_column(const table_head& table, const std::string& name, record_layout& layout) {
  if (std::ranges::count(layout.kept, name, &kept_column::name) > 0) return;
  const std::size_t column = table.width > 0 ? table.column_called(name) : layout.columns.size();
  reach_column(layout, column);
  const column_role role = layout.columns[column];
  if (!is_end(role) && is_word(name, role_name(role))) return;
  const bool has_times = layout.has(column_role::time);
  if ((name == time_column && has_times) || (name == "weight" && layout.has(column_role::weight))) {
    table.start.fail("another column has the role {}, and takes that name; keep this one as {}",
                     name, column + 1);
  }
  if (layout.kept.size() + (has_times ? 1 : 0) == max_columns) {
    table.start.fail("a graph has at most {} columns, and the times are one", max_columns);
  }
  layout.kept.push_back({.name = name, .column = column});
}

// Gephi gives each edge its own direction, in a column called Type.
void find_direction_column(const table_head& table, record_layout& layout) {
  const auto is_direction = [](auto cell) { return is_one_of(cell, "directed undirected"); };
  for (std::size_t i = 0; table.header && i < table.names.size(); ++i) {
    if (!is_word(table.names[i], "type") || !table.all_cells(i, is_direction)) continue;
    layout.directed = is_word(table.rows[0][i], "directed");
    layout.direction_column = i;
    reach_column(layout, i);
  }
}

// The columns before `first` have been skipped on purpose, if at all.
bool note_unread_columns(text_file& file, const table_head& table, const record_layout& layout,
                         std::size_t first) {
  std::vector<std::string> unread;
  for (std::size_t i = first; i < table.width; ++i) {
    const bool is_read = (i < layout.columns.size() && layout.columns[i] != column_role::skip) ||
                         i == layout.direction_column ||
                         std::ranges::count(layout.kept, i, &kept_column::column) > 0;
    if (!is_read) unread.push_back(i < table.names.size() ? table.names[i] : "");
  }
  if (unread.empty()) return false;
  file.note(0, "{} of its {} columns left unread{}", unread.size(), table.width,
            table.names.empty()
                ? compose("; {} gives each a role, as in {}", option("columns"),
                          option("columns", "src,dst,weight,time"))
                : compose(": {}. {} gives one a role, and {} keeps others", listed(unread),
                          option("columns", "weight=NAME"), option("keep")));
  return true;
}

// In a table of names, a header of unknown words looks like an edge whose ends occur in no other
// row.
void note_possible_header(text_file& file, const row_span rows) {
  const bool is_waited_for = rows.size() == 1 && !file.head_is_whole_file();
  if (rows.size() < 3 && !is_waited_for) return;
  const auto is_known = [&](std::string_view cell) {
    const auto has_it = [&](const sampled_row& next) {
      return std::ranges::count(next.cells, cell) > 0;
    };
    return is_number(cell) || is_sign(cell) || std::ranges::any_of(rows.subspan(1), has_it);
  };
  if (rows[0].cells.size() < 2 || fields(rows[0][0]).is_comment()) return;
  if (std::ranges::any_of(rows[0].cells, is_known)) return;
  file.note(rows[0].after.line_number(), "{} is read as an edge; if it is a header, give {}",
            quote(rows[0].whole.text()), option("header", true));
}

// Rows that start with a mark join the others if they turn out to be data.
void learn_from_ids(table_head& table, record_layout& layout) {
  const column_roles& roles = layout.columns;
  const auto all_ids = [&](auto holds) {
    const auto is_so_or_empty = [&](std::string_view id) { return id.empty() || holds(id); };
    return table.all_cells(column_of(column_role::source, roles).value_or(0), is_so_or_empty) &&
           table.all_cells(column_of(column_role::target, roles).value_or(0), is_so_or_empty);
  };
  const bool could_be_data = (table.header || table.separator != blanks) &&
                             (roles[0] == column_role::skip || is_end(roles[0]));
  const bool has_only_numbers = all_ids(is_number) && table.all_cells(0, [](auto cell) {
    return cell.empty() || is_number(cell);
  });
  layout.marked_rows_are_data = could_be_data && !has_only_numbers;
  layout.takes_marks_for_comments_among_numbers = could_be_data && has_only_numbers;
  if (layout.marked_rows_are_data) {
    table.rows.insert(table.rows.end(), table.marked_rows.begin(), table.marked_rows.end());
    std::ranges::sort(table.rows, {},
                      [](const sampled_row& next) { return next.after.line_number(); });
  }
  layout.has_whole_ids = all_ids(as_whole_id);

  for (std::size_t i = 0; table.header_is_guess && i < std::min(roles.size(), table.width); ++i) {
    if (is_end(roles[i])) layout.guessed_end_names.push_back(table.names[i]);
  }
  if (!table.header && table.width == 2 && !table.rows.empty()) {
    layout.second_number = parse_number<std::uint64_t>(table.rows[0][1]);
  }
}

void learn_from_values(const table_head& table, record_layout& layout) {
  // One weight such as "0,5" settles what a comma means in all, unless another is such as "0.5".
  const auto has_point = [](std::string_view cell) {
    return cell.find('.') != npos && is_number(cell) && !may_group_thousands(cell, '.');
  };
  if (const auto column = column_of(column_role::weight, layout.columns)) {
    layout.decimal_commas =
        table.any_cell(*column, is_surely_decimal_comma) && !table.any_cell(*column, has_point);
  }
  const std::optional<std::size_t> column = column_of(column_role::time, layout.columns);
  if (!column) return;
  for (const sampled_row& next : table.rows) {
    layout.times.learn(next[*column]);
    if (!table.has_dicts) continue;
    for (const attribute& one :
         parse_dict(dict_in(next.whole.text())).value_or(std::vector<attribute>())) {
      if (one.name == table.names[*column]) layout.times.learn(one.value);
    }
  }
}

}  // namespace

bool says_directed(lines head, const read_options& options) {
  return opening_comments(head).directed.value_or(options.directed_unless_stated);
}

record_layout find_table_layout(text_file& file, const read_options& options,
                                column_roles unnamed) {
  const opening_comments comments(file.head());
  table_head table =
      read_table_head(file.head(), options, column_of(column_role::sign, options.columns));
  if (table.width > most_columns)
    table.start.fail("a table may have {} columns at most", most_columns);
  // A later dict may be the first to have a weight.
  const bool may_go_on = !file.head_is_whole_file() || table.rows.size() == deciding_rows;
  if (table.has_dicts && may_go_on && std::ranges::count(table.names, "weight") == 0) {
    table.names.emplace_back("weight");
    ++table.width;
  }
  note_guesses(file, table);

  record_layout layout{
      .separator = table.separator,
      .directed = comments.directed.value_or(options.directed_unless_stated),
      .bipartite = options.bipartite || comments.bipartite,
      .header = std::string(table.header ? table.header->whole.text() : ""),
      .columns = find_roles(file, table, options,
                            roles_in_comments(comments, table.width, std::move(unnamed))),
      .dict_keys = table.has_dicts ? table.names : std::vector<std::string>(),
      .width = table.width,
      .negative_weight_erases = is_word(comments.konect_weights.value_or(""), "dynamic"),
      .times = time_syntax(options),
      .last_opening_line = comments.last_line,
      .stated_records = comments.edges};
  settle_widths(table, options, layout);
  for (const std::string& name : options.keep) keep_column(table, name, layout);
  find_direction_column(table, layout);
  const std::size_t explained =
      comments.konect_weights && !table.header ? 4 : options.columns.size();
  layout.has_unread_columns =
      note_unread_columns(file, table, layout, explained) && options.columns.empty();

  if (options.directed) layout.direction_column.reset();
  if (options.unweighted && !layout.negative_weight_erases) {
    std::ranges::replace(layout.columns, column_role::weight, column_role::skip);
  }
  if (is_word(comments.konect_weights.value_or(""), "positive") &&
      layout.has(column_role::weight)) {
    layout.duplicates = on_duplicate::sum;
  }
  if (layout.can_erase()) layout.duplicates = on_duplicate::replace;
  learn_from_ids(table, layout);
  learn_from_values(table, layout);
  if (table.names.empty() && !options.header) note_possible_header(file, table.rows);
  file.start_at(table.start);
  file.expect_rows(layout.separator);
  return layout;
}

typed_layout find_typed_layout(const typed_table& table, const read_options& options) {
  // The rules report to a text file, so they are given an empty one of the table's name.
  byte_source nothing(table.name, [](std::span<char>) { return std::size_t{0}; });
  text_file file(nothing);
  const auto as_row = [&](const std::vector<std::string>& cells) {
    sampled_row sampled(row("", ','), file.head());
    sampled.cells.assign(cells.begin(), cells.end());
    return sampled;
  };
  table_head head{.header = as_row(table.column_names),
                  .names = table.column_names,
                  .width = table.column_names.size(),
                  .start = file.head()};
  for (const auto& cells : table.first_rows) head.rows.push_back(as_row(cells));
  if (const std::size_t least = std::max<std::size_t>(options.columns.size(), 2);
      head.width < least) {
    file.fail(0, "expected {} columns, but found {}", least, head.width);
  }

  record_layout layout{.columns = find_roles(file, head, options, {})};
  for (const std::string& name : options.keep) keep_column(head, name, layout);
  find_direction_column(head, layout);
  note_unread_columns(file, head, layout, options.columns.size());
  if (options.directed) layout.direction_column.reset();
  layout.directed = options.directed.value_or(layout.directed);
  if (options.unweighted)
    std::ranges::replace(layout.columns, column_role::weight, column_role::skip);
  return {std::move(layout), file.take_notices()};
}

}  // namespace vespid::detail
