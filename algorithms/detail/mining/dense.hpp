// Small dense problems, on the host. Matrices are square and stored row by row.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace vespid::detail::mining {

/// The inverse of the lower Cholesky factor; nothing unless the matrix is positive definite.
std::optional<std::vector<double>> inverse_cholesky(std::span<const double> symmetric,
                                                    std::size_t size);

struct eigenpairs {
  std::vector<double> values;   ///< The eigenvalues, in descending order.
  std::vector<double> vectors;  ///< The eigenvectors: a row for each value.
};

eigenpairs symmetric_eigenpairs(std::span<const double> symmetric, std::size_t size);

/// The solutions of A x = value * G x with x' G x = 1, for a positive definite G.
eigenpairs generalized_eigenpairs(std::span<const double> symmetric, std::span<const double> gram,
                                  std::size_t size);

}  // namespace vespid::detail::mining
