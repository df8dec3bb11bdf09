// The passes over a table that the mining algorithms are made of. Each is a generalized reduction;
// all that happens between passes is small, and is done on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/record_set.hpp>

namespace vespid::detail::mining {

/// The product of two of a point's offsets from a centre. The offset numbered `one` is 1.
struct moment {
  static constexpr std::uint32_t one = ~std::uint32_t{0};

  std::uint32_t first;
  std::uint32_t second;
};

struct cluster_sums {
  std::vector<double> sums;  ///< A row for each cluster.
  std::vector<std::uint64_t> sizes;
};

/// A mixture, in the form that gives densities quickly.
struct densities {
  /// The logarithm of each cluster's weight times its density at its mean.
  std::vector<double> log_scales;
  std::vector<double> means;
  std::vector<double> whiteners;  ///< The inverse of each covariance's lower Cholesky factor.
};

struct expectation {
  std::vector<double> sums;  ///< A row for each cluster.
  double log_likelihood;     ///< The sum over all points.
};

/// `labels`, `nearest` and `scores` are in the device's memory, with an entry or a row for each
/// point.
class table_passes {
 public:
  virtual ~table_passes() = default;

  /// The place of the first value that is out of range.
  [[nodiscard]] virtual std::optional<std::size_t> find_bad_value() const = 0;
  /// Sums the moments of each cluster about its centre. Without labels all points are in one.
  [[nodiscard]] virtual std::vector<double> sum_moments(std::span<const moment> moments,
                                                        std::span<const double> centers,
                                                        const std::uint32_t* labels) const = 0;

  /// Gives each point to its nearest centre. Either writes the labels or, if `labels` is null, sums
  /// each cluster's points.
  virtual cluster_sums assign(std::span<const double> centers, std::uint32_t* labels) const = 0;
  /// Lowers `nearest` to the squared distance from `center`, or sets it if the centre `is_first`.
  /// Then draws points, each with a chance in proportion to `nearest`; it draws none if `nearest`
  /// is 0 for all.
  virtual std::vector<std::size_t> draw(std::span<const float> center, bool is_first,
                                        float* nearest, std::uint32_t draws,
                                        std::uint64_t seed) const = 0;
  /// What `nearest` would add up to, were each of the candidates a centre.
  virtual std::vector<double> try_centers(std::span<const float> candidates,
                                          const float* nearest) const = 0;

  /// Sums each cluster's moments about its mean, weighted by its share in each point.
  virtual expectation expect(const densities& mixture, std::span<const moment> moments,
                             std::uint32_t* labels) const = 0;

  virtual void project(std::span<const double> mean, std::span<const double> components,
                       float* scores) const = 0;
};

std::unique_ptr<table_passes> make_passes(backend<device_kind::cpu>, const record_set<float>& rows);
std::unique_ptr<table_passes> make_passes(backend<device_kind::cuda>,
                                          const record_set<float>& rows);

}  // namespace vespid::detail::mining
