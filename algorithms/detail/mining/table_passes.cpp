#include <vespid/algorithms/detail/mining/table_passes.hpp>

#include <algorithm>
#include <limits>

#include <vespid/algorithms/detail/mining/kmeans_steps.hpp>
#include <vespid/algorithms/detail/mining/moment_steps.hpp>
#include <vespid/algorithms/mining/table_view.hpp>

namespace vespid::detail::mining {
inline namespace VESPID_BACKEND {

template <class T>
device_array<T> upload(std::span<const T> values) {
  return {this_device(), values};
}

template <class Values>
std::uint32_t count_of(const Values& values) {
  return static_cast<std::uint32_t>(values.size());
}

inline std::vector<center_slice> slice_up(std::span<const double> centers, std::size_t columns) {
  const std::size_t count = centers.size() / columns;
  std::vector<center_slice> slices(divide_up(count, center_slice::size) * columns);
  for (std::size_t c = 0; c < round_up(count, center_slice::size); ++c) {
    for (std::size_t i = 0; i < columns; ++i) {
      slices[c / center_slice::size * columns + i].of[c % center_slice::size] =
          c < count ? static_cast<float>(centers[c * columns + i]) : far_away;
    }
  }
  return slices;
}

class device_passes final : public table_passes {
 public:
  explicit device_passes(const record_set<float>& rows) : rows_(rows) {}

  [[nodiscard]] std::optional<std::size_t> find_bad_value() const override {
    constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
    std::size_t found = none;
    record_access::for_each_piece(
        rows_, [&](const float* values, std::size_t first, std::size_t count) {
          const place_if_bad place{values, first * rows_.width()};
          found = std::min(found, reduce(count * rows_.width(), none, place, minimum{}));
        });
    return found == none ? std::nullopt : std::optional(found);
  }

  [[nodiscard]] std::vector<double> sum_moments(std::span<const moment> moments,
                                                std::span<const double> centers,
                                                const std::uint32_t* labels) const override {
    const auto which = upload(moments);
    const auto about = upload(centers);
    const sums object{.rows = count_of(centers) / rows_.width(), .columns = count_of(moments)};
    return generalized_reduce(rows_, object, moment_step{which.data(), about.data(), labels}).cells;
  }

  cluster_sums assign(std::span<const double> centers, std::uint32_t* labels) const override {
    const std::uint32_t clusters = count_of(centers) / rows_.width();
    const sums object{.rows = clusters, .columns = labels == nullptr ? rows_.width() : 0};
    const std::vector<center_slice> slices = slice_up(centers, rows_.width());
    reduction_result<double> found;
    if (clusters <= center_slice::size && rows_.width() <= few_centers::most_columns) {
      assign_step<few_centers> step{{}, labels};
      std::copy(slices.begin(), slices.end(), step.centers.slices);
      found = generalized_reduce(rows_, object, step);
    } else {
      const auto stored = upload<center_slice>(slices);
      const assign_step<many_centers> step{{stored.data(), clusters}, labels};
      found = generalized_reduce(rows_, object, step);
    }
    return {std::move(found.cells), std::move(found.counts)};
  }

  std::vector<std::size_t> draw(std::span<const float> center, bool is_first, float* nearest,
                                std::uint32_t draws, std::uint64_t seed) const override {
    const auto stored = upload(center);
    const reduction_object<arrival, earlier> races{.columns = draws, .identity = {far_away, 0}};
    const auto found =
        generalized_reduce(rows_, races, draw_step{stored.data(), is_first, nearest, seed});
    std::vector<std::size_t> winners(found.counts[0] > 0 ? draws : 0);
    for (std::size_t i = 0; i < winners.size(); ++i) winners[i] = found.cells[i].point;
    return winners;
  }

  std::vector<double> try_centers(std::span<const float> candidates,
                                  const float* nearest) const override {
    const auto stored = upload(candidates);
    const sums object{.columns = count_of(candidates) / rows_.width()};
    return generalized_reduce(rows_, object, try_step{stored.data(), nearest}).cells;
  }

  expectation expect(const densities& mixture, std::span<const moment> moments,
                     std::uint32_t* labels) const override {
    const auto log_scales = upload<double>(mixture.log_scales);
    const auto means = upload<double>(mixture.means);
    const auto whiteners = upload<double>(mixture.whiteners);
    const auto which = upload(moments);
    const std::uint32_t clusters = count_of(log_scales);
    const sums object{.columns = clusters * count_of(moments) + 1,
                      .notes = clusters + rows_.width()};
    const expectation_step step{
        clusters,          log_scales.data(), means.data(), whiteners.data(),
        count_of(moments), which.data(),      labels};
    std::vector<double> cells = generalized_reduce(rows_, object, step).cells;
    const double log_likelihood = cells.back();
    cells.pop_back();
    return {std::move(cells), log_likelihood};
  }

  void project(std::span<const double> mean, std::span<const double> components,
               float* scores) const override {
    const auto origin = upload(mean);
    const auto axes = upload(components);
    const std::uint32_t count = count_of(components) / rows_.width();
    record_access::for_each_piece(
        rows_, [&](const float* values, std::size_t first, std::size_t points) {
          for_each(points * count, projection{values, origin.data(), axes.data(), rows_.width(),
                                              count, scores + first * count});
        });
    runtime_of(rows_.device()).finish();
  }

  struct place_if_bad {
    const float* values;
    std::size_t first;

    VESPID_DEVICE std::size_t operator()(std::size_t i) const {
      return std::fabs(values[i]) <= greatest_table_value ? ~std::size_t{0} : first + i;
    }
  };

  struct projection {
    const float* values;
    const double* origin;
    const double* axes;
    std::uint32_t columns;
    std::uint32_t count;
    float* scores;

    VESPID_DEVICE void operator()(std::size_t score) const {
      const float* const point = values + score / count * columns;
      const double* const axis = axes + score % count * columns;
      double sum = 0;
      for (std::uint32_t i = 0; i < columns; ++i) sum += (point[i] - origin[i]) * axis[i];
      scores[score] = static_cast<float>(sum);
    }
  };

 private:
  using sums = reduction_object<double>;

  const record_set<float>& rows_;
};

}  // namespace VESPID_BACKEND

std::unique_ptr<table_passes> make_passes(this_backend /*on*/, const record_set<float>& rows) {
  return std::make_unique<device_passes>(rows);
}

}  // namespace vespid::detail::mining
