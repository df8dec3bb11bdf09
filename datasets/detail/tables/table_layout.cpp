// Gives each column of an edge list its role: from the options, else the header, else the opening
// comments, else the first two are the ends. Where a header leaves a doubt, the file is refused.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/tables/attribute_dict.hpp>
#include <vespid/datasets/detail/tables/opening_comments.hpp>
#include <vespid/datasets/detail/tables/record_layout.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {
namespace {

using enum column_role;

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most_shown = 40;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most_shown))) {
    shown.push_back(quote(name));
  }
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most_shown ? " and more" : "");
}

class layout_finder {
 public:
  layout_finder(text_file& file, const read_options& options)
      : file_(file),
        options_(options),
        comments_(file.head()),
        table_(read_table_head(file.head(), options, column_of(sign, options.columns))),
        layout_{.separator = table_.separator,
                .directed = says_directed(file.head(), options),
                .bipartite = options.bipartite || comments_.bipartite,
                .header = std::string(table_.header ? table_.header->whole.text() : ""),
                .width = table_.width,
                .times = time_syntax(options),
                .last_opening_line = comments_.last_line,
                .stated_records = comments_.edges} {}

  record_layout find(column_roles unnamed) && {
    if (table_.width > most_columns) fail("a table may have {} columns at most", most_columns);
    note_guesses(file_, table_);
    table_.has_dicts ? name_dict_keys() : name_columns();
    assign_roles(std::move(unnamed));
    for (const std::string& name : options_.keep) keep(name);
    if (table_.header) find_direction_column();
    note_unread_columns();
    apply_konect_rules();
    if (options_.unweighted && !layout_.negative_weight_erases) {
      std::ranges::replace(layout_.columns, weight, skip);
    }
    learn_from_rows();
    file_.start_at(table_.start);
    file_.expect_rows(layout_.separator);
    return std::move(layout_);
  }

 private:
  template <class... Values>
  [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) const {
    file_.fail(table_.header ? table_.header->after.line_number() : 0, cause,
               std::forward<Values>(values)...);
  }

  template <class Holds>
  [[nodiscard]] bool any_cell(std::size_t column, Holds holds) const {
    return std::ranges::any_of(table_.rows, [&](const auto& next) { return holds(next[column]); });
  }
  template <class Holds>
  [[nodiscard]] bool all_cells(std::size_t column, Holds holds) const {
    return !table_.rows.empty() && !any_cell(column, std::not_fn(holds));
  }

  void name_columns() {
    if (!table_.header) return;
    std::string scratch;
    for (row cells = table_.header->whole; names_.size() < table_.width;) {
      names_.emplace_back(trim(text_of(cells.next(), scratch)));
    }
  }

  // The dicts' keys stand for a header's names, and their values for cells.
  void name_dict_keys() {
    names_ = {"source", "target"};
    const auto add = [&](const std::string& key) {
      if (std::ranges::find(names_.begin() + 2, names_.end(), key) == names_.end()) {
        names_.push_back(key);
      }
    };
    for (sampled_row& next : table_.rows) {
      next.cells.resize(2);
      for (attribute& one :
           parse_dict(dict_in(next.whole.text())).value_or(std::vector<attribute>())) {
        if (names_.size() < most_columns) add(one.name);
        if (one.name == time_key()) layout_.times.learn(one.value);
      }
    }
    if (!file_.head_is_whole_file() || table_.rows.size() == deciding_rows) add("weight");
    layout_.dict_keys = names_;
    layout_.width = names_.size();
  }

  [[nodiscard]] std::string time_key() const {
    const auto named = options_.named_columns.find(time);
    return named == options_.named_columns.end() ? "time" : named->second;
  }

  // By its name in the header, or else in any case, or else by its number.
  [[nodiscard]] std::size_t column_called(const std::string& name) const {
    std::vector<std::size_t> found;
    for (const bool in_any_case : {false, true}) {
      for (std::size_t i = 0; i < names_.size(); ++i) {
        if (in_any_case ? is_word(names_[i], lower_case(name)) : names_[i] == name)
          found.push_back(i);
      }
      if (found.size() == 1) return found[0];
      if (!found.empty())
        fail("several columns are called {}; give its number from 1", quote(name));
    }
    const std::size_t number = parse_number<std::size_t>(name).value_or(0);
    if (number >= 1 && number <= layout_.width) return number - 1;
    if (!names_.empty()) fail("no column is called {}; they are {}", quote(name), listed(names_));
    fail("no header has a column called {}; the columns have the numbers 1 to {}", quote(name),
         layout_.width);
  }

