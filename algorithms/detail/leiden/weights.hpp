// Turns a graph's weights into fixed point.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/leiden/level.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// Reads the graph's weights in units of 2^-exponent.
struct weight_scale {
  bool use_weights;
  int exponent;

  /// Rounds up, so that an edge far lighter than the rest still joins its ends.
  [[nodiscard]] VESPID_DEVICE mass operator()(double weight) const {
    if (!use_weights) return mass{1} << exponent;
    const auto scaled = static_cast<mass>(std::ceil(std::ldexp(weight, exponent)));
    return weight > 0 ? maximum{}(scaled, mass{1}) : 0;
  }
  [[nodiscard]] VESPID_DEVICE mass operator()(const graph_ref& graph, slot_id slot) const {
    return (*this)(use_weights ? graph.weight(slot) : 1);
  }
};

/// The finest scale at which twice the weight of all arcs surely fits in mass_bits. Throws
/// invalid_input if a weight is negative or infinite.
inline weight_scale choose_scale(const graph_ref& graph, bool use_weights) {
  const auto spare_bits = [](std::uint64_t sum) {
    return mass_bits - static_cast<int>(std::bit_width(2 * sum));
  };
  if (!use_weights || graph.weights() == weight_type::none) {
    return {false, spare_bits(graph.num_arcs())};
  }

  // A first scale is safe even if every arc is as heavy as the heaviest. The sum at that scale then
  // shows how much finer the scale can be.
  int greatest_bits = 0;
  std::frexp(greatest_weight(graph, "clustering"), &greatest_bits);
  const weight_scale safe{true, spare_bits(graph.num_arcs()) - greatest_bits};
  constexpr std::size_t counters = 1024;
  auto sums = make_zeros<mass>(counters);
  mass* const sum = sums.data();
  for_each_arc(
      graph, [=] VESPID_DEVICE(arc a) { atomic_add(sum[a.slot % counters], safe(graph, a.slot)); });
  const mass total = reduce(counters, mass{0}, [=] VESPID_DEVICE(std::size_t i) { return sum[i]; });
  return {true, safe.exponent + spare_bits(total)};
}

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
