// Principal component analysis: the eigenvectors of the columns' covariance matrix.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <vespid/algorithms/mining/table_view.hpp>
#include <vespid/parallel/record_set.hpp>

namespace vespid {

struct pca_options {
  /// Unset: as many components as there are columns, or points if those are fewer.
  std::optional<std::uint32_t> components;
  bool project = true;         ///< Whether to compute the scores.
  record_set_options records;  ///< The device, and how much of the table it may hold.
};

struct pca_result {
  std::vector<double> mean;
  /// Unit vectors, row by row, by falling variance. The entry of greatest magnitude is positive.
  std::vector<double> components;
  std::vector<double> variances;  ///< The variance along each component, with the divisor n - 1.
  double total_variance = 0;      ///< The sum of the variances of all columns.
  device_array<float> scores;     ///< A row for each point: its place along each component.
};

/// Throws invalid_input for a bad option or value, or for fewer than two points.
pca_result pca(table_view points, const pca_options& options = {}, stream work = {});

}  // namespace vespid
