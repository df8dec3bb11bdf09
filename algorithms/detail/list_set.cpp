#include <vespid/algorithms/detail/list_set.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct slices_in_row {
  list_set_ref lists;

  VESPID_DEVICE std::size_t operator()(std::size_t row) const {
    return list_set_ref::slices_of(lists.graph.degree(lists.vertex(row)));
  }
};

}  // namespace

list_set::list_set(const graph_ref& graph) : list_set({graph, graph.id_bound(), nullptr}) {}

list_set::list_set(const graph_ref& graph, std::span<const vertex_id> vertices)
    : list_set({graph, vertices.size(), vertices.data()}) {}

list_set::list_set(const list_set_ref& uncut)
    : ref_(uncut), slices_(make_slice_table(uncut.rows, slices_in_row{uncut})) {
  ref_.slices = slices_.ref();
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
