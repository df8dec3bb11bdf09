// Hashing, comparing and ordering single ids. Each function has a form for numbers and for texts.
#pragma once

#include <cstdint>
#include <cstring>

#include <vespid/graph/ids/detail/rows.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail::id_mapping {

inline constexpr std::uint32_t word_bytes = sizeof(std::uint64_t);

/// The eight bytes from `first` on, or the last eight if fewer are left. All of a shorter text.
VESPID_HOST_DEVICE inline std::uint64_t word_near(text id, std::uint32_t first) {
  std::uint64_t word = 0;
  if (id.size >= word_bytes) {
    const std::uint32_t last = id.size - word_bytes;
    std::memcpy(&word, id.data + (first < last ? first : last), word_bytes);
  } else {
    for (std::uint32_t i = 0; i < id.size; ++i) {
      word = word << 8 | static_cast<unsigned char>(id.data[i]);
    }
  }
  return word;
}

/// The two halves of a product of 128 bits, laid over each other.
VESPID_HOST_DEVICE inline std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b) ^ (a * b);
#else
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
#endif
}

struct hasher {
  std::uint64_t seed = 0;
  std::uint64_t mask = ~std::uint64_t{0};

  VESPID_HOST_DEVICE std::uint64_t operator()(number id) const {
    return mix(seed ^ static_cast<std::uint64_t>(id)) & mask;
  }
  VESPID_HOST_DEVICE std::uint64_t operator()(text id) const {
    constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    std::uint64_t hash = seed * odd;
    for (std::uint32_t i = 0; i < id.size; i += 2 * word_bytes) {
      hash = folded_product(word_near(id, i) ^ seed, word_near(id, i + word_bytes) ^ hash);
    }
    return folded_product(hash ^ id.size, odd) & mask;
  }
};

VESPID_HOST_DEVICE inline bool same(number a, number b) { return a == b; }
VESPID_HOST_DEVICE inline bool same(text a, text b) {
  if (a.size != b.size) return false;
  for (std::uint32_t i = 0; i < a.size; i += word_bytes) {
    if (word_near(a, i) != word_near(b, i)) return false;
  }
  return true;
}

/// The room that an id takes in the pool of texts.
VESPID_HOST_DEVICE inline std::uint32_t pool_bytes(number /*id*/) { return 0; }
VESPID_HOST_DEVICE inline std::uint32_t pool_bytes(text id) { return id.size; }

/// How far two ids start alike: up to 63 bits of numbers, or bytes of texts.
VESPID_HOST_DEVICE inline std::uint32_t common_prefix(number a, number b) {
  const std::uint64_t differing = static_cast<std::uint64_t>(a ^ b) | 1;
  const auto high = static_cast<std::uint32_t>(differing >> 32);
  return high != 0 ? 32 - bit_width(high) : 64 - bit_width(static_cast<std::uint32_t>(differing));
}
VESPID_HOST_DEVICE inline std::uint32_t common_prefix(text a, text b) {
  std::uint32_t length = 0;
  while (length < a.size && length < b.size && a.data[length] == b.data[length]) ++length;
  return length;
}

/// The 64 bits after a prefix. Among ids that share the prefix, a lesser key means a lesser id.
/// Only texts can have equal keys and yet differ.
VESPID_HOST_DEVICE inline std::uint64_t sort_key(number id, std::uint32_t prefix) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  return (static_cast<std::uint64_t>(id) ^ sign) << prefix;
}
VESPID_HOST_DEVICE inline std::uint64_t sort_key(text id, std::uint32_t prefix) {
  std::uint64_t key = 0;
  for (std::uint32_t i = prefix; i < prefix + word_bytes; ++i) {
    key = key << 8 | (i < id.size ? static_cast<unsigned char>(id.data[i]) : 0U);
  }
  return key;
}

/// The order of unsigned bytes, which for UTF-8 is that of code points.
VESPID_HOST_DEVICE inline bool precedes(text a, text b) {
  const std::uint32_t i = common_prefix(a, b);
  if (i == a.size || i == b.size) return a.size < b.size;
  return static_cast<unsigned char>(a.data[i]) < static_cast<unsigned char>(b.data[i]);
}

VESPID_HOST_DEVICE inline void copy_text(text id, char* to) {
  if (id.size > 0) std::memcpy(to, id.data, id.size);
}

}  // namespace vespid::detail::id_mapping
