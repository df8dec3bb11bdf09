#include <vespid/datasets/read_options.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <vespid/datasets/detail/tables/column_names.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

column_role role_called(std::string_view word) {
  if (word == "_" || word == "skip") return column_role::skip;
  if (word == "sign") return column_role::sign;
  const column_role role = detail::role_of(word);
  // Someone who lists payer,payee means the columns of those names, and not the first two.
  const auto opens_word = [lower = detail::lower_case(word)](std::string_view start) {
    return lower.starts_with(start);
  };
  constexpr std::array starts{"source", "src",  "from",   "target", "dst",
                              "to",     "dest", "weight", "time"};
  if (role != column_role::skip && std::ranges::any_of(starts, opens_word)) return role;
  throw invalid_input(fmt::format(
      "{} is no role. The roles are src, dst, weight, time and sign: list them in order, with _ "
      "for any other column, or give each a name of the header, as in src=payer,dst=payee",
      detail::quote(word)));
}

}  // namespace

std::string_view role_name(column_role role) {
  constexpr std::array names{"src", "dst", "weight", "time", "_", "sign"};
  return names.at(static_cast<std::size_t>(role));
}

std::string_view rule_name(on_duplicate rule) {
  constexpr std::array names{"replace", "keep", "sum", "least"};
  return names.at(static_cast<std::size_t>(rule));
}

on_duplicate rule_named(std::string_view name) {
  using enum on_duplicate;
  for (const on_duplicate rule : {sum, least, replace, keep}) {
    if (name == rule_name(rule)) return rule;
  }
  throw invalid_input(fmt::format("{} is no rule; the rules are sum, least, replace and keep",
                                  detail::quote(name)));
}

read_options read_options::for_another_file() const {
  return {.directed = directed,
          .unweighted = unweighted,
          .drop_loops = drop_loops,
          .max_isolated = max_isolated,
          .progress = progress,
          .column_types = column_types,
          .duplicates = duplicates,
          .directed_unless_stated = directed_unless_stated,
          .device = device};
}

void read_options::set_columns(std::span<const std::string> items) {
  columns.clear();
  named_columns.clear();
  for (const std::string_view item : items) {
    const std::size_t equals = item.find('=');
    const column_role role = role_called(detail::trim(item.substr(0, equals)));
    if (equals == std::string_view::npos) {
      columns.push_back(role);
    } else if (role == column_role::skip ||
               !named_columns.emplace(role, detail::trim(item.substr(equals + 1))).second) {
      throw invalid_input(
          fmt::format("{} names no role, or one a second time", detail::quote(item)));
    }
  }
  if (!columns.empty() && !named_columns.empty()) {
    throw invalid_input("either list the roles in order, or give each a name as in src=payer");
  }
  if (!columns.empty() && !detail::describes_an_edge(columns)) {
    throw invalid_input("the columns must include one src and one dst, and no role twice");
  }
}

}  // namespace vespid