  void assign_roles(column_roles unnamed) {
    column_roles& roles = layout_.columns;
    const column_roles worded =
        table_.has_dicts
            ? dict_roles()
            : roles_of(table_.header ? table_.header->cells : std::vector<std::string_view>());
    if (!options_.columns.empty() && !table_.has_dicts) {
      roles = options_.columns;
      if (!describes_an_edge(roles)) {
        throw invalid_input("the columns must include one src and one dst, and no role twice");
      }
      layout_.allows_more_columns = true;
      note_other_ends(worded);
    } else {
      roles = names_.empty() ? roles_without_header(std::move(unnamed)) : worded;
      apply_named_columns();
      if (!names_.empty()) settle_ends();
      if (!describes_an_edge(roles)) refuse_header();
      // Rows of many lengths are most likely another format. Under a header they have empty cells.
      if (names_.empty() || layout_.separator == blanks) layout_.least_columns = roles.size();
    }
    for (std::size_t i = 0; i < roles.size() && !layout_.has(sign); ++i) look_for_signs(i);
    for (std::size_t i = layout_.least_columns; i < roles.size(); ++i) {
      if (roles[i] != skip) layout_.least_columns = i + 1;
    }
    if (!table_.header) note_possible_header();
  }

  [[nodiscard]] column_roles dict_roles() const {
    column_roles roles{source, target};
    for (const std::string& key : std::span(names_).subspan(2)) {
      roles.push_back(key == "weight" ? weight : key == "time" ? time : skip);
    }
    return roles;
  }

  column_roles roles_without_header(column_roles roles) {
    const std::size_t width = table_.width;
    if (comments_.konect_weights) {
      roles = {source, target, is_word(*comments_.konect_weights, "unweighted") ? skip : weight,
               time};
    } else if (width >= 3 && holds_sign_words(0)) {
      roles = {skip, source, target};
    } else if (width == 3 && comments_.weighted) {
      roles = {source, target, weight};
    } else if (roles.empty()) {
      roles = {source, target};
    }
    roles.resize(std::max<std::size_t>(width, 2), skip);
    if (width == 2 && !table_.rows.empty()) {
      layout_.second_number = parse_number<std::uint64_t>(table_.rows[0][1]);
    }
    return roles;
  }

  void apply_named_columns() {
    if (layout_.width == 0) return;
    column_roles& roles = layout_.columns;
    std::vector<std::size_t> taken;
    for (const auto& [role, name] : options_.named_columns) std::ranges::replace(roles, role, skip);
    for (const auto& [role, name] : options_.named_columns) {
      if (name == "_") continue;
      const std::size_t column = column_called(name);
      if (std::ranges::count(taken, column) > 0) fail("column {} is given two roles", quote(name));
      roles[taken.emplace_back(column)] = role;
    }
  }

  // Two columns can be nothing but the ends, whatever they are called.
  void settle_ends() {
    column_roles& roles = layout_.columns;
    for (const column_role end : {source, target}) {
      if (roles.size() == 2 && !layout_.has(end) && layout_.has(skip)) {
        *std::ranges::find(roles, skip) = end;
      }
    }
    for (std::size_t i = 0; table_.header_is_guess && i < roles.size(); ++i) {
      if (is_end(roles[i])) layout_.guessed_end_names.push_back(names_[i]);
    }
  }

  [[noreturn]] void refuse_header() const {
    const column_roles& roles = layout_.columns;
    std::vector<std::string> choices;
    for (const column_role role : {source, target, weight, time}) {
      const auto count = std::ranges::count(roles, role);
      if (count > 1 || (count == 0 && is_end(role))) {
        choices.push_back(fmt::format("{}=NAME", role_name(role)));
      }
    }
    if (names_.empty()) fail("without a header, --columns needs numbers for both src and dst");
    fail(
        "the header leaves it unclear which column is which: it has {}. Say so with --columns {}{}",
        listed(names_), fmt::join(choices, ","),
        table_.header_is_guess ? "; or give --no-header if that row is an edge" : "");
  }

