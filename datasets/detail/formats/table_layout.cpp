// Gives each column of an edge list its role: from the options, else a header, else KONECT's
// opening comment, else the first two are the ends. Whatever is a guess gets a notice.

#include <algorithm>
#include <span>

#include <vespid/datasets/detail/formats/records.hpp>
#include <vespid/datasets/detail/formats/table_sample.hpp>

namespace vespid::detail {
namespace {

using column_roles = std::vector<column_role>;

// Calls visit(mark, words) for each comment above the first row.
template <class Visit>
void for_each_opening_comment(lines in, Visit visit) {
  for (auto line = in.next(); line && (line->empty() || line->is_comment()); line = in.next()) {
    if (!line->empty()) visit(line->rest().front(), fields(line->rest().substr(1)));
  }
}

// KONECT opens with `% sym|asym|bip WEIGHTS` and `% EDGES ROWS COLUMNS`; SNAP has `Edges: N`.
void read_comments(const lines& head, record_layout& layout, column_roles& unnamed) {
  bool konect = false;
  for_each_opening_comment(head, [&](char mark, fields words) {
    const std::string_view first = words.next();
    if (mark == '%' && is_one_of(first, "sym asym bip")) {
      konect = true;
      layout.directed = is_word(first, "asym");
      layout.bipartite = is_word(first, "bip");
      const std::string_view weights = words.next();
      layout.negative_weight_erases = is_word(weights, "dynamic");
      unnamed = {column_role::source, column_role::target,
                 is_word(weights, "unweighted") ? column_role::skip : column_role::weight,
                 column_role::time};
    } else if (konect && is_integer(first) && words.count() == 2) {
      layout.stated_records = parse_number<std::uint64_t>(first);
    } else if (is_word(first, "nodes:") && is_integer(words.next()) &&
               is_word(words.next(), "edges:")) {
      layout.stated_records = parse_number<std::uint64_t>(words.next());
    }
  });
}

// An end that the header does not name is the first column without a role.
column_roles roles_from_header(const sampled_row& header) {
  column_roles roles = header.roles();
  const auto ends_named = std::ranges::count(roles, column_role::source) +
                          std::ranges::count(roles, column_role::target);
  for (const column_role end : {column_role::source, column_role::target}) {
    const auto vacant = std::ranges::find(roles, column_role::skip);
    if (std::ranges::count(roles, end) == 0 && vacant != roles.end()) *vacant = end;
  }
  const auto is_end = [](column_role role) {
    return role == column_role::source || role == column_role::target;
  };
  const bool starts_with_index = ends_named < 2 && header.cells.front().empty();
  const bool one_end_apart =
      ends_named == 1 &&
      !std::ranges::all_of(std::span(roles).first(std::min<std::size_t>(2, roles.size())), is_end);
  if (!describes_an_edge(roles) || starts_with_index || one_end_apart) {
    header.after.fail(
        "the header {} leaves it unclear which column is which; say so with --columns, as in "
        "--columns _,src,dst,weight",
        quote(header.text));
  }
  return roles;
}

// Above names, a header with words of its own looks like an edge whose ends never come again.
void note_possible_header(text_file& file, const table_sample& table) {
  if (table.rows.empty() || table.rows[0].cells.size() < 2) return;
  const auto& first = table.rows[0].cells;
  if (is_number(first[0]) || is_number(first[1])) return;
  for (std::size_t i = 1; i < table.rows.size(); ++i) {
    const auto& cells = table.rows[i].cells;
    if (std::ranges::count(cells, first[0]) + std::ranges::count(cells, first[1]) > 0) return;
  }
  file.note(table.rows[0].after.line_number(),
            "{} is read as an edge; if it is a header, name its columns source and target",
            quote(table.rows[0].text));
}

// So it is with a live pipe whose first batch is one record.
bool has_only_shown_words(const text_file& file, const table_sample& table) {
  const auto is_value = [](std::string_view cell) { return is_number(cell) || is_sign(cell); };
  return !file.head_is_whole_file() && !table.header && table.rows.size() == 1 &&
         std::ranges::none_of(table.rows.front().cells, is_value);
}

// A stream has its signs first. One further on that the user has skipped is most likely trust.
void note_unread_signs(text_file& file, const table_sample& table, const column_roles& given) {
  if (table.rows.empty() || std::ranges::count(given, column_role::sign) > 0) return;
  const std::size_t columns = given.empty() ? table.rows.front().cells.size() : 1;
  for (std::size_t column = 0; column < columns; ++column) {
    const auto has_sign = [&](const sampled_row& next) { return next.has_sign_at(column); };
    const auto has_plus = [&](const sampled_row& next) { return next.cells[column] == "+"; };
    if (std::ranges::all_of(table.rows, has_sign) && std::ranges::any_of(table.rows, has_plus)) {
      return file.note(0,
                       "every row inserts its edge; if + and - mean insert and erase, call column "
                       "{} sign in --columns",
                       column + 1);
    }
  }
}

void note_unread(text_file& file, std::size_t unread, std::size_t width) {
  if (unread == 0) return;
  file.note(0,
            "{} of its {} columns left unread; --columns gives each a role, as in --columns "
            "src,dst,weight,time",
            unread, width);
}

void use_given_columns(text_file& file, const column_roles& given, std::size_t width,
                       record_layout& layout) {
  if (!describes_an_edge(given)) {
    throw invalid_input("the columns must include one src and one dst, and no role twice");
  }
  layout.columns = given;
  layout.allows_more_columns = true;
  note_unread(file, width - std::min(width, given.size()), width);
}

void infer_columns(text_file& file, const table_sample& table, std::size_t width,
                   column_roles unnamed, record_layout& layout) {
  std::optional<sampled_row> header = table.header;
  if (!header) header = header_in_comments(file.head(), table.separator);
  if (!table.header && header && !table.rows.empty() && header->cells.size() != width) header = {};

  std::size_t unread = 0;
  if (header) {
    layout.columns = roles_from_header(*header);
    unread = static_cast<std::size_t>(std::ranges::count(layout.columns, column_role::skip));
  } else {
    if (unnamed.empty()) unnamed = {column_role::source, column_role::target};
    unread = width - std::min(width, unnamed.size());
    layout.columns = std::move(unnamed);
    layout.columns.resize(std::max<std::size_t>(width, 2), column_role::skip);
    if (table.rows.size() >= 3) note_possible_header(file, table);
    if (width == 2) layout.second_number = parse_number<std::uint64_t>(table.rows[0].cells[1]);
  }
  // Rows of many lengths are most likely another format. Under a header they have empty cells.
  if (!header || table.separator == blanks) layout.least_columns = layout.columns.size();
  layout.has_unread_columns = unread > 0;
  note_unread(file, unread, layout.columns.size());
}

std::optional<std::size_t> column_of(column_role role, const column_roles& columns) {
  const auto found = std::ranges::find(columns, role);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

// One weight such as "0,5" or "12,25" settles what a comma means in all of them.
bool has_decimal_commas(const table_sample& table, const column_roles& columns) {
  const std::optional<std::size_t> column = column_of(column_role::weight, columns);
  return column && std::ranges::any_of(table.rows, [at = *column](const sampled_row& next) {
           return at < next.cells.size() && is_surely_decimal_comma(next.cells[at]);
         });
}

}  // namespace

std::optional<column_role> role_named(std::string_view name) {
  if (name == "_") return column_role::skip;
  // So "FromNodeId", "source_id" and "Target node" count too.
  name = name.substr(0, 32);
  for (const std::string_view suffix : {"id", "node", "vertex"}) {
    if (name.size() <= suffix.size()) continue;
    if (!is_word(name.substr(name.size() - suffix.size()), suffix)) continue;
    name.remove_suffix(suffix.size());
    if (name.ends_with('_') || name.ends_with(' ')) name.remove_suffix(1);
  }
  if (is_one_of(name, "source src from")) return column_role::source;
  if (is_one_of(name, "target dst to destination")) return column_role::target;
  if (is_word(name, "weight")) return column_role::weight;
  if (is_one_of(name, "time timestamp")) return column_role::time;
  return std::nullopt;
}

bool describes_an_edge(const column_roles& columns) {
  const auto count = [&](column_role role) { return std::ranges::count(columns, role); };
  return count(column_role::source) == 1 && count(column_role::target) == 1 &&
         count(column_role::weight) <= 1 && count(column_role::time) <= 1 &&
         count(column_role::sign) <= 1;
}

bool says_directed(lines head) {
  bool directed = false;
  for_each_opening_comment(head, [&](char /*mark*/, fields words) {
    if (is_word(words.next(), "directed")) directed = !is_one_of(words.next(), "= : false no 0");
  });
  return directed;
}

record_layout find_table_layout(text_file& file, const read_options& options,
                                column_roles unnamed) {
  const table_sample table =
      sample_table(file.head(), options.separator, column_of(column_role::sign, options.columns));
  record_layout layout{.separator = table.separator, .directed = says_directed(file.head())};
  read_comments(file.head(), layout, unnamed);
  note_guesses(file, table);
  if (table.header) layout.header = table.header->text;
  if (has_only_shown_words(file, table)) note_possible_header(file, table);

  const std::size_t width = table.rows.empty() ? 0 : table.rows.front().cells.size();
  if (width > most_columns) {
    table.rows.front().after.fail("a table may have {} columns at most", most_columns);
  }
  if (options.columns.empty()) {
    infer_columns(file, table, width, std::move(unnamed), layout);
  } else {
    use_given_columns(file, options.columns, width, layout);
  }
  if (options.unweighted && !layout.negative_weight_erases) {
    std::ranges::replace(layout.columns, column_role::weight, column_role::skip);
  }
  for (std::size_t i = layout.least_columns; i < layout.columns.size(); ++i) {
    if (layout.columns[i] != column_role::skip) layout.least_columns = i + 1;
  }
  note_unread_signs(file, table, options.columns);
  layout.decimal_commas = has_decimal_commas(table, layout.columns);
  file.start_at(table.start);
  file.expect_rows(layout.separator);
  return layout;
}

}  // namespace vespid::detail
