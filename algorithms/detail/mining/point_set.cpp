#include <vespid/algorithms/detail/mining/point_set.hpp>

#include <fmt/core.h>

#include <cmath>

namespace vespid::detail::mining {

point_set::point_set(table_view table, const record_set_options& options, stream work)
    : scope_(options.device),
      values_(table.values),
      rows_(table.values, table.columns, options, work),
      passes_(dispatch(options.device, work, [&](auto on) { return make_passes(on, rows_); })) {
  if (size() == 0) throw invalid_input("the table has no points");
  if (const auto place = passes_->find_bad_value()) {
    const std::size_t row = *place / columns();
    const std::size_t column = *place % columns();
    throw invalid_input(fmt::format(
        "point {} has the value {} in column {}, but values must be finite and at most {:g} in "
        "magnitude",
        row, point(row)[column], column, greatest_table_value));
  }
  find_mean_and_variance();
}

std::vector<float> point_set::point(std::size_t index) const {
  std::vector<float> values(columns());
  device_scope(device_holding(values_.data()))
      ->copy(values.data(), values_.data() + index * columns(), columns() * sizeof(float));
  return values;
}

void point_set::find_mean_and_variance() {
  const std::vector<float> first = point(0);
  mean_.assign(first.begin(), first.end());
  std::vector<moment> moments = squares(columns());
  for (std::uint32_t i = 0; i < columns(); ++i) moments.push_back({i, moment::one});
  const std::vector<double> sums = passes_->sum_moments(moments, mean_, nullptr);
  const auto count = static_cast<double>(size());
  for (std::uint32_t i = 0; i < columns(); ++i) {
    const double shift = sums[columns() + i] / count;
    mean_[i] += shift;
    variance_ += std::max(0.0, sums[i] / count - shift * shift) / columns();
  }
}

std::vector<moment> squares(std::uint32_t columns) {
  std::vector<moment> moments(columns);
  for (std::uint32_t i = 0; i < columns; ++i) moments[i] = {i, i};
  return moments;
}

std::vector<moment> all_moments(std::uint32_t columns) {
  std::vector<moment> moments{{moment::one, moment::one}};
  for (std::uint32_t i = 0; i < columns; ++i) moments.push_back({i, moment::one});
  for (std::uint32_t i = 0; i < columns; ++i) {
    for (std::uint32_t j = 0; j <= i; ++j) moments.push_back({i, j});
  }
  return moments;
}

// A cluster that no point has a share in keeps its centre, and a mass whose logarithm is finite.
gaussian::gaussian(const double* sums, std::span<const double> center)
    : mass(std::max(sums[0], 1e-100)),
      mean(center.begin(), center.end()),
      covariance(center.size() * center.size()) {
  const std::size_t columns = center.size();
  const double* const offsets = sums + 1;
  const double* product = offsets + columns;
  for (std::size_t i = 0; i < columns; ++i) {
    mean[i] += offsets[i] / mass;
    for (std::size_t j = 0; j <= i; ++j) {
      covariance[i * columns + j] = covariance[j * columns + i] =
          *product++ / mass - (offsets[i] / mass) * (offsets[j] / mass);
    }
  }
}

void check_clusters(std::uint32_t clusters, std::size_t points, std::string_view called) {
  if (clusters == 0) throw invalid_input("there must be at least one cluster");
  if (clusters > points) {
    throw invalid_input(
        fmt::format("there are more clusters ({}) than {} ({})", clusters, called, points));
  }
}

void check_stopping(std::uint32_t max_iterations, double tolerance) {
  if (max_iterations == 0) throw invalid_input("max_iterations is 0, but it must be at least 1");
  check_not_negative("tolerance", tolerance);
}

void check_not_negative(std::string_view name, double value) {
  if (std::isfinite(value) && value >= 0) return;
  throw invalid_input(
      fmt::format("the {} is {}, but it must be finite and not negative", name, value));
}

void check_rows(std::string_view name, std::span<const double> values, std::size_t rows,
                std::size_t columns) {
  if (values.size() != rows * columns) {
    throw invalid_input(fmt::format("the {} have {} values, but {} clusters of {} columns need {}",
                                    name, values.size(), rows, columns, rows * columns));
  }
  for (const double value : values) {
    if (std::abs(value) <= greatest_table_value) continue;
    throw invalid_input(
        fmt::format("the {} have the value {}, which is out of range", name, value));
  }
}

void check_covariances(std::size_t count, std::size_t columns) {
  constexpr std::size_t most_entries = std::size_t{1} << 24;
  if (columns * columns <= most_entries / count) return;
  throw invalid_input(fmt::format("{} columns are too many: the limit is {} for {} covariance {}",
                                  columns, std::floor(std::sqrt(most_entries / count)), count,
                                  count == 1 ? "matrix" : "matrices"));
}

}  // namespace vespid::detail::mining