  // Roles that are listed in order may have been meant as the names that they resemble.
  void note_other_ends(const column_roles& worded) {
    if (!describes_an_edge(worded) || !names_both_ends(table_.header->cells)) return;
    for (std::size_t i = 0; i < worded.size(); ++i) {
      if (!is_end(worded[i]) || (i < layout_.columns.size() && is_end(layout_.columns[i])))
        continue;
      return file_.note(0, "--columns goes by position, and so {} is no end", quote(names_[i]));
    }
  }

  // Insertions alone make no sign, unless erasures may yet follow.
  [[nodiscard]] bool holds_sign_words(std::size_t column) const {
    const bool may_go_on = !file_.head_is_whole_file() || table_.rows.size() == deciding_rows;
    return all_cells(column,
                     [](auto cell) { return is_inserting_word(cell) || is_erasing_word(cell); }) &&
           (may_go_on || any_cell(column, is_erasing_word));
  }

  // + and - are the sign only where an update stream has them. Elsewhere they may stand for trust.
  void look_for_signs(std::size_t column) {
    if (layout_.columns[column] != skip || options_.named_columns.contains(sign)) return;
    if (column < names_.size() && std::ranges::count(options_.keep, names_[column]) > 0) return;
    const bool is_free = options_.columns.empty();
    const bool has_marks =
        all_cells(column, is_sign) && any_cell(column, [](auto cell) { return cell == "+"; });
    const bool opens_stream = column == 0 && options_.mention_columns() && !options_.format &&
                              (names_.empty() || !is_word(names_[0], "sign"));
    if (is_free && (holds_sign_words(column) || (has_marks && opens_stream))) {
      layout_.columns[column] = sign;
      if (has_marks) return;
      file_.note(0, "column {} says whether a row inserts or erases; if not, give --columns sign=_",
                 column + 1);
    } else if ((has_marks && (is_free || column == 0)) ||
               (any_cell(column, is_inserting_word) && any_cell(column, is_erasing_word))) {
      file_.note(0,
                 "every row inserts its edge; if some are to erase it, call column {} sign in "
                 "--columns",
                 column + 1);
    }
  }

  // Above names, a header with words of its own looks like an edge whose ends never come again.
  void note_possible_header() {
    const std::span rows(table_.rows);
    const bool is_waited_for = rows.size() == 1 && !file_.head_is_whole_file();
    if (options_.header || table_.has_dicts || (rows.size() < 3 && !is_waited_for)) return;
    const auto is_known = [&](std::string_view cell) {
      const auto has_it = [&](const sampled_row& next) {
        return std::ranges::count(next.cells, cell) > 0;
      };
      return is_number(cell) || is_sign(cell) || std::ranges::any_of(rows.subspan(1), has_it);
    };
    if (rows[0].cells.size() < 2 || std::ranges::any_of(rows[0].cells, is_known)) return;
    file_.note(rows[0].after.line_number(),
               "{} is read as an edge; if it is a header, give --header",
               quote(rows[0].whole.text()));
  }

  void keep(const std::string& name) {
    if (layout_.width == 0) return layout_.kept.push_back({.name = name, .column = 2});
    const std::size_t column = column_called(name);
    const column_role role = column < layout_.columns.size() ? layout_.columns[column] : skip;
    if (std::ranges::count(layout_.kept, name, &kept_column::name) > 0) return;
    if ((role == weight || role == time) && is_word(name, role_name(role))) return;
    if (name == time_column && layout_.has(time)) {
      fail("column 'time' cannot be kept beside the times, which take that name");
    }
    if (layout_.kept.size() + (layout_.has(time) ? 1 : 0) == max_columns) {
      fail("a graph has at most {} columns, and the times are one", max_columns);
    }
    layout_.kept.push_back({.name = name, .column = column});
    if (column >= layout_.columns.size()) layout_.columns.resize(column + 1, skip);
  }

