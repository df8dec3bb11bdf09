#include <vespid/algorithms/multiply.hpp>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {

device_array<double> run_multiply(this_backend /*on*/, const graph& g, std::span<const double> x,
                                  const multiply_options& options) {
  require_entries("the vector", x.size(), g.id_bound(), "id");
  staging copies(g.device());
  const bool weighted = options.use_weights;
  const arc_lists rows(g, options.transposed ? arc_direction::in : arc_direction::out, weighted);
  auto product = make_array<double>(g.id_bound());
  sum_lists<double>(
      list_set(rows.ref()),
      [weighted, matrix = rows.ref(), in = copies.bring(x).data()]
      VESPID_DEVICE(std::size_t, arc a) {
        return weighted ? matrix.weight(a.slot) * in[a.target] : in[a.target];
      },
      [out = product.data()] VESPID_DEVICE(std::size_t v, double sum) { out[v] = sum; });
  return product;
}

}  // namespace vespid::detail
