// A read-only handle on a graph, to pass by value into kernels of your own.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/detail/rows.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid {

/// Where an arc is stored. One slot indexes the arc's target, its weight and each of its columns.
using slot_id = std::uint64_t;
inline constexpr slot_id no_slot = ~slot_id{0};

/// A vertex's neighbours, in ascending order.
class neighbor_range {
 public:
  VESPID_HOST_DEVICE neighbor_range(const vertex_id* first, std::uint32_t size)
      : first_(first), size_(size) {}

  [[nodiscard]] VESPID_HOST_DEVICE const vertex_id* begin() const { return first_; }
  [[nodiscard]] VESPID_HOST_DEVICE const vertex_id* end() const { return first_ + size_; }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t size() const { return size_; }
  VESPID_HOST_DEVICE vertex_id operator[](std::uint32_t i) const { return first_[i]; }

 private:
  const vertex_id* first_;
  std::uint32_t size_;
};

/// A graph_ref is valid until the graph next changes. Every member that takes a vertex or a slot
/// reads the graph's memory, so it must run on the graph's device, and the vertex must be below
/// id_bound().
class graph_ref {
 public:
  explicit graph_ref(const detail::graph_view& view) : view_(view) {}

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id id_bound() const { return view_.id_bound; }
  [[nodiscard]] VESPID_HOST_DEVICE std::uint64_t num_arcs() const { return view_.arcs; }
  [[nodiscard]] VESPID_HOST_DEVICE bool directed() const { return view_.directed; }
  [[nodiscard]] VESPID_HOST_DEVICE weight_type weights() const { return view_.weights; }

  /// False for an erased vertex, and for any id at or past id_bound().
  [[nodiscard]] VESPID_HOST_DEVICE bool contains(vertex_id v) const {
    return v < view_.id_bound && !view_.erased.contains(v);
  }

  [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t degree(vertex_id v) const {
    return view_.out.records[v].degree;
  }

  [[nodiscard]] VESPID_HOST_DEVICE neighbor_range neighbors(vertex_id v) const {
    const detail::row_record row = view_.out.records[v];
    return {view_.out.targets + row.first_slot(), row.degree};
  }

  /// The arcs of `v` fill degree(v) slots from this one on.
  [[nodiscard]] VESPID_HOST_DEVICE slot_id first_slot(vertex_id v) const {
    return view_.out.records[v].first_slot();
  }

  [[nodiscard]] VESPID_HOST_DEVICE vertex_id target(slot_id slot) const {
    return view_.out.targets[slot];
  }

  /// The arc's weight, which is 1 in a graph without weights.
  [[nodiscard]] VESPID_HOST_DEVICE double weight(slot_id slot) const {
    if (view_.weights == weight_type::none) return 1;
    const void* const values = view_.out.values[0];
    return view_.weights == weight_type::float32 ? static_cast<const float*>(values)[slot]
                                                 : static_cast<const double*>(values)[slot];
  }

  /// The values, by slot, of the graph's column number `index`. T must have the column's width.
  template <class T>
  [[nodiscard]] VESPID_HOST_DEVICE const T* column(std::size_t index) const {
    return static_cast<const T*>(
        view_.out.values[index + (view_.weights == weight_type::none ? 0 : 1)]);
  }

  /// The slot of the arc, or no_slot. Any ids may be given.
  [[nodiscard]] VESPID_HOST_DEVICE slot_id find(vertex_id source, vertex_id target) const {
    if (source >= view_.id_bound) return no_slot;
    const neighbor_range list = neighbors(source);
    const auto at =
        detail::partition_point(0U, list.size(), [&](auto i) { return list[i] < target; });
    return at < list.size() && list[at] == target ? first_slot(source) + at : no_slot;
  }

  /// Whether reversed() may be called: the graph is undirected, or keeps its in-edges.
  [[nodiscard]] VESPID_HOST_DEVICE bool has_in_edges() const { return view_.has_in_edges; }

  /// The transposed graph, whose neighbours are this graph's in-neighbours.
  [[nodiscard]] VESPID_HOST_DEVICE graph_ref reversed() const {
    assert(has_in_edges());
    graph_ref transpose = *this;
    transpose.view_.out = view_.in;
    transpose.view_.in = view_.out;
    return transpose;
  }

 private:
  /// For the library's own use.
  friend const detail::graph_view& view_of(const graph_ref& graph) { return graph.view_; }

  detail::graph_view view_;
};

}  // namespace vespid