  // Gephi gives each edge its own direction, in a column called Type.
  void find_direction_column() {
    const auto is_direction = [](std::string_view cell) {
      return is_one_of(cell, "directed undirected");
    };
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (!is_word(names_[i], "type") || !all_cells(i, is_direction)) continue;
      layout_.directed = is_word(table_.rows[0][i], "directed");
      direction_column_ = i;
      if (options_.directed) continue;
      layout_.direction_column = i;
      if (i >= layout_.columns.size()) layout_.columns.resize(i + 1, skip);
    }
  }

  void note_unread_columns() {
    std::vector<std::string> unread;
    // What KONECT or a list of roles skips is skipped on purpose.
    const std::size_t first =
        comments_.konect_weights && names_.empty() ? 4 : options_.columns.size();
    for (std::size_t i = first; i < layout_.width; ++i) {
      const bool is_read = (i < layout_.columns.size() && layout_.columns[i] != skip) ||
                           i == direction_column_ ||
                           std::ranges::count(layout_.kept, i, &kept_column::column) > 0;
      if (!is_read) unread.push_back(i < names_.size() ? names_[i] : "");
    }
    if (unread.empty()) return;
    layout_.has_unread_columns = options_.columns.empty();
    if (names_.empty()) {
      return file_.note(0,
                        "{} of its {} columns left unread; --columns gives each a role, as in "
                        "--columns src,dst,weight,time",
                        unread.size(), layout_.width);
    }
    file_.note(0,
               "{} of its {} columns left unread: {}. --columns weight=NAME gives one a role, "
               "and --keep keeps others",
               unread.size(), layout_.width, listed(unread));
  }

  void apply_konect_rules() {
    const std::string_view third = comments_.konect_weights.value_or("");
    layout_.negative_weight_erases = is_word(third, "dynamic");
    if (is_word(third, "positive") && !options_.unweighted && layout_.has(weight)) {
      layout_.duplicates = on_duplicate::sum;
    }
    if (layout_.can_erase()) layout_.duplicates = on_duplicate::replace;
  }

  void learn_from_rows() {
    const column_roles& roles = layout_.columns;
    const auto all_ids = [&](auto holds) {
      return all_cells(column_of(source, roles).value_or(0), holds) &&
             all_cells(column_of(target, roles).value_or(0), holds);
    };
    const auto is_number_or_none = [](std::string_view id) { return id.empty() || is_number(id); };
    const bool could_be_data = (table_.header || layout_.separator != blanks) &&
                               !table_.has_dicts && (roles[0] == skip || is_end(roles[0]));
    const bool has_only_numbers = all_ids(is_number_or_none) && all_cells(0, is_number_or_none);
    layout_.marked_rows_are_data = could_be_data && !has_only_numbers;
    layout_.takes_marks_for_comments_among_numbers = could_be_data && has_only_numbers;
    if (layout_.marked_rows_are_data) {
      table_.rows.insert(table_.rows.end(), table_.marked_rows.begin(), table_.marked_rows.end());
    }

    layout_.has_whole_ids =
        all_ids([](std::string_view id) { return id.empty() || as_whole_id(id); });
    // One weight such as "0,5" or "12,25" settles what a comma means in all of them.
    if (const auto column = column_of(weight, roles)) {
      layout_.decimal_commas = any_cell(*column, is_surely_decimal_comma);
    }
    if (const auto column = column_of(time, roles)) {
      for (const sampled_row& next : table_.rows) layout_.times.learn(next[*column]);
    }
  }

  text_file& file_;
  const read_options& options_;
  opening_comments comments_;
  table_head table_;
  record_layout layout_;
  std::vector<std::string> names_;  // Empty without a header.
  std::optional<std::size_t> direction_column_;
};

}  // namespace

bool says_directed(lines head, const read_options& options) {
  return opening_comments(head).directed.value_or(options.directed_unless_stated);
}

record_layout find_table_layout(text_file& file, const read_options& options,
                                column_roles unnamed) {
  return layout_finder(file, options).find(std::move(unnamed));
}

}  // namespace vespid::detail
