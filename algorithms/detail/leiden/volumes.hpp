// Volumes: the weight that leaves and enters a set of vertices, and the weight that the null model
// expects between two sets.
//
// A level holds every edge from both ends, so each edge counts twice. An undirected edge leaves and
// enters each of its ends once. An arc leaves its source twice, and enters its target twice.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail::inline VESPID_BACKEND::clustering {

/// A weight in fixed point, so that no sum depends on the order of its terms.
using mass = std::int64_t;

/// The weight that leaves all vertices is about 2^mass_bits at most.
inline constexpr int mass_bits = 60;

struct volume {
  mass out = 0;
  mass in = 0;

  [[nodiscard]] VESPID_HOST_DEVICE bool is_zero() const { return out == 0 && in == 0; }
  [[nodiscard]] VESPID_HOST_DEVICE mass mean() const { return (out + in) / 2; }
  VESPID_HOST_DEVICE volume operator-(volume other) const {
    return {out - other.out, in - other.in};
  }
};

/// `Mass` is mass or const mass. For an undirected graph the two pointers are equal.
template <class Mass>
struct volumes_ref {
  Mass* out;
  Mass* in;

  [[nodiscard]] VESPID_HOST_DEVICE bool directed() const { return in != out; }

  /// For kernels that are compiled for one kind of graph, and so need no branch before a load.
  template <bool Directed>
  [[nodiscard]] VESPID_DEVICE volume at(std::size_t i) const {
    const mass leaving = out[i];
    return {leaving, Directed ? in[i] : leaving};
  }

  VESPID_DEVICE volume operator[](std::size_t i) const {
    return directed() ? at<true>(i) : at<false>(i);
  }

  VESPID_DEVICE void set(std::size_t i, volume value) const {
    out[i] = value.out;
    if (directed()) in[i] = value.in;
  }

  /// Adds atomically.
  VESPID_DEVICE void add(std::size_t i, volume more) const {
    atomic_add(out[i], more.out);
    if (directed()) atomic_add(in[i], more.in);
  }
};

struct volume_array {
  device_array<mass> out;
  device_array<mass> in;  ///< Empty for an undirected graph, where it would equal `out`.

  [[nodiscard]] std::size_t size() const { return out.size(); }
  [[nodiscard]] bool directed() const { return !in.empty(); }
  [[nodiscard]] volumes_ref<mass> ref() { return {out.data(), (directed() ? in : out).data()}; }
  [[nodiscard]] volumes_ref<const mass> view() const {
    return {out.data(), (directed() ? in : out).data()};
  }
};

/// Makes uninitialised volumes.
inline volume_array make_volumes(std::size_t size, bool directed) {
  return {make_array<mass>(size), make_array<mass>(directed ? size : 0)};
}

inline volume_array copy_of(const volume_array& volumes) {
  return {{this_device(), volumes.out}, {this_device(), volumes.in}};
}

/// What modularity measures communities against: arcs placed at random, in proportion to volumes.
struct null_model {
  mass total = 0;   ///< The weight that leaves all vertices, which is also what enters them.
  double rate = 0;  ///< The resolution, over `total`.

  /// The weight expected in the list of a node of volume `a`, for the arcs to and from `b`.
  template <bool Directed>
  [[nodiscard]] VESPID_HOST_DEVICE mass expected(volume a, volume b) const {
    const mass forward = one_way(a.out, b.in);
    return Directed ? forward / 2 + one_way(b.out, a.in) / 2 : forward;
  }

  /// With no addition that a compiler might fuse, every device rounds this alike.
  [[nodiscard]] VESPID_HOST_DEVICE mass one_way(mass leaving, mass entering) const {
    constexpr auto beyond_any_weight = static_cast<double>(mass{4} << mass_bits);
    const double product = static_cast<double>(leaving) * static_cast<double>(entering);
    return static_cast<mass>(minimum{}(product * rate, beyond_any_weight));
  }
};

}  // namespace vespid::detail::inline VESPID_BACKEND::clustering
