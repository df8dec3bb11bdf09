// Small dense problems by Eigen, which no other file includes.
#include <vespid/algorithms/detail/mining/dense.hpp>

// Threads would make the rounding depend on their number.
#define EIGEN_DONT_PARALLELIZE

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <vespid/parallel/error.hpp>

namespace vespid::detail::mining {
namespace {

// Eigen stores by columns, which for a symmetric matrix is the same.
using matrix = Eigen::MatrixXd;

matrix load(std::span<const double> symmetric, std::size_t size) {
  const auto side = static_cast<Eigen::Index>(size);
  return Eigen::Map<const matrix>(symmetric.data(), side, side);
}

std::vector<double> columns_as_rows(const matrix& values) {
  return {values.data(), values.data() + values.size()};
}

// The transpose of the inverse factor, so that its columns are the rows wanted.
std::optional<matrix> whitener_of(const matrix& symmetric) {
  const Eigen::LLT<matrix> factors(symmetric);
  if (factors.info() != Eigen::Success) return std::nullopt;
  matrix inverse = matrix::Identity(symmetric.rows(), symmetric.cols());
  factors.matrixL().solveInPlace(inverse);
  return matrix(inverse.transpose());
}

eigenpairs solve(const matrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<matrix> solver(symmetric);
  if (solver.info() != Eigen::Success) throw error("a dense eigenproblem did not converge");
  eigenpairs found;
  for (Eigen::Index i = symmetric.rows() - 1; i >= 0; --i) {
    const double* const vector = &solver.eigenvectors().coeffRef(0, i);
    found.values.push_back(solver.eigenvalues()[i]);
    found.vectors.insert(found.vectors.end(), vector, vector + symmetric.rows());
  }
  return found;
}

// Eigen's blocked product takes longer to compile than all the rest, for matrices this small.
matrix transposed_times(const matrix& left, const matrix& right) {
  return left.transpose().lazyProduct(right);
}

}  // namespace

std::optional<std::vector<double>> inverse_cholesky(std::span<const double> symmetric,
                                                    std::size_t size) {
  const std::optional<matrix> whitener = whitener_of(load(symmetric, size));
  return whitener ? std::optional(columns_as_rows(*whitener)) : std::nullopt;
}

eigenpairs symmetric_eigenpairs(std::span<const double> symmetric, std::size_t size) {
  return solve(load(symmetric, size));
}

eigenpairs generalized_eigenpairs(std::span<const double> symmetric, std::span<const double> gram,
                                  std::size_t size) {
  const std::optional<matrix> whitener = whitener_of(load(gram, size));
  if (!whitener) throw error("the vectors of an eigenproblem have become dependent");
  eigenpairs found =
      solve(transposed_times(*whitener, transposed_times(load(symmetric, size), *whitener)));
  found.vectors =
      columns_as_rows(transposed_times(whitener->transpose(), load(found.vectors, size)));
  return found;
}

}  // namespace vespid::detail::mining
