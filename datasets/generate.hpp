// Synthetic graphs. The same options give the same graph on every machine.
#pragma once

#include <cstdint>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid {

enum class graph_kind : std::uint8_t {
  kron,   ///< Graph500's Kronecker graph. Like a social network: hubs, and a low diameter.
  urand,  ///< Uniformly random pairs: no locality at all.
  road,   ///< A square lattice with links missing. Like a road map: low degree, high diameter.
};

struct generate_options {
  int scale = 16;  ///< There are 2^scale vertices. From 2 to 31, and even for a road graph.
  std::uint64_t seed = 1;
  bool weighted = false;  ///< Whole numbers from 1 to 255.
};

/// An undirected graph without loops. Each edge is listed once, smaller end first, in order.
/// Throws invalid_input for a bad scale, and out_of_memory if the machine could not hold the graph.
edge_list generate_graph(graph_kind kind, const generate_options& options = {});

namespace detail {

/// Checks the scale.
std::uint64_t pairs_to_draw(graph_kind kind, int scale);

coo_arrays run_generate(backend<device_kind::cpu> on, graph_kind kind,
                        const generate_options& options, std::uint64_t count);
coo_arrays run_generate(backend<device_kind::cuda> on, graph_kind kind,
                        const generate_options& options, std::uint64_t count);

}  // namespace detail

/// The same graph, made on a device as it is drawn: in no order, and with repeats and loops. Build
/// it with `drop_loops`, with `duplicates` at keep, and with `num_vertices` at 2^scale.
inline coo_arrays generate_pairs(graph_kind kind, const generate_options& options = {},
                                 device where = device::automatic(), stream work = {}) {
  const std::uint64_t count = detail::pairs_to_draw(kind, options.scale);
  return detail::dispatch(where, work,
                          [&](auto on) { return detail::run_generate(on, kind, options, count); });
}

}  // namespace vespid
