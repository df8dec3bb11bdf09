// The lists that lead from each vertex in one direction: along the arcs, against them, or both
// ways.
#pragma once

#include <memory>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {
namespace detail {
struct copied_arrays;

/// A view of some lists, and the copies that it reads, if any.
struct held_lists {
  graph_view view;
  std::shared_ptr<const copied_arrays> lists;
  std::shared_ptr<const copied_arrays> weights;
};

held_lists run_arc_lists(backend<device_kind::cpu>, const graph& g, arc_direction direction,
                         bool with_weights);
held_lists run_arc_lists(backend<device_kind::cuda>, const graph& g, arc_direction direction,
                         bool with_weights);
}  // namespace detail

/// Lists that the graph lacks are sorted into a copy, which the graph keeps until it next changes.
/// Like a graph_ref, an arc_lists is valid until then.
class arc_lists {
 public:
  /// With `both`, two opposite arcs become one, which has the lesser weight. Without weights, every
  /// arc weighs 1.
  arc_lists(const graph& g, arc_direction direction = arc_direction::out, bool with_weights = true)
      : device_(g.device()), held_(detail::on_backend_of(device_, [&](auto on) {
          return run_arc_lists(on, g, direction, with_weights);
        })) {}

  /// Its slots are those of these lists, and it has no columns.
  [[nodiscard]] graph_ref ref() const { return graph_ref(held_.view); }
  [[nodiscard]] vespid::device device() const { return device_; }

  /// The same lists with other weights, which are in device memory, by slot.
  [[nodiscard]] graph_ref with_weights(const double* weights) const {
    detail::graph_view view = held_.view;
    view.out.values[0] = weights;
    view.weights = weight_type::float64;
    view.has_in_edges = false;
    return graph_ref(view);
  }

 private:
  vespid::device device_;
  detail::held_lists held_;
};

}  // namespace vespid
