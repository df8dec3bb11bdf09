#include "mining.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>

namespace vespid::app {
namespace {

using vector = std::vector<double>;

void confirm(bool holds, const char* otherwise) {
  if (!holds) throw error(std::string("the result is wrong: ") + otherwise);
}

vector offset_of(table_view points, std::size_t point, const double* center) {
  vector offset(points.columns);
  for (std::size_t i = 0; i < offset.size(); ++i) {
    offset[i] = points.values[point * points.columns + i] - center[i];
  }
  return offset;
}

double dot(const vector& a, const double* b) {
  return std::inner_product(a.begin(), a.end(), b, 0.0);
}

// Gaussian elimination, in place: the pivots end on the diagonal, and the multipliers below it.
void eliminate(double* matrix, std::size_t size) {
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t i = pivot + 1; i < size; ++i) {
      const double factor = matrix[i * size + pivot] /= matrix[pivot * size + pivot];
      for (std::size_t j = pivot + 1; j < size; ++j) {
        matrix[i * size + j] -= factor * matrix[pivot * size + j];
      }
    }
  }
}

double log_density(vector offset, const double* eliminated) {
  double sum = 0;
  for (std::size_t i = 0; i < offset.size(); ++i) {
    const double* const row = eliminated + i * offset.size();
    for (std::size_t j = 0; j < i; ++j) offset[i] -= row[j] * offset[j];
    sum += offset[i] * offset[i] / row[i] + std::log(2 * std::numbers::pi * row[i]);
  }
  return -sum / 2;
}

}  // namespace

void verify_kmeans(table_view points, const kmeans_result& found) {
  // The search is made in single precision, so it sees the centres rounded.
  vector rounded = found.centers;
  for (double& value : rounded) value = static_cast<float>(value);
  const auto distance = [&](std::size_t point, const vector& centers, std::size_t cluster) {
    const vector offset = offset_of(points, point, &centers[cluster * points.columns]);
    return dot(offset, offset.data());
  };
  const double slack = 1 + 2e-7 * static_cast<double>(points.columns + 2);
  const std::vector<std::uint32_t> label = found.label.to_host();
  double inertia = 0;
  for (std::size_t p = 0; p < label.size(); ++p) {
    confirm(label[p] < found.sizes.size(), "a cluster's number is out of range");
    const double own = distance(p, rounded, label[p]);
    for (std::size_t c = 0; c < found.sizes.size(); ++c) {
      confirm(own <= distance(p, rounded, c) * slack, "a point is not with its nearest centre");
    }
    inertia += distance(p, found.centers, label[p]);
  }
  confirm(std::abs(inertia - found.inertia) <= 1e-7 * inertia, "the inertia is wrong");
}

void verify_mixture(table_view points, const mixture_result& found) {
  const std::size_t entries = points.columns * points.columns;
  vector factors = found.model.covariances;
  vector logs(found.model.weights.size());
  for (std::size_t c = 0; c < logs.size(); ++c) eliminate(&factors[c * entries], points.columns);

  const std::vector<std::uint32_t> label = found.label.to_host();
  double mean = 0;
  for (std::size_t p = 0; p < label.size(); ++p) {
    for (std::size_t c = 0; c < logs.size(); ++c) {
      logs[c] = std::log(found.model.weights[c]) +
                log_density(offset_of(points, p, &found.model.means[c * points.columns]),
                            &factors[c * entries]);
    }
    const double greatest = std::ranges::max(logs);
    confirm(logs.at(label[p]) >= greatest - 1e-4, "a point is not in its likeliest cluster");
    double total = 0;
    for (const double next : logs) total += std::exp(next - greatest);
    mean += (greatest + std::log(total)) / static_cast<double>(label.size());
  }
  confirm(std::abs(mean - found.log_likelihood) <= 1e-4 * (1 + std::abs(mean)),
          "the log-likelihood is wrong");
}

void verify_pca(table_view points, const pca_result& found) {
  const std::size_t columns = points.columns;
  const std::size_t count = points.values.size() / columns;
  for (std::size_t c = 0; c < found.variances.size(); ++c) {
    const vector axis(&found.components[c * columns], &found.components[c * columns] + columns);
    for (std::size_t other = 0; other <= c; ++other) {
      confirm(std::abs(dot(axis, &found.components[other * columns]) - (other == c ? 1 : 0)) < 1e-9,
              "the components are not orthonormal");
    }
    vector image(columns);
    for (std::size_t p = 0; p < count; ++p) {
      const vector offset = offset_of(points, p, found.mean.data());
      const double score = dot(offset, axis.data()) / static_cast<double>(count - 1);
      for (std::size_t i = 0; i < columns; ++i) image[i] += score * offset[i];
    }
    for (std::size_t i = 0; i < columns; ++i) {
      confirm(std::abs(image[i] - found.variances[c] * axis[i]) <= 1e-7 * found.total_variance,
              "a component is not an eigenvector of the covariance");
    }
  }
}

}  // namespace vespid::app
