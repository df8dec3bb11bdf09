#include <vespid/datasets/detail/formats/markup.hpp>

#include <fmt/core.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/detail/text/utf8.hpp>

namespace vespid::detail {
namespace {

constexpr std::array<std::pair<std::string_view, char>, 5> xml_entities{
    {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};

// The characters from U+00A0 to U+00FF, which GML names as HTML does.
constexpr std::string_view latin1_entities =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn "
    "sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave "
    "Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
    "ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN "
    "szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave "
    "iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute "
    "ucirc "
    "uuml yacute thorn yuml";

bool is_character(std::uint32_t code) { return code != 0 && has_utf8(code); }

// 0 if the name stands for nothing.
std::uint32_t code_named(std::string_view name) {
  if (name.starts_with('#')) {
    const bool is_hex = is_word(name.substr(1, 1), "x");
    name.remove_prefix(is_hex ? 2 : 1);
    std::uint32_t code = 0;
    const char* const end = name.data() + name.size();
    const bool is_whole = std::from_chars(name.data(), end, code, is_hex ? 16 : 10).ptr == end;
    return is_whole && is_character(code) ? code : 0;
  }
  for (const auto& [known, letter] : xml_entities) {
    if (name == known) return letter;
  }
  std::uint32_t code = 0xA0;
  for (fields known(latin1_entities); !known.empty(); ++code) {
    if (name == known.next()) return code;
  }
  return 0;
}

struct character {
  std::uint32_t code;  ///< 0 for a byte that starts none.
  std::string_view bytes;
};

character take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int ones = std::countl_one(lead);
  character found{.code = lead & (0x7FU >> ones), .bytes = text.substr(0, std::max(ones, 1))};
  for (const char next : found.bytes.substr(1)) found.code = found.code << 6 | (next & 0x3F);
  // Each character has one encoding, so whatever encodes differently is broken.
  if (!is_character(found.code) || utf8_of(found.code) != found.bytes) {
    found = {.code = 0, .bytes = text.substr(0, 1)};
  }
  text.remove_prefix(found.bytes.size());
  return found;
}

std::string with_entities(std::string_view text, bool is_gml) {
  std::string escaped;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    const auto* const named =
        std::ranges::find(xml_entities, bytes[0], &std::pair<std::string_view, char>::second);
    if (named != xml_entities.end() && (code == '&' || code == '"' || (!is_gml && code != '\''))) {
      escaped += fmt::format("&{};", named->first);
    } else if (code < ' ' || (is_gml && code > '~')) {
      escaped += fmt::format("&#{};", code);
    } else {
      escaped += bytes;
    }
  }
  return escaped;
}

}  // namespace

std::string without_entities(std::string_view text) {
  constexpr std::size_t longest_entity = 12;
  std::string plain;
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(at + 1);
    const std::size_t end = text.substr(0, longest_entity).find(';');
    const std::uint32_t code = end == std::string_view::npos ? 0 : code_named(text.substr(0, end));
    plain += code == 0 ? "&" : utf8_of(code);
    if (code != 0) text.remove_prefix(end + 1);
  }
  return plain += text;
}

std::string as_xml_characters(std::string_view text) {
  std::string fit;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code == '\t' || code == '\n' || code == '\r' || (code >= ' ' && (code | 1) != 0xFFFF)) {
      fit += bytes;
      continue;
    }
    for (const unsigned char byte : bytes) fit += fmt::format("\\x{:02x}", byte);
  }
  return fit;
}

std::string xml_escaped(std::string_view text) { return with_entities(text, false); }
std::string gml_escaped(std::string_view text) { return with_entities(text, true); }

}  // namespace vespid::detail
