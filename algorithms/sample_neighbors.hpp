// Neighbour sampling for graph learning: a few neighbours of each seed, a few of each of those, and
// so on. A vertex is sampled from once, in the hop after the one that first reaches it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

/// No times, or an array of integers or floating-point numbers of 4 or 8 bytes.
class time_span {
 public:
  enum class number_kind : std::uint8_t { signed_integer, unsigned_integer, floating_point };

  time_span() = default;

  /// From anything with data() and size(): a vector, a span, a device_array.
  template <class Array,
            class T = std::remove_cvref_t<decltype(*std::declval<const Array&>().data())>>
    requires std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)
  time_span(const Array& times)
      : data_(times.data()),
        size_(times.size()),
        width_(sizeof(T)),
        kind_(std::floating_point<T>    ? number_kind::floating_point
              : std::signed_integral<T> ? number_kind::signed_integer
                                        : number_kind::unsigned_integer) {}

  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// The bytes of one time; 0 if there are no times.
  [[nodiscard]] std::uint32_t width() const noexcept { return width_; }
  [[nodiscard]] number_kind kind() const noexcept { return kind_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  std::uint32_t width_ = 0;
  number_kind kind_ = number_kind::floating_point;
};

enum class neighbor_choice : std::uint8_t {
  uniform,
  weighted,  ///< Each draw is in proportion to the weights. An edge of weight 0 is never drawn.
  /// The edges with the latest times; ties go to the smallest id. This choice needs `before`.
  latest,
};

/// A fanout that takes every neighbour.
inline constexpr std::uint32_t all_neighbors = ~std::uint32_t{0};

struct sampling_options {
  std::vector<std::uint32_t> fanouts;  ///< For each hop, how many neighbours a vertex gets at most.
  neighbor_choice choice = neighbor_choice::uniform;
  /// If true, a vertex that has any neighbour gets the whole fanout. It cannot be used with
  /// `latest`.
  bool with_replacement = false;
  bool incoming = false;  ///< Follows arcs backwards. A directed graph must keep its in-edges.
  bool disjoint = false;  ///< Gives each seed a sample of its own. `before` implies it.
  /// A time for each seed, of the type that `time_column` holds. In all its hops, a seed's sample
  /// has only edges whose time is strictly before the seed's.
  time_span before;
  std::string time_column = "time";
  std::vector<std::string> columns;  ///< The graph's columns whose values are wanted.
  std::uint64_t seed = 0;            ///< One seed draws the same sample on every device.
};

/// Each array has an entry for each edge. The edges of one center lie together, centers ascending.
struct sampled_hop {
  device_array<std::uint32_t> centers;    ///< The end that was sampled from: a place in `vertices`.
  device_array<std::uint32_t> neighbors;  ///< The end that was drawn: a place in `vertices`.
  device_array<double> weights;           ///< Empty if the graph has none.
  /// For each of sampling_options::columns, values of that column's width.
  std::vector<device_array<std::byte>> columns;
};

struct neighbor_sample {
  /// The seeds as given, and then the vertices that each hop reaches first.
  device_array<vertex_id> vertices;
  /// How many of `vertices` lie within 0, 1, 2, ... hops: one entry more than there are hops.
  std::vector<std::size_t> vertices_within;
  /// If the samples are disjoint, the place of the seed that each of `vertices` belongs to.
  device_array<std::uint32_t> seed_of;
  std::vector<sampled_hop> hops;
};

namespace detail {
neighbor_sample run_sample_neighbors(backend<device_kind::cpu>, const graph& g,
                                     std::span<const vertex_id> seeds,
                                     const sampling_options& options);
neighbor_sample run_sample_neighbors(backend<device_kind::cuda>, const graph& g,
                                     std::span<const vertex_id> seeds,
                                     const sampling_options& options);
}  // namespace detail

/// Throws invalid_input if a seed is not in `g`, or a weighted draw meets a negative or infinite
/// weight.
inline neighbor_sample sample_neighbors(const graph& g, std::span<const vertex_id> seeds,
                                        const sampling_options& options, stream work = {}) {
  return detail::dispatch(g.device(), work, [&](auto on) {
    return detail::run_sample_neighbors(on, g, seeds, options);
  });
}

}  // namespace vespid
