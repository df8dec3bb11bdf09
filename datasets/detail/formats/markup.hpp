// Users' text inside GraphML, GML and Pajek files, which all write characters as &#N;.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace vespid::detail {

/// Without the blanks and line breaks around it.
inline std::string_view without_space(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// Turns &#N;, &#xN; and the names of XML and Latin-1 into UTF-8. Any other & stays as it is.
std::string without_entities(std::string_view text);

/// Spells out as \xNN each byte that XML has no way to hold: control characters, and broken UTF-8.
std::string as_xml_characters(std::string_view text);

/// Both take what as_xml_characters gives. GML is ASCII, so all else becomes entities there.
std::string xml_escaped(std::string_view text);
std::string gml_escaped(std::string_view text);

}  // namespace vespid::detail
