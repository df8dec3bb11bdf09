// The generated graphs, each a pure function of an index, so that host code and kernels on any
// machine draw exactly the same pairs. A graph has 2^scale vertices.
#pragma once

#include <cstdint>

#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail::workloads {

struct pair {
  std::uint32_t src;
  std::uint32_t dst;
};

/// Random number `index` of the sequence that `seed` names.
VESPID_HOST_DEVICE constexpr std::uint64_t draw(std::uint64_t seed, std::uint64_t index) {
  return mix(mix(seed) + index);
}

/// A bijection on [0, 2^scale) that hides a generator's locality.
VESPID_HOST_DEVICE constexpr std::uint32_t scramble(std::uint32_t v, int scale) {
  const std::uint32_t mask = (1U << scale) - 1;
  v = (v * 0x9E3779B1U + 0x7F4A7C15U) & mask;
  v ^= v >> (scale / 2);
  return (v * 0x85EBCA6BU) & mask;
}

/// A Graph500 Kronecker pair: the quadrants' odds are 57, 19, 19 and 5 in a hundred.
VESPID_HOST_DEVICE constexpr pair kron(std::uint64_t seed, std::uint64_t index, int scale) {
  std::uint32_t u = 0;
  std::uint32_t v = 0;
  for (int bit = 0; bit < scale; ++bit) {
    const std::uint64_t roll = draw(seed, (index * 32) + bit) % 100;
    u = u << 1 | (roll >= 76 ? 1 : 0);
    v = v << 1 | ((roll >= 57 && roll < 76) || roll >= 95 ? 1 : 0);
  }
  return {.src = scramble(u, scale), .dst = scramble(v, scale)};
}

VESPID_HOST_DEVICE constexpr pair uniform(std::uint64_t seed, std::uint64_t index, int scale) {
  const std::uint64_t bits = draw(seed, index);
  const std::uint32_t mask = (1U << scale) - 1;
  return {.src = static_cast<std::uint32_t>(bits >> 32) & mask,
          .dst = static_cast<std::uint32_t>(bits) & mask};
}

/// A square lattice (so scale is even) that keeps 6 links in 10, which gives a road map's degree
/// and diameter. Index 2v is v's link east, 2v + 1 its link south; a dropped link is a loop.
VESPID_HOST_DEVICE constexpr pair road(std::uint64_t seed, std::uint64_t index, int scale) {
  const std::uint32_t side = 1U << (scale / 2);
  const auto v = static_cast<std::uint32_t>(index / 2);
  const bool south = index % 2 == 1;
  const bool inside = (south ? v / side : v % side) + 1 < side;
  if (!inside || draw(seed, index) % 10 >= 6) return {.src = v, .dst = v};
  return {.src = v, .dst = south ? v + side : v + 1};
}

/// A whole number from 1 to 255, the same in both directions.
VESPID_HOST_DEVICE constexpr std::uint32_t weight(std::uint32_t u, std::uint32_t v) {
  const std::uint64_t key = u < v ? std::uint64_t{u} << 32 | v : std::uint64_t{v} << 32 | u;
  return 1 + static_cast<std::uint32_t>(mix(key) % 255);
}

// How many pairs each kind of graph draws for each of its vertices.
inline constexpr std::uint64_t kron_pairs_per_vertex = 16;
inline constexpr std::uint64_t uniform_pairs_per_vertex = 8;
inline constexpr std::uint64_t road_pairs_per_vertex = 2;

/// The cube of a uniform share, so that a few accounts are busy.
VESPID_HOST_DEVICE constexpr std::uint32_t account(std::uint64_t random, int scale) {
  const std::uint64_t x = random >> 32;
  return scramble(static_cast<std::uint32_t>(((x * x >> 32) * x) >> (64 - scale)), scale);
}

struct payment {
  std::uint32_t src;
  std::uint32_t dst;
  std::int64_t seconds;
  std::int64_t cents;
};

/// Seven payments in ten go to one of the payer's four usual payees. 10^7 of them span 30 days.
VESPID_HOST_DEVICE constexpr payment pay(std::uint64_t seed, std::uint64_t index, int scale) {
  const std::uint32_t src = account(draw(seed, 3 * index), scale);
  const std::uint64_t r = draw(seed, 3 * index + 1);
  const std::uint64_t payee = r % 10 < 7 ? draw(seed + 1, src * 4ULL + r / 10 % 4) : r;
  return {src, account(payee, scale), 1'700'000'000 + static_cast<std::int64_t>(index * 259 / 1000),
          1 + static_cast<std::int64_t>(draw(seed, 3 * index + 2) % 100'000)};
}

}  // namespace vespid::detail::workloads
