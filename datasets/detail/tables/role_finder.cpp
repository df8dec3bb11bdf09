#include <vespid/datasets/detail/tables/role_finder.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <vespid/datasets/detail/tables/record_layout.hpp>

namespace vespid::detail {
namespace {

bool holds_sign_words(const table_head& table, std::size_t column) {
  return table.all_cells(
      column, [](auto cell) { return is_inserting_word(cell) || is_erasing_word(cell); });
}

column_roles roles_by_words(const table_head& table) {
  using enum column_role;
  if (table.header) return roles_of(table.header->cells);
  column_roles roles{source, target};
  for (const std::string& key : std::span(table.names).subspan(2)) {
    roles.push_back(key == "weight" || key == "time" ? role_of(key) : skip);
  }
  return roles;
}

column_roles roles_by_place(const table_head& table, column_roles roles) {
  using enum column_role;
  if (roles.empty()) roles = {source, target};
  if (table.width >= 3 && holds_sign_words(table, 0)) roles = {skip, source, target};
  roles.resize(std::max<std::size_t>(table.width, 2), skip);
  return roles;
}

void apply_named_columns(const table_head& table, const read_options& options,
                         column_roles& roles) {
  for (const auto& [role, name] : options.named_columns) {
    std::ranges::replace(roles, role, column_role::skip);
  }
  std::vector<std::size_t> taken;
  for (const auto& [role, name] : options.named_columns) {
    if (name == "_") continue;
    const std::size_t column = table.column_called(name);
    if (std::ranges::count(taken, column) > 0) {
      table.start.fail("column {} is given two roles", quote(name));
    }
    roles[taken.emplace_back(column)] = role;
  }
}

// Two columns can be nothing but the ends, whatever they are called.
void take_both_for_ends(column_roles& roles) {
  for (const column_role end : {column_role::source, column_role::target}) {
    const auto vacant = std::ranges::find(roles, column_role::skip);
    if (vacant != roles.end() && !column_of(end, roles)) *vacant = end;
  }
}

[[noreturn]] void refuse_header(const table_head& table, const column_roles& roles) {
  using enum column_role;
  if (table.names.empty())
    table.start.fail("without a header, {} needs numbers for both src and dst", option("columns"));
  std::vector<std::string> choices;
  for (const column_role role : {source, target, weight, time}) {
    const auto count = std::ranges::count(roles, role);
    if (count > 1 || (count == 0 && is_end(role))) {
      choices.push_back(fmt::format("{}=NAME", role_name(role)));
    }
  }
  table.start.fail(
      "the header leaves it unclear which column is which: it has {}. Say so with {}, "
      "by name or by number from 1{}",
      listed(table.names), option("columns", fmt::format("{}", fmt::join(choices, ","))),
      table.header_is_guess
          ? compose("; or give {} if that row is an edge", option("header", false))
          : "");
}

// Roles that are listed in order may have been meant as the names that they resemble.
void note_other_ends(text_file& file, const table_head& table, const column_roles& given) {
  if (!table.header || !names_both_ends(table.header->cells)) return;
  const column_roles worded = roles_by_words(table);
  for (std::size_t i = 0; describes_an_edge(worded) && i < worded.size(); ++i) {
    if (!is_end(worded[i]) || (i < given.size() && is_end(given[i]))) continue;
    return file.note(0, "{} goes by position, and so {} is no end", option("columns"),
                     quote(table.names[i]));
  }
}

// Whether a column that has no role holds the rows' signs. + and - count as signs only where an
// update stream has them, since elsewhere they may mean trust and distrust.
bool is_sign_column(text_file& file, const table_head& table, const read_options& options,
                    std::size_t column) {
  const std::string name = column < table.names.size() ? table.names[column] : "";
  if (std::ranges::count(options.keep, name) > 0) return false;
  const bool is_free = options.columns.empty();
  if (is_free && holds_sign_words(table, column)) {
    file.note(0, "column {} says whether a row inserts or erases; if not, give {}", column + 1,
              option("columns", "sign=_"));
    return true;
  }
  const bool has_marks = table.all_cells(column, is_sign) &&
                         table.any_cell(column, [](auto cell) { return cell == "+"; });
  const bool opens_stream = column == 0 && !options.format && !is_word(name, "sign");
  if (is_free && has_marks && opens_stream && options.mention_columns()) return true;
  if ((has_marks && (is_free || column == 0)) ||
      (table.any_cell(column, is_inserting_word) && table.any_cell(column, is_erasing_word))) {
    file.note(0, "every row inserts its edge; if some are to erase it, call column {} sign in {}",
              column + 1, option("columns"));
  }
  return false;
}

}  // namespace

column_roles find_roles(text_file& file, const table_head& table, const read_options& options,
                        column_roles unnamed) {
  column_roles roles = options.columns;
  if (!roles.empty() && !table.has_dicts) {
    if (!describes_an_edge(roles)) {
      throw invalid_input("the columns must include one src and one dst, and no role twice");
    }
    note_other_ends(file, table, roles);
  } else {
    roles = table.names.empty() ? roles_by_place(table, std::move(unnamed)) : roles_by_words(table);
    if (table.width > 0) apply_named_columns(table, options, roles);
    if (roles.size() == 2) take_both_for_ends(roles);
    if (!describes_an_edge(roles)) refuse_header(table, roles);
  }
  const bool may_have_sign =
      !options.named_columns.contains(column_role::sign) && !column_of(column_role::sign, roles);
  for (std::size_t i = 0; may_have_sign && i < roles.size(); ++i) {
    if (roles[i] != column_role::skip || !is_sign_column(file, table, options, i)) continue;
    roles[i] = column_role::sign;
    break;
  }
  return roles;
}

}  // namespace vespid::detail
