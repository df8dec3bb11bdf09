// The benchmark graphs, and their known answers. Each is symmetric, without loops or repeats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <vespid/datasets/generate.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::bench {

struct workload {
  const char* name;
  graph_kind kind;
  int scale;
  std::uint64_t arcs;
  std::optional<std::uint64_t> checksum;  ///< The sum over arcs of mix(source << 32 | target).
  std::uint64_t arcs_after_batch;         ///< With the 10^6 uniform arcs of seed 100 inserted.
  vertex_id source = 0;                   ///< Where searches start.

  [[nodiscard]] constexpr vertex_id vertices() const { return vertex_id{1} << scale; }
};

inline constexpr workload kron21{"kron21",           graph_kind::kron, 21,     63'538'598,
                                 0xc74af7dd51a10a3e, 64'538'582,       640'942};
inline constexpr workload urand22{"urand22",          graph_kind::urand, 22,     67'108'750,
                                  0x4971e20b02386b0e, 68'108'744,        194'065};
inline constexpr workload road24{"road24",           graph_kind::road, 24,       40'264'714,
                                 0x6852eb17bb2f6414, 41'264'714,       8'390'656};
inline constexpr workload kron25{"kron25",      graph_kind::kron, 25,
                                 1'047'203'900, std::nullopt,     1'048'203'900};

/// Unsorted, with repeats and loops.
using pairs = coo_arrays;

struct pair_recipe {
  graph_kind kind;
  std::uint64_t seed;
  int scale;
  std::size_t count;
};

pairs draw_pairs(const pair_recipe& recipe, device where = device::cuda());
pairs pairs_of(const workload& load, device where = device::cuda());

graph build_undirected(const workload& load, const pairs& edges);
/// The same, with whole numbers up to 255 as weights.
graph build_weighted(const workload& load, device where = device::cuda());

/// Built once for all cases.
const graph& cached_graph(const workload& load, device where = device::cuda());
/// Must be called before CUDA shuts down.
void drop_cached_graphs();

/// "1e6" for a million. `count` must be a power of ten.
std::string power_of_ten(std::size_t count);

}  // namespace vespid::bench
