// Checks a store's invariants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vespid/graph/detail/for_each_arc.hpp>
#include <vespid/graph/detail/frozen_rows.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/row_store.hpp>

namespace vespid::detail {

/// Each field for a fault holds one more than a vertex that has the fault, or 0.
struct store_audit {
  vertex_id misplaced;
  vertex_id shared;
  vertex_id unsorted;
  vertex_id dangling;
  vertex_id unmatched;
  std::uint64_t loops;
};

inline void require_valid(bool holds, const std::string& fault) {
  if (!holds) throw error("the graph is damaged: " + fault);
}

inline void require_no_vertex(vertex_id fault, const char* what) {
  require_valid(fault == 0, "the list of vertex " + std::to_string(fault - 1) + " " + what);
}

inline namespace VESPID_BACKEND {

/// Counts the pages of `own` that `newer` does not share, by class, and marks where they start.
inline void audit_pages(const row_store& store, frozen_rows own, frozen_rows newer,
                        std::uint32_t* starts, std::uint64_t* pages, store_audit* audit) {
  const bulk_allocator allocator = store.heap().ref();
  const std::uint32_t chunks = store.heap().chunks();
  for_each(own.bound, [=] VESPID_DEVICE(std::size_t i) {
    const auto v = static_cast<vertex_id>(i);
    const auto [block, degree] = own.records[v];
    if (degree == 0 || block == newer.block_of(v)) return;
    const chunk_id slab = block / chunk_units;
    const bool in_slab = slab < chunks && allocator.pool.tags()[slab] != 0;
    const size_class kind = in_slab ? allocator.pool.class_of(block) : size_class(0);
    const std::uint32_t offset = block % chunk_units;
    if (!in_slab || offset % kind.units() != 0 || offset / kind.units() >= kind.pages() ||
        units_for(degree) > kind.units()) {
      return atomic_store(audit->misplaced, v + 1);
    }
    const std::uint32_t bit = 1U << block % 32;
    if ((atomic_or(starts[block / 32], bit) & bit) != 0) atomic_store(audit->shared, v + 1);
    add_together(pages[kind.index()], 1);
  });
}

/// Checks that every list fills part of a page of its own, and every page is a list's, a snapshot's
/// or free. `history` has the snapshots' rows, oldest first.
inline void validate_blocks(const row_store& store, vertex_id rows,
                            std::vector<frozen_rows> history = {}) {
  auto audit = make_zeros<store_audit>(1);
  auto starts = make_zeros<std::uint32_t>(std::size_t{store.heap().chunks()} * chunk_units / 32);
  auto pages = make_zeros<std::uint64_t>(store.heap().ref().classes);
  history.push_back({store.records(), rows});
  history.emplace_back();
  for (std::size_t i = 0; i + 1 < history.size(); ++i) {
    audit_pages(store, history[i], history[i + 1], starts.data(), pages.data(), audit.data());
  }
  const store_audit found = read_back(audit.data());
  require_no_vertex(found.misplaced, "does not lie within a page");
  require_no_vertex(found.shared, "shares its page");
  require_valid(pages.to_host() == store.heap().live_pages(), "a page is lost, or freed twice");
  require_valid(store.heap().pool_is_whole(), "a chunk is lost, or freed twice");
}

/// Checks the out-edges of `lists`, which is a graph or its reverse.
inline void validate_lists(const graph_ref& lists, const graph_shape& shape,
                           const graph_counts& counts) {
  const auto degree_of = [=] VESPID_DEVICE(std::size_t v) {
    return std::uint64_t{lists.degree(static_cast<vertex_id>(v))};
  };
  require_valid(reduce(lists.id_bound(), std::uint64_t{0}, degree_of) == counts.arcs,
                "its count of arcs is wrong");

  auto audit_array = make_zeros<store_audit>(1);
  store_audit* const audit = audit_array.data();
  const value_layout layout = shape.values();
  const bool targets_are_rows = !shape.foreign_targets;
  const graph_ref mirror = lists.has_in_edges() ? lists.reversed() : lists;
  for_each_arc(lists, [=] VESPID_DEVICE(arc a) {
    const vertex_id mark = a.source + 1;
    if (a.index > 0 && lists.target(a.slot - 1) >= a.target) atomic_store(audit->unsorted, mark);
    if (!lists.contains(a.source) || (targets_are_rows && !lists.contains(a.target))) {
      atomic_store(audit->dangling, mark);
    }
    if (a.source == a.target) add_together(audit->loops, 1);
    if (!lists.has_in_edges()) return;

    const slot_id twin = mirror.find(a.target, a.source);
    bool matches = twin != no_slot;
    const std::uint32_t first_own = layout.weights == weight_type::none ? 0 : 1;
    for (std::uint32_t c = first_own; matches && c < layout.count; ++c) {
      matches = read_bits(lists.column<std::byte>(c - first_own), layout.widths[c], a.slot) ==
                read_bits(mirror.column<std::byte>(c - first_own), layout.widths[c], twin);
    }
    if (!matches || lists.weight(a.slot) != mirror.weight(twin))
      atomic_store(audit->unmatched, mark);
  });
  const store_audit found = read_back(audit);
  require_no_vertex(found.unsorted, "is out of order");
  require_no_vertex(found.dangling, "has an arc to or from a vertex that does not exist");
  require_no_vertex(found.unmatched, "has an arc that its other end does not have");
  require_valid(found.loops == counts.loops, "its count of loops is wrong");
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
