// A graph's normalized adjacency matrix M = D^-1/2 A D^-1/2, and what an eigensolver does with it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail::mining {

/// Several vectors side by side, with a row for each id. Rows of ids that are not members are 0.
struct vector_block {
  device_array<double> values;
  std::uint32_t width = 0;
};

/// y becomes product * M x + same * x + kept * y.
struct recurrence {
  double product = 1;
  double same = 0;
  double kept = 0;
};

/// A directed graph's A is its matrix plus the transpose. The graph's device must be the current
/// one.
class normalized_adjacency {
 public:
  virtual ~normalized_adjacency() = default;

  /// The members, in ascending order. At first they are the vertices that have an edge of positive
  /// weight.
  [[nodiscard]] virtual const device_array<vertex_id>& members() const = 0;
  /// For each member, the smallest id that edges of positive weight connect it to.
  [[nodiscard]] virtual device_array<vertex_id> components() const = 0;
  /// Removes these vertices from the members. They must be whole components.
  virtual void leave_out(std::span<const vertex_id> vertices) = 0;

  [[nodiscard]] virtual vector_block random(std::uint32_t width, std::uint64_t seed) const = 0;
  virtual void apply(recurrence factors, const vector_block& x, vector_block& y) const = 0;
  /// The dot product of each vector of x with each of y.
  [[nodiscard]] virtual std::vector<double> dots(const vector_block& x,
                                                 const vector_block& y) const = 0;
  /// Each vector of y becomes the combination of x's that its row of `mixes` gives.
  virtual void rotate(std::span<const double> mixes, const vector_block& x,
                      vector_block& y) const = 0;
  /// Takes values[i] times vector i of x from vector i of y.
  virtual void subtract(std::span<const double> values, const vector_block& x,
                        vector_block& y) const = 0;
  /// Each member's place in the first `columns` vectors, scaled to unit length.
  [[nodiscard]] virtual device_array<float> embed(const vector_block& x,
                                                  std::uint32_t columns) const = 0;
};

// These throw invalid_input if a weight in use is negative or infinite.
std::unique_ptr<normalized_adjacency> normalize(backend<device_kind::cpu>, const graph& g,
                                                bool use_weights);
std::unique_ptr<normalized_adjacency> normalize(backend<device_kind::cuda>, const graph& g,
                                                bool use_weights);

}  // namespace vespid::detail::mining
