// Lists that an algorithm sorts for itself from pairs of vertices.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/arc_lists.hpp>
#include <vespid/algorithms/detail/intersect.hpp>
#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/kept_copies.hpp>
#include <vespid/parallel/detail/lane_subset.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Sorts the first `count` keys, and may drop the rest. sort_keys explains `key_bits`.
void sort_array(device_array<std::uint64_t>& keys, std::size_t count, unsigned key_bits);

/// Packs two ids into a key that sorts by the first, and has no more bits than it needs.
struct pair_packing {
  unsigned bits;

  explicit pair_packing(vertex_id id_bound) : bits(bit_width(id_bound)) {}

  [[nodiscard]] VESPID_DEVICE std::uint64_t pack(vertex_id first, vertex_id second) const {
    return std::uint64_t{first} << bits | second;
  }
  [[nodiscard]] VESPID_DEVICE vertex_pair unpack(std::uint64_t key) const {
    return {static_cast<vertex_id>(key >> bits),
            static_cast<vertex_id>(key & ((std::uint64_t{1} << bits) - 1))};
  }
};

struct pair_list_ref {
  const std::uint64_t* keys;
  std::size_t size;
  pair_packing packing;

  VESPID_DEVICE vertex_pair operator()(std::size_t i) const { return packing.unpack(keys[i]); }

  /// The number of pairs that come before (first, second).
  [[nodiscard]] VESPID_DEVICE std::size_t place_of(vertex_id first, vertex_id second) const {
    const std::uint64_t key = packing.pack(first, second);
    return partition_point(std::size_t{0}, size, [&](std::size_t i) { return keys[i] < key; });
  }
};

/// Pairs of ids, in ascending order.
class pair_list {
 public:
  /// Sorts the first `size` of `keys`.
  pair_list(device_array<std::uint64_t> keys, std::size_t size, pair_packing packing);

  [[nodiscard]] pair_list_ref ref() const { return {keys_.data(), size_, packing_}; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  device_array<std::uint64_t> keys_;
  std::size_t size_;
  pair_packing packing_;
};

/// Collects pairs from any number of threads.
struct pair_sink {
  std::uint64_t* keys;
  std::size_t* size;
  pair_packing packing;

  VESPID_DEVICE void operator()(vertex_id first, vertex_id second) const {
    keys[add_together(*size, 1)] = packing.pack(first, second);
  }
};

/// The pairs, `most` at most, that emit(arc, pair_sink) gives for the arcs of `graph`.
template <class Emit>
pair_list collect_pairs(const graph_ref& graph, std::size_t most, const Emit& emit) {
  auto keys = make_array<std::uint64_t>(most);
  auto size = make_zeros<std::size_t>(1);
  const pair_sink sink{keys.data(), size.data(), pair_packing(graph.id_bound())};
  for_each_arc(graph, [=] VESPID_DEVICE(arc a) { emit(a, sink); });
  return {std::move(keys), read_back(size.data()), sink.packing};
}

/// Only the lists of `ref` may be relied on: a copy knows nothing of erased vertices.
struct derived_graph {
  graph_ref ref;
  device_array<row_record> records;
  device_array<vertex_id> targets;
  device_array<double> weights;
};

/// The graph that has these arcs. With `weighted`, it has room for weights.
derived_graph graph_of(const pair_list& arcs, vertex_id id_bound, bool weighted = false);

/// For a caller that has no `graph` to keep a copy: the lists with every arc reversed, and with the
/// arcs' weights if `weighted`.
derived_graph transposed(const graph_ref& graph, bool weighted);

/// A directed graph's lists of this kind, without weights: the graph's kept copy, or a new one.
held_lists copied_lists(const graph& g, copy_kind kind);

/// One past the last slot that an arc of the graph has.
slot_id slot_bound(const graph_ref& graph);

/// For each slot of `both_ways`, the graph's undirected lists, the sum of value(weight) over the
/// one or two arcs of `graph` that the slot stands for.
template <class Value>
device_array<double> sum_opposite_arcs(const graph_ref& graph, const graph_ref& both_ways,
                                       const Value& value) {
  auto sums = make_array<double>(slot_bound(both_ways));
  for_each_arc(both_ways, [=, sum = sums.data()] VESPID_DEVICE(arc a) {
    const auto value_at = [&](slot_id slot) -> double {
      return slot == no_slot ? 0 : value(graph.weight(slot));
    };
    const bool has_opposite = graph.directed() && a.source != a.target;
    sum[a.slot] = value_at(graph.find(a.source, a.target)) +
                  value_at(has_opposite ? graph.find(a.target, a.source) : no_slot);
  });
  return sums;
}

/// The degree of `v`, less its loop if it has one.
VESPID_DEVICE inline std::uint32_t other_neighbors(const graph_ref& graph, vertex_id v) {
  return graph.degree(v) - (graph.find(v, v) == no_slot ? 0 : 1);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
