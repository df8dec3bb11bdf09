#include <vespid/datasets/detail/tables/column_names.hpp>

#include <algorithm>
#include <map>
#include <string>

#include <vespid/datasets/detail/text/fields.hpp>

namespace vespid::detail {
namespace {

constexpr std::string_view source_words = "source src from sender payer";
constexpr std::string_view target_words = "target dst to destination receiver payee";
constexpr std::string_view companion_words = "id node vertex address account name";
constexpr std::size_t longest_name = 64;

// Such as "from node id" for FromNodeId. Neo4j's :START_ID(Person) loses its brackets.
std::string words_in(std::string_view name) {
  if (name.starts_with(':')) name = name.substr(0, name.find('('));
  std::string words;
  for (char last = 0; const char c : name.substr(0, longest_name)) {
    const bool is_inside = is_letter(c) || is_digit(c) || !is_ascii(c);
    if (!is_inside || (is_capital(c) && !is_capital(last))) words += ' ';
    if (is_inside) words += lower_case(c);
    last = c;
  }
  return words;
}

std::string_view without_companions(std::string_view letters) {
  for (fields companions(companion_words); !companions.empty();) {
    const std::string_view word = companions.next();
    if (letters.starts_with(word)) return without_companions(letters.substr(word.size()));
    if (letters.ends_with(word)) {
      return without_companions(letters.substr(0, letters.size() - word.size()));
    }
  }
  return letters;
}

bool has_word(std::string_view words, std::string_view wanted) {
  for (fields left(words); !left.empty();) {
    if (is_one_of(left.next(), wanted)) return true;
  }
  return false;
}

bool is_lettered_end(std::string_view name) { return has_word(words_in(name), "u v"); }

// The name with its 1 or A made a 2 or B, for each that stands apart or last.
std::vector<std::string> partners_of(std::string_view name) {
  if (is_word(name, "head")) return {"tail"};
  std::vector<std::string> partners;
  for (std::size_t at = 0; name.size() <= longest_name && at < name.size(); ++at) {
    const char before = at == 0 ? ' ' : name[at - 1];
    const char after = at + 1 == name.size() ? ' ' : name[at + 1];
    const bool is_first = name[at] == '1' || (lower_case(name[at]) == 'a' && !is_letter(after));
    if (!is_first || is_digit(before) || is_digit(after)) continue;
    ++partners.emplace_back(lower_case(name))[at];
  }
  return partners;
}

void mark_paired_names(std::span<const std::string_view> names, column_roles& roles) {
  std::map<std::string, std::size_t> columns;
  for (std::size_t i = 0; i < names.size(); ++i) columns.emplace(lower_case(names[i]), i);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const std::string& name : partners_of(names[i])) {
      const auto partner = columns.find(name);
      if (partner == columns.end() || is_number(name)) continue;
      roles[std::min(i, partner->second)] = column_role::source;
      roles[std::max(i, partner->second)] = column_role::target;
    }
  }
}

bool has_both_ends(const column_roles& roles) {
  return column_of(column_role::source, roles) && column_of(column_role::target, roles);
}

// With `letters` false, u and v name nothing.
column_roles worded_roles(std::span<const std::string_view> names, bool letters) {
  column_roles roles;
  for (const std::string_view name : names) {
    roles.push_back(letters || !is_lettered_end(name) ? role_of(name) : column_role::skip);
  }
  return roles;
}

}  // namespace

column_role role_of(std::string_view name) {
  const std::string words = words_in(name);
  std::string letters = words;
  std::erase(letters, ' ');
  if (letters == "weight") return column_role::weight;
  if (is_one_of(letters, "time timestamp")) return column_role::time;
  const std::string_view word = without_companions(letters);
  // Without a word such as id, "start" and "end" often name times. "uid" and "vid" are not u and v.
  const bool is_sure = is_one_of(word, "u v") ? has_word(words, word) : word != letters;
  if (is_one_of(word, source_words) || (is_sure && is_one_of(word, "start u"))) {
    return column_role::source;
  }
  const bool is_target = is_one_of(word, target_words) || (is_sure && is_one_of(word, "end v"));
  return is_target ? column_role::target : column_role::skip;
}

column_roles roles_of(std::span<const std::string_view> names) {
  column_roles roles = worded_roles(names, true);
  // Beside two words for the ends, a lone u or v is some value.
  if (names_both_ends(names) && std::ranges::count_if(roles, is_end) == 3) {
    return worded_roles(names, false);
  }
  if (has_both_ends(roles)) return roles;
  // Two columns are the ends anyway, and to_user,from_user says which is which.
  if (names.size() == 2 && has_word(words_in(names[0]), target_words) &&
      has_word(words_in(names[1]), source_words)) {
    return {column_role::target, column_role::source};
  }
  column_roles paired = roles;
  std::ranges::replace_if(paired, is_end, column_role::skip);
  // LDBC calls both ends after their kind, as in Person.id|Person.id|creationDate.
  if (names.size() > 2 && names[0] == names[1] && has_word(words_in(names[0]), "id")) {
    paired[0] = column_role::source;
    paired[1] = column_role::target;
  }
  mark_paired_names(names, paired);
  return has_both_ends(paired) ? paired : roles;
}

bool names_both_ends(std::span<const std::string_view> names) {
  return has_both_ends(worded_roles(names, false));
}

bool continues_series(std::string_view first, std::string_view second, std::string_view id) {
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
  if (at >= first.size() ||
      first.substr(at + 1) != second.substr(std::min(at + 1, second.size()))) {
    return false;
  }
  if (id.size() < first.size()) return false;
  if (!id.starts_with(first.substr(0, at)) || !id.ends_with(first.substr(at + 1))) return false;
  const std::string_view own = id.substr(at, id.size() - first.size() + 1);
  if (is_digit(first[at])) return std::ranges::all_of(own, is_digit);
  return own.size() == 1 && is_letter(own[0]) && is_capital(own[0]) == is_capital(first[at]);
}

bool has_header_word(std::string_view name) {
  constexpr std::string_view others =
      "weight time timestamp date type label amount value user item subject object parent child "
      "origin orig dest follower followee tag hashtag";
  const std::string words = words_in(name);
  return std::ranges::none_of(name, is_digit) &&
         (has_word(words, source_words) || has_word(words, target_words) ||
          has_word(words, companion_words) || has_word(words, others));
}

bool describes_an_edge(const column_roles& columns) {
  const auto count = [&](column_role role) { return std::ranges::count(columns, role); };
  return count(column_role::source) == 1 && count(column_role::target) == 1 &&
         count(column_role::weight) <= 1 && count(column_role::time) <= 1 &&
         count(column_role::sign) <= 1;
}

std::optional<std::size_t> column_of(column_role role, const column_roles& columns) {
  const auto found = std::ranges::find(columns, role);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

}  // namespace vespid::detail
