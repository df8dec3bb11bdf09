// Arnoldi's method, restarted. A cycle makes an orthonormal basis of the first few products, finds
// the eigenvector of the matrix within that basis, and starts again from it. Where the two greatest
// eigenvalues are close, as on a mesh, this takes far fewer products than the power method.
#include <vespid/algorithms/detail/perron_vector.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <vespid/algorithms/detail/bicgstab.hpp>
#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

constexpr std::uint32_t basis_size = 16;

template <std::uint32_t Size>
struct sums_along {
  static constexpr std::uint32_t size = Size;

  double along[Size] = {};

  VESPID_HOST_DEVICE sums_along operator+(const sums_along& other) const {
    sums_along sum;
    for (std::uint32_t k = 0; k < Size; ++k) sum.along[k] = along[k] + other.along[k];
    return sum;
  }
};

/// A number for each vector of the basis.
using coordinates = sums_along<basis_size>;

/// The matrix within the basis, by columns.
using small_matrix = std::array<coordinates, basis_size>;

struct krylov_basis {
  double* vectors;  ///< One after another, with room for one more than the basis.
  std::size_t length;

  [[nodiscard]] VESPID_HOST_DEVICE double* at(std::uint32_t k) const {
    return vectors + k * length;
  }
  [[nodiscard]] VESPID_DEVICE double combined(const coordinates& factors, std::uint32_t count,
                                              std::size_t i) const {
    double sum = 0;
    for (std::uint32_t k = 0; k < count; ++k) sum += factors.along[k] * at(k)[i];
    return sum;
  }
};

/// Takes from vector `count` its parts along the vectors before it, and returns those parts.
coordinates project_out(const krylov_basis& basis, std::uint32_t count) {
  // One reduction has room for only a few sums.
  using some = sums_along<4>;
  coordinates parts;
  for (std::uint32_t first = 0; first < count; first += some::size) {
    const some found = reduce(basis.length, some{}, [=] VESPID_DEVICE(std::size_t i) {
      some own;
      VESPID_UNROLL
      for (std::uint32_t k = 0; k < some::size; ++k) {
        if (first + k < count) own.along[k] = basis.at(first + k)[i] * basis.at(count)[i];
      }
      return own;
    });
    std::ranges::copy(found.along, parts.along + first);
  }
  for_each(basis.length, [=]
           VESPID_DEVICE(std::size_t i) { basis.at(count)[i] -= basis.combined(parts, count, i); });
  return parts;
}

small_matrix squared_and_scaled(const small_matrix& m, std::uint32_t size) {
  small_matrix square{};
  double greatest = 0;
  for (std::uint32_t column = 0; column < size; ++column) {
    for (std::uint32_t row = 0; row < size; ++row) {
      double& entry = square[column].along[row];
      for (std::uint32_t k = 0; k < size; ++k) entry += m[k].along[row] * m[column].along[k];
      greatest = std::max(greatest, std::fabs(entry));
    }
  }
  for (coordinates& column : square) {
    for (double& entry : column.along) entry /= greatest;
  }
  return square;
}

/// What the power method would make of the first vector of the basis after 2^40 steps. The shift
/// lets the greatest real eigenvalue win over others of its magnitude, as in a bipartite graph.
coordinates leading_coordinates(small_matrix m, std::uint32_t size) {
  double shift = 0;
  for (coordinates& column : m) {
    std::fill(column.along + size, column.along + basis_size, 0);
    for (const double entry : column.along) shift += std::fabs(entry);
  }
  for (std::uint32_t k = 0; k < size; ++k) m[k].along[k] += shift;
  for (int step = 0; step < 40; ++step) m = squared_and_scaled(m, size);
  return m[0];
}

/// The vector that is sought has no negative entry, so dropping the signs never leads away from it.
void restart_from(const krylov_basis& basis, const coordinates& factors, std::uint32_t count) {
  for_each(basis.length, [=] VESPID_DEVICE(std::size_t i) {
    basis.at(0)[i] = std::fabs(basis.combined(factors, count, i));
  });
  scale_to_unit_length(basis.at(0), basis.length);
}

}  // namespace

double scale_to_unit_length(double* x, std::size_t size) {
  const double length = std::sqrt(dot_product(x, x, size));
  if (length > 0) for_each(size, [=] VESPID_DEVICE(std::size_t i) { x[i] /= length; });
  return length;
}

scaled_matrix::scaled_matrix(const graph& g, arc_direction direction, bool use_weights,
                             std::string_view algorithm)
    : unit_(use_weights ? greatest_weight(g.ref(), algorithm) : 1),
      lists_(g, direction, use_weights),
      rows_(lists_.ref()) {
  if (unit_ == 0) unit_ = 1;
}

void scaled_matrix::multiply(const double* x, double* product, const vertex_id* part) const {
  sum_lists<double>(
      rows_,
      [x, part, unit = unit_, lists = lists_.ref()] VESPID_DEVICE(std::size_t, arc a) {
        if (part != nullptr && part[a.source] != part[a.target]) return 0.0;
        const bool has_weights = lists.weights() != weight_type::none;
        return has_weights ? lists.weight(a.slot) / unit * x[a.target] : x[a.target];
      },
      [product] VESPID_DEVICE(std::size_t v, double sum) { product[v] = sum; });
}

perron_vector find_perron_vector(const graph_ref& graph,
                                 const std::function<void(const double*, double*)>& multiply,
                                 double tolerance, std::uint32_t max_iterations) {
  require(tolerance >= 0, "the tolerance", tolerance, "at least 0");
  const std::size_t length = graph.id_bound();
  auto vectors = make_array<double>((basis_size + 1) * length);
  const krylov_basis basis{vectors.data(), length};
  for_each(length, [=] VESPID_DEVICE(std::size_t v) {
    basis.at(0)[v] = graph.contains(static_cast<vertex_id>(v)) ? 1 : 0;
  });
  scale_to_unit_length(basis.at(0), length);

  perron_vector found;
  const progress_counter counter("iterations", found.iterations);
  while (!found.converged && found.iterations < max_iterations) {
    small_matrix within{};
    std::uint32_t size = 0;
    for (bool grows = true; grows && size < basis_size && found.iterations < max_iterations;) {
      multiply(basis.at(size), basis.at(size + 1));
      ++found.iterations;
      // One projection leaves rounding errors along the basis, and a second removes them.
      coordinates& column = within[size++];
      column = project_out(basis, size);
      column = column + project_out(basis, size);
      const double rest = scale_to_unit_length(basis.at(size), length);
      if (size < basis_size) column.along[size] = rest;
      if (size == 1) {
        found.eigenvalue = column.along[0];
        found.converged = rest <= tolerance * found.eigenvalue;
      }
      grows = !found.converged && rest > 1e-13 * found.eigenvalue;
    }
    if (size > 1) restart_from(basis, leading_coordinates(within, size), size);
  }
  found.values = {this_device(), std::span<const double>(basis.at(0), length)};
  return found;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
