// The authorities are the leading eigenvector of transpose(A) * A, and the hubs A times that.
#include <vespid/algorithms/hits.hpp>

#include <utility>

#include <vespid/algorithms/detail/perron_vector.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

void scale_to_unit_sum(device_array<double>& values) {
  double* const value = values.data();
  const double sum = reduce(values.size(), 0.0, read_from<double>{value});
  if (sum > 0) for_each(values.size(), [=] VESPID_DEVICE(std::size_t v) { value[v] /= sum; });
}

}  // namespace
}  // namespace VESPID_BACKEND

hits_result run_hits(this_backend /*on*/, const graph& g, const hits_options& options) {
  const scaled_matrix leaving(g, arc_direction::out, options.use_weights, "HITS");
  const scaled_matrix entering(g, arc_direction::in, options.use_weights, "HITS");
  auto hub = make_array<double>(g.id_bound());
  const auto there_and_back = [&](const double* authority, double* next) {
    leaving.multiply(authority, hub.data());
    entering.multiply(hub.data(), next);
  };
  perron_vector found =
      find_perron_vector(g.ref(), there_and_back, options.tolerance, options.max_iterations);
  // This step gives the hubs, and an exact 0 to each vertex that no arc enters.
  there_and_back(found.values.data(), found.values.data());
  scale_to_unit_sum(hub);
  scale_to_unit_sum(found.values);
  return {std::move(hub), std::move(found.values), found.iterations, found.converged};
}

}  // namespace vespid::detail
