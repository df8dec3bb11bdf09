// Unicode's code points as UTF-8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace vespid::detail {

/// Surrogates have no form in UTF-8.
inline bool has_utf8(std::uint32_t code) {
  return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

inline std::string utf8_of(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes(2 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0), '\0');
  for (std::size_t i = bytes.size() - 1; i > 0; --i, code >>= 6) {
    bytes[i] = static_cast<char>(0x80 | (code & 0x3F));
  }
  bytes[0] = static_cast<char>((0xFF00 >> bytes.size()) | code);
  return bytes;
}

}  // namespace vespid::detail
