// Some of a graph's lists, prepared so that work on them divides evenly whatever their lengths.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The lists are called rows, and are numbered from 0. Several rows may be the list of one vertex.
struct list_set_ref {
  /// A longer list is cut into slices of this length, which any group may take.
  static constexpr std::uint32_t slice_length = group::size == 1 ? 2048 : 512;

  graph_ref graph;
  std::size_t rows;
  const vertex_id* vertices;  ///< Each row's vertex. Null if row v is the list of vertex v.
  slice_table_ref slices{};

  [[nodiscard]] VESPID_DEVICE vertex_id vertex(std::size_t row) const {
    return vertices == nullptr ? static_cast<vertex_id>(row) : vertices[row];
  }
  [[nodiscard]] VESPID_DEVICE static std::uint32_t slices_of(std::uint32_t degree) {
    return degree > slice_length ? divide_up(degree, slice_length) : 0;
  }
};

class list_set {
 public:
  /// The list of every vertex.
  explicit list_set(const graph_ref& graph);
  /// `vertices` are on the device, and must outlive the set.
  list_set(const graph_ref& graph, std::span<const vertex_id> vertices);

  [[nodiscard]] const list_set_ref& ref() const { return ref_; }

 private:
  explicit list_set(const list_set_ref& uncut);

  list_set_ref ref_;
  slice_table slices_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
