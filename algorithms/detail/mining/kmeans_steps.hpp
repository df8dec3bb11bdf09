// The steps of k-means and of its seeding, for one point each.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <vespid/parallel/generalized_reduce.hpp>

namespace vespid::detail::mining {
inline namespace VESPID_BACKEND {

inline constexpr float far_away = std::numeric_limits<float>::infinity();

/// One coordinate of several centres, so that a point's own coordinate is read once for all of
/// them. Centres past the last lie far away.
struct alignas(16) center_slice {
  static constexpr std::uint32_t size = 16;
  float of[size];
};

/// Finds a point's nearest centre, a slice's worth of centres at a time.
class center_search {
 public:
  VESPID_DEVICE void measure(float coordinate, const center_slice& centers) {
    VESPID_UNROLL
    for (std::uint32_t c = 0; c < center_slice::size; ++c) {
      const float offset = coordinate - centers.of[c];
      distances_[c] += offset * offset;
    }
  }

  /// Ends the measuring of the centres from `first` on, and returns the nearest so far.
  VESPID_DEVICE std::uint32_t compare(std::uint32_t first) {
    VESPID_UNROLL
    for (std::uint32_t c = 0; c < center_slice::size; ++c) {
      if (distances_[c] < least_) {
        least_ = distances_[c];
        nearest_ = first + c;
      }
      distances_[c] = 0;
    }
    return nearest_;
  }

 private:
  float distances_[center_slice::size] = {};
  float least_ = far_away;
  std::uint32_t nearest_ = 0;
};

/// A few centres that are passed among the kernel's arguments, where arithmetic reads them without
/// a load.
struct few_centers {
  static constexpr std::uint32_t most_columns = 32;
  center_slice slices[most_columns];

  [[nodiscard]] VESPID_DEVICE std::uint32_t nearest(record<float> point) const {
    center_search search;
    VESPID_UNROLL
    for (std::uint32_t first = 0; first < most_columns; first += 4) {
      if (first + 4 > point.size) break;
      VESPID_UNROLL
      for (std::uint32_t i = first; i < first + 4; ++i) search.measure(point[i], slices[i]);
    }
    for (std::uint32_t i = point.size / 4 * 4; i < point.size; ++i)
      search.measure(point[i], slices[i]);
    return search.compare(0);
  }
};

struct many_centers {
  const center_slice* slices;
  std::uint32_t count;

  [[nodiscard]] VESPID_DEVICE std::uint32_t nearest(record<float> point) const {
    center_search search;
    std::uint32_t best = 0;
    const center_slice* slice = slices;
    for (std::uint32_t first = 0; first < count; first += center_slice::size) {
      for (std::uint32_t i = 0; i < point.size; ++i) search.measure(point[i], *slice++);
      best = search.compare(first);
    }
    return best;
  }
};

struct row_only {
  std::uint32_t row;
};

/// Adds a point to its nearest centre's sum.
template <class Centers>
struct assign_step {
  using finding = row_only;

  Centers centers;
  std::uint32_t* labels;

  [[nodiscard]] VESPID_DEVICE finding examine(record<float> point) const {
    const std::uint32_t nearest = centers.nearest(point);
    if (labels != nullptr) labels[point.index] = nearest;
    return {nearest};
  }
  [[nodiscard]] VESPID_DEVICE double value(record<float> point, finding /*found*/,
                                           std::uint32_t column) const {
    return point[column];
  }
};

VESPID_DEVICE inline float squared_distance(record<float> point, const float* center) {
  float sum = 0;
  for (std::uint32_t i = 0; i < point.size; ++i) {
    sum += (point[i] - center[i]) * (point[i] - center[i]);
  }
  return sum;
}

struct distance_finding {
  std::uint32_t row;
  float nearest;
};

struct arrival {
  double time;
  std::size_t point;
};

struct earlier {
  VESPID_DEVICE arrival operator()(arrival a, arrival b) const {
    return b.time < a.time || (b.time == a.time && b.point < a.point) ? b : a;
  }
};

/// A weighted draw as a race: each point arrives after an exponential time whose rate is its
/// weight, and the first wins. Each column is a race of its own.
struct draw_step {
  using finding = distance_finding;

  const float* center;
  bool is_first;
  float* nearest;
  std::uint64_t seed;

  [[nodiscard]] VESPID_DEVICE finding examine(record<float> point) const {
    float distance = squared_distance(point, center);
    if (!is_first) distance = minimum{}(distance, nearest[point.index]);
    nearest[point.index] = distance;
    return {distance > 0 ? 0 : no_row, distance};
  }
  [[nodiscard]] VESPID_DEVICE arrival value(record<float> point, finding found,
                                            std::uint32_t race) const {
    const std::uint64_t bits = mix(mix(seed + race) + point.index);
    const double uniform = static_cast<double>((bits >> 11) + 1) * 0x1p-53;
    return {-std::log(uniform) / found.nearest, point.index};
  }
};

struct try_step {
  using finding = distance_finding;

  const float* candidates;
  const float* nearest;

  [[nodiscard]] VESPID_DEVICE finding examine(record<float> point) const {
    return {0, nearest[point.index]};
  }
  [[nodiscard]] VESPID_DEVICE double value(record<float> point, finding found,
                                           std::uint32_t candidate) const {
    return minimum{}(found.nearest, squared_distance(point, candidates + candidate * point.size));
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::mining
