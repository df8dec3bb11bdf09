#include <vespid/datasets/detail/tables/attribute_dict.hpp>

#include <vespid/datasets/detail/text/row.hpp>

namespace vespid::detail {
namespace {

// Takes all up to `stop`, outside quotes and brackets, and that mark too.
std::string_view take_item(std::string_view& text, char stop) {
  std::size_t at = 0;
  int depth = 0;
  for (char open_quote = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (open_quote != 0) {
      if (c == '\\') ++at;
      if (c == open_quote) open_quote = 0;
    } else if (c == stop && depth == 0) {
      break;
    } else {
      if (c == '\'' || c == '"') open_quote = c;
      if (c == '(' || c == '[' || c == '{') ++depth;
      if (c == ')' || c == ']' || c == '}') --depth;
    }
  }
  const std::string_view item = trim(text.substr(0, at));
  text.remove_prefix(std::min(at + 1, text.size()));
  return item;
}

std::string value_of(std::string_view item) {
  // NumPy's numbers and pandas' dates show as calls, such as np.float64(0.5).
  if ((item.starts_with("np.") || item.starts_with("Timestamp(")) && item.ends_with(')')) {
    item = item.substr(0, item.size() - 1).substr(item.find('(') + 1);
    item = take_item(item, ',');
  }
  if (item == "None") return "";
  const bool is_text = item.size() >= 2 && (item[0] == '\'' || item[0] == '"');
  if (!is_text || item.back() != item[0]) return std::string(item);
  std::string text;
  for (std::size_t at = 1; at + 1 < item.size(); ++at) {
    const std::size_t escape =
        item[at] == '\\' ? std::string_view("\\'\"ntr").find(item[at + 1]) : npos;
    text += escape == npos ? item[at] : std::string_view("\\'\"\n\t\r")[escape];
    at += escape == npos ? 0 : 1;
  }
  return text;
}

}  // namespace

std::string_view dict_in(std::string_view row) {
  row = trim(row);
  const std::size_t start = row.find('{');
  if (start == npos || start == 0 || !row.ends_with('}')) return {};
  const bool opens_well = std::string_view(" \t,;|").find(row[start - 1]) != npos &&
                          std::string_view("'\"}").find(row[start + 1]) != npos;
  return opens_well ? row.substr(start) : std::string_view();
}

std::optional<std::vector<attribute>> parse_dict(std::string_view dict) {
  if (dict.size() < 2) return std::nullopt;
  std::vector<attribute> found;
  for (std::string_view rest = trim(dict.substr(1, dict.size() - 2)); !rest.empty();) {
    const std::string_view name = take_item(rest, ':');
    const std::string_view value = take_item(rest, ',');
    if (name.empty() || value.empty()) return std::nullopt;
    found.push_back({.name = value_of(name), .value = value_of(value)});
  }
  return found;
}

}  // namespace vespid::detail
