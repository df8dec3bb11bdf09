// The eigenvector of the greatest eigenvalue of a matrix that has no negative entry.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/list_set.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The matrix whose rows are a graph's lists in one direction. Its entries are the weights over the
/// greatest weight, so that no product overflows.
class scaled_matrix {
 public:
  /// Throws invalid_input, naming `algorithm`, for a weight that is negative or infinite.
  scaled_matrix(const graph& g, arc_direction direction, bool use_weights,
                std::string_view algorithm);

  /// With `part`, a label for each id, only the arcs inside the parts count.
  void multiply(const double* x, double* product, const vertex_id* part = nullptr) const;
  [[nodiscard]] double unit() const { return unit_; }

 private:
  double unit_;
  arc_lists lists_;
  list_set rows_;
};

/// Scales a vector to the length 1, unless it is all zeros, and returns its old length.
double scale_to_unit_length(double* x, std::size_t size);

struct perron_vector {
  device_array<double> values;  ///< Not negative, and of length 1.
  double eigenvalue = 0;
  std::uint32_t iterations = 0;  ///< The number of products.
  bool converged = false;
};

/// multiply(x, product) has an entry for each id of `graph`. Where the eigenvalue is repeated, the
/// vector is the one that products with a vector of ones tend to. It has converged once the length
/// of the residual is no more than `tolerance` times the eigenvalue.
perron_vector find_perron_vector(const graph_ref& graph,
                                 const std::function<void(const double*, double*)>& multiply,
                                 double tolerance, std::uint32_t max_iterations);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
