// A table that has been checked and placed on its device, and what the algorithms on it share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/algorithms/detail/mining/table_passes.hpp>
#include <vespid/algorithms/mining/kmeans.hpp>

namespace vespid::detail::mining {

/// While a point_set lives, its device is the current one.
class point_set {
 public:
  /// Throws invalid_input for a table that is empty, ragged or has a value out of range.
  point_set(table_view table, const record_set_options& options, stream work);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::uint32_t columns() const { return rows_.width(); }
  [[nodiscard]] vespid::device device() const { return rows_.device(); }
  [[nodiscard]] const table_passes& passes() const { return *passes_; }
  [[nodiscard]] const std::vector<double>& mean() const { return mean_; }
  /// The mean of the columns' variances, with the divisor n.
  [[nodiscard]] double variance() const { return variance_; }

  /// Copies one point to the host.
  [[nodiscard]] std::vector<float> point(std::size_t index) const;

 private:
  void find_mean_and_variance();

  device_scope scope_;
  std::span<const float> values_;
  record_set<float> rows_;
  std::unique_ptr<table_passes> passes_;
  std::vector<double> mean_;
  double variance_ = 0;
};

/// The moments that are each offset's square.
std::vector<moment> squares(std::uint32_t columns);

/// All moments up to the second: 1, each offset, and then each product of two, by rows of the lower
/// triangle.
std::vector<moment> all_moments(std::uint32_t columns);

/// A Gaussian, fitted from the sums of all_moments about `center`.
struct gaussian {
  double mass;
  std::vector<double> mean;
  std::vector<double> covariance;  ///< The covariance matrix, with the divisor `mass`.

  gaussian(const double* sums, std::span<const double> center);
};

// These checks throw invalid_input.
void check_clusters(std::uint32_t clusters, std::size_t points, std::string_view called = "points");
void check_stopping(std::uint32_t max_iterations, double tolerance);
void check_not_negative(std::string_view name, double value);
/// Checks that each of `rows` rows has a value within the table's range for each column.
void check_rows(std::string_view name, std::span<const double> values, std::size_t rows,
                std::size_t columns);
/// Checks that there is room for this many covariance matrices.
void check_covariances(std::size_t count, std::size_t columns);

kmeans_result run_kmeans(const point_set& points, const kmeans_options& options);

}  // namespace vespid::detail::mining
