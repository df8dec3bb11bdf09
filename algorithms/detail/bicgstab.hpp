// BiCGSTAB (van der Vorst, 1992): solves M x = b from products with M, which need not be symmetric.
// It is usually far quicker than a fixed-point iteration, but it can stall or break down, and the
// residual that it keeps drifts from the true one. So its caller must test the solution.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

inline double dot_product(const double* a, const double* b, std::size_t size) {
  return reduce(size, 0.0, [=] VESPID_DEVICE(std::size_t i) { return a[i] * b[i]; });
}

/// Improves `solution`, whose residual b - M x is given, until no entry of the residual is above
/// `target` in magnitude. multiply(in, out) sets out to M in. Returns the number of products.
inline std::uint32_t bicgstab(const std::function<void(const double*, double*)>& multiply,
                              device_array<double>& solution, device_array<double> residual,
                              double target, std::uint32_t most_products) {
  const std::size_t size = solution.size();
  // The usual shadow residual, a copy of the first, soon breaks down on a directed cycle or path.
  const auto shadow = tabulate<double>(
      size, [] VESPID_DEVICE(std::size_t i) { return static_cast<double>(mix(i + 1)) * 0x1p-64; });
  device_array<double> direction(this_device(), residual);
  auto direction_product = make_array<double>(size);
  auto residual_product = make_array<double>(size);

  // These are the paper's letters.
  double* const x = solution.data();
  double* const r = residual.data();
  double* const p = direction.data();
  double* const v = direction_product.data();
  double* const t = residual_product.data();
  double rho = dot_product(shadow.data(), r, size);

  std::uint32_t products = 0;
  while (most_products - products >= 2) {
    products += 2;
    multiply(p, v);
    const double alpha = rho / dot_product(shadow.data(), v, size);
    if (!std::isfinite(alpha) || alpha == 0) break;
    for_each(size, [=] VESPID_DEVICE(std::size_t i) { r[i] -= alpha * v[i]; });

    multiply(r, t);
    const double squares = dot_product(t, t, size);
    const double omega = squares > 0 ? dot_product(t, r, size) / squares : 0;
    for_each(size, [=] VESPID_DEVICE(std::size_t i) {
      x[i] += alpha * p[i] + omega * r[i];
      r[i] -= omega * t[i];
    });
    const auto magnitude = [=] VESPID_DEVICE(std::size_t i) { return std::fabs(r[i]); };
    if (reduce(size, 0.0, magnitude, maximum{}) <= target || omega == 0) break;

    const double next_rho = dot_product(shadow.data(), r, size);
    const double beta = (next_rho / rho) * (alpha / omega);
    rho = next_rho;
    for_each(size,
             [=] VESPID_DEVICE(std::size_t i) { p[i] = r[i] + beta * (p[i] - omega * v[i]); });
  }
  return products;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
