// A graph with its vertices ranked by degree, and each edge kept only at its end of lesser degree.
// That leaves no vertex more than about the square root of the edges (Chiba and Nishizeki, 1985).
// The edges among the greatest hubs are also a matrix of bits, as in WeTriC, so most wedges are
// closed by one load where a search would take ten.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/parallel/detail/ordered_loop.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// The lower triangle of the hubs' adjacency matrix: row v has a bit for each rank below v.
struct hub_matrix {
  std::uint32_t* words;
  vertex_id hubs;

  /// Each 32 rows are one word longer than the 32 before them.
  VESPID_HOST_DEVICE static std::size_t row_start(vertex_id v) {
    return std::size_t{v / 32 + 1} * (v / 32 * 16 + v % 32);
  }
  [[nodiscard]] VESPID_DEVICE std::uint32_t* row(vertex_id v) const { return words + row_start(v); }
};

/// Rank 0 has the greatest degree.
struct ranked_graph {
  /// `graph` is undirected. Its loops are left out.
  explicit ranked_graph(const graph_ref& graph);

  device_array<vertex_id> vertex_at;
  device_array<vertex_id> rank_of;
  derived_graph upward;  ///< For each rank, the lower ranks that it is joined to.
  device_array<std::uint32_t> matrix_words;
  hub_matrix matrix;
};

/// The triangles whose corner of least degree is `u`, and whose corner of greatest degree is among
/// 32 neighbours of `u` that are adjacent in its list. Those 32 are near each other in a row of the
/// matrix too, so a group reads few sectors for each middle corner.
template <class Tally>
class wedge_tile {
 public:
  static constexpr std::uint32_t width = 32;

  VESPID_DEVICE wedge_tile(group lanes, const graph_ref& upward, hub_matrix matrix,
                           const Tally& tally, vertex_id u, std::uint32_t index)
      : lanes_(lanes),
        upward_(upward),
        matrix_(matrix),
        tally_(tally),
        u_(u),
        first_(index * width) {}

  VESPID_DEVICE std::uint64_t count() {
    const neighbor_range list = upward_.neighbors(u_);
    for_own_places([&](std::uint32_t k, std::uint32_t place) {
      top_[k] = place < list.size() ? list[place] : no_vertex;
    });
    const std::uint32_t hubs_end = partition_point(
        first_ + 1, list.size(), [&](std::uint32_t i) { return list[i] < matrix_.hubs; });
    close_wedges(first_ + 1, hubs_end, [&](vertex_id v, vertex_id w) {
      return (matrix_.row(v)[w / 32] >> w % 32 & 1U) != 0;
    });
    close_wedges(hubs_end, list.size(),
                 [&](vertex_id v, vertex_id w) { return upward_.find(v, w) != no_slot; });

    std::uint64_t total = 0;
    for_own_places([&](std::uint32_t k, std::uint32_t place) {
      total += found_[k];
      if constexpr (Tally::is_wanted) {
        if (found_[k] > 0) tally_.add_to_side(upward_.first_slot(u_) + place, found_[k]);
      }
    });
    total = reduce_lanes(lanes_, total);
    if constexpr (Tally::is_wanted) {
      if (lanes_.rank() == 0 && total > 0) tally_.add_to_corner(u_, total);
    }
    return total;
  }

 private:
  static constexpr std::uint32_t lane_share = width / group::size;
  /// A GPU's lane starts its loads for this many middle corners before it uses any.
  static constexpr std::uint32_t in_flight = group::size == 1 ? 1 : 4;

  template <class Visit>
  VESPID_DEVICE void for_own_places(Visit visit) const {
    for (std::uint32_t k = 0; k < lane_share; ++k) {
      visit(k, first_ + k * group::size + lanes_.rank());
    }
  }

  /// Takes the middle corners from these places of the list.
  template <class AreJoined>
  VESPID_DEVICE void close_wedges(std::uint32_t begin, std::uint32_t end, AreJoined are_joined) {
    const neighbor_range list = upward_.neighbors(u_);
    for (std::uint32_t first = begin; first < end; first += in_flight) {
      // No rank is below 0, so that stands for the places past the end.
      vertex_id middle[in_flight];
      std::uint32_t closed[in_flight] = {};
      VESPID_UNROLL
      for (std::uint32_t i = 0; i < in_flight; ++i)
        middle[i] = first + i < end ? list[first + i] : 0;
      VESPID_UNROLL
      for (std::uint32_t i = 0; i < in_flight; ++i) {
        for (std::uint32_t k = 0; k < lane_share && top_[k] < middle[i]; ++k) {
          const bool closes = are_joined(middle[i], top_[k]);
          found_[k] += closes ? 1 : 0;
          closed[i] += closes ? 1 : 0;
          if constexpr (Tally::is_wanted) {
            if (closes) tally_.add_to_far_side(middle[i], top_[k]);
          }
        }
      }
      if constexpr (Tally::is_wanted) {
        VESPID_UNROLL
        for (std::uint32_t i = 0; i < in_flight; ++i) {
          const std::uint32_t all =
              lane_share > 1 ? closed[i] : count_bits(lanes_.ballot(closed[i] > 0));
          if (all > 0 && lanes_.rank() == 0)
            tally_.add_to_side(upward_.first_slot(u_) + first + i, all);
        }
      }
    }
  }

  group lanes_;
  const graph_ref& upward_;
  hub_matrix matrix_;
  const Tally& tally_;
  vertex_id u_;
  std::uint32_t first_;
  vertex_id top_[lane_share] = {};  ///< Ascending.
  std::uint32_t found_[lane_share] = {};
};

struct no_tally {
  static constexpr bool is_wanted = false;
};

/// Returns the number of triangles. If Tally::is_wanted, each triangle of the ranks u > v > w is
/// also counted once by each of these, which any number of threads call at once:
///
///   add_to_corner(u, triangles)
///   add_to_side(slot, triangles)     for the slots of both (u, v) and (u, w) in `upward`
///   add_to_far_side(v, w)
template <class Tally>
std::uint64_t tally_triangles(const ranked_graph& ranked, const Tally& tally) {
  const graph_ref upward = ranked.upward.ref;
  const slice_table tiles =
      make_slice_table(upward.id_bound(), [upward] VESPID_DEVICE(std::size_t u) -> std::size_t {
        const std::uint32_t degree = upward.degree(static_cast<vertex_id>(u));
        return degree < 2 ? 0 : divide_up(degree - 1, wedge_tile<Tally>::width);
      });
  auto counts = make_array<std::uint64_t>(tiles.ref().size);
  for_each_group(counts.size(), [=, matrix = ranked.matrix, table = tiles.ref(),
                                 out = counts.data()] VESPID_DEVICE(group lanes, std::size_t tile) {
    const auto [u, index] = table.place_of(tile);
    const std::uint64_t found =
        wedge_tile<Tally>(lanes, upward, matrix, tally, static_cast<vertex_id>(u), index).count();
    if (lanes.rank() == 0) out[tile] = found;
  });
  return detail::reduce(counts.size(), std::uint64_t{0}, read_from<std::uint64_t>{counts.data()});
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
