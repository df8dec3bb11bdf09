// The eigenvectors come from subspace iteration with Chebyshev filters: a polynomial in M damps all
// of the spectrum below the wanted part, and a Rayleigh-Ritz step then separates what is left.
#include <vespid/algorithms/mining/spectral.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/algorithms/detail/mining/dense.hpp>
#include <vespid/algorithms/detail/mining/normalized_adjacency.hpp>
#include <vespid/algorithms/detail/mining/point_set.hpp>
#include <vespid/algorithms/detail/mining/small_components.hpp>

namespace vespid {
namespace {

using namespace detail::mining;

constexpr std::uint32_t most_clusters = 1024;
constexpr std::uint32_t kmeans_starts = 10;

class subspace {
 public:
  // Spare vectors widen the gap between the wanted values and the damped ones.
  subspace(const normalized_adjacency& matrix, std::uint32_t wanted, std::uint64_t seed)
      : matrix_(matrix),
        wanted_(wanted),
        width_(std::min<std::size_t>(wanted + std::max(8U, wanted / 4), matrix.members().size())),
        basis_(matrix.random(width_, seed)),
        spare_{{basis_.values.device(), basis_.values.size()}, width_} {}

  [[nodiscard]] const vector_block& basis() const { return basis_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// Makes the basis the best eigenvectors in its span, and returns the longest wanted residual.
  double separate() {
    matrix_.apply({}, basis_, spare_);
    eigenpairs best =
        generalized_eigenpairs(matrix_.dots(basis_, spare_), matrix_.dots(basis_, basis_), width_);
    matrix_.rotate(best.vectors, basis_, spare_);
    std::swap(basis_, spare_);
    values_ = std::move(best.values);

    matrix_.apply({}, basis_, spare_);
    matrix_.subtract(values_, basis_, spare_);
    const std::vector<double> residuals = matrix_.dots(spare_, spare_);
    double longest = 0;
    for (std::size_t i = 0; i < wanted_; ++i)
      longest = std::max(longest, residuals[i * (width_ + 1)]);
    return std::sqrt(longest);
  }

  /// Applies a filter of at most this degree, and returns the degree that it had.
  std::uint32_t filter(std::uint32_t most_degree) {
    // The damped interval ends a little below the wanted values even if the spare ones equal them,
    // as in a graph with symmetries. It starts below -1 so that it is never empty.
    const double margin = std::min(0.06, 4.0 / most_degree / most_degree);
    const double top = std::min(values_.back(), values_[wanted_ - 1] - margin);
    const double bottom = -1.125;
    const double middle = (top + bottom) / 2;
    const double radius = (top - bottom) / 2;

    // With more gain than this the first vectors would swamp the others in rounding.
    constexpr double most_gain = 1e4;
    const double safe_degree = std::acosh(most_gain) / std::acosh((1 - middle) / radius);
    const auto degree = static_cast<std::uint32_t>(std::clamp<double>(safe_degree, 1, most_degree));
    for (std::uint32_t step = 0; step < degree; ++step) {
      const double factor = (step == 0 ? 1 : 2) / radius;
      matrix_.apply({factor, -factor * middle, step == 0 ? 0.0 : -1.0}, basis_, spare_);
      std::swap(basis_, spare_);
    }
    return degree;
  }

 private:
  const normalized_adjacency& matrix_;
  std::uint32_t wanted_;
  std::uint32_t width_;
  vector_block basis_;
  vector_block spare_;
  std::vector<double> values_;
};

device_array<float> embed(const normalized_adjacency& matrix, const spectral_options& options,
                          spectral_result& result) {
  subspace space(matrix, options.clusters, options.seed);
  for (std::uint32_t degree = 8;; degree = std::min(2 * degree, 1024U)) {
    result.converged = space.separate() <= options.tolerance;
    if (result.converged || result.iterations == options.max_iterations) break;
    result.iterations += space.filter(std::min(degree, options.max_iterations - result.iterations));
  }
  result.eigenvalues.assign(space.values().begin(), space.values().begin() + options.clusters);
  return matrix.embed(space.basis(), options.clusters);
}

// Numbers the clusters in the order of their smallest members, and returns how many there are.
vertex_id renumber(std::vector<vertex_id>& community, std::uint32_t clusters) {
  std::vector<vertex_id> number(clusters, no_vertex);
  vertex_id count = 0;
  for (vertex_id& cluster : community) {
    if (cluster == no_vertex) continue;
    if (number[cluster] == no_vertex) number[cluster] = count++;
    cluster = number[cluster];
  }
  return count;
}

}  // namespace

spectral_result spectral_clustering(const graph& g, const spectral_options& options, stream work) {
  check_stopping(options.max_iterations, options.tolerance);
  check_clusters(options.clusters, most_clusters, "spectral clustering allows");
  return detail::dispatch(g.device(), work, [&](auto on) {
    const auto matrix = normalize(on, g, options.use_weights);
    check_clusters(options.clusters, matrix->members().size(), "vertices with edges");

    const small_components small(matrix->members().to_host(), matrix->components().to_host(),
                                 options.clusters);
    matrix->leave_out(small.vertices());

    spectral_result result{.small_components = small.count()};
    const device_array<float> points = embed(*matrix, options, result);
    const kmeans_result found = kmeans({points, options.clusters}, {.clusters = options.clusters,
                                                                    .seed = options.seed,
                                                                    .starts = kmeans_starts,
                                                                    .records = {g.device()}});
    result.converged = result.converged && found.converged;

    const std::vector<vertex_id> members = matrix->members().to_host();
    const std::vector<std::uint32_t> label = found.label.to_host();
    std::vector<vertex_id> community(g.id_bound(), no_vertex);
    for (std::size_t i = 0; i < members.size(); ++i) community[members[i]] = label[i];
    small.assign_to_clusters(found.sizes, community);
    result.count = renumber(community, options.clusters);
    result.community = {g.device(), community};
    return result;
  });
}

}  // namespace vespid
