#include <vespid/datasets/generate.hpp>

#include <fmt/core.h>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

namespace workloads = detail::workloads;

void check_memory(std::uint64_t pairs) {
  constexpr std::uint64_t bytes_per_pair = 24;  // Its key, its ends, and room for them to grow.
  const std::size_t installed = detail::installed_memory();
  if (pairs * bytes_per_pair > installed) {
    throw out_of_memory(fmt::format("this scale needs about {} MiB, and the machine has {} MiB",
                                    (pairs * bytes_per_pair) >> 20, installed >> 20));
  }
}

std::vector<std::uint64_t> draw_keys(graph_kind kind, generate_options options) {
  options.weighted = false;
  const coo_arrays pairs = generate_pairs(kind, options, device::cpu());
  std::vector<std::uint64_t> keys(pairs.sources.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = detail::edge_key(pairs.sources.data()[i], pairs.targets.data()[i], false);
  }
  return keys;
}

}  // namespace

std::uint64_t detail::pairs_to_draw(graph_kind kind, int scale) {
  if (scale < 2 || scale > 31) {
    throw invalid_input(fmt::format("the scale must be from 2 to 31, not {}", scale));
  }
  if (kind == graph_kind::kron) return workloads::kron_pairs_per_vertex << scale;
  if (kind == graph_kind::urand) return workloads::uniform_pairs_per_vertex << scale;
  if (scale % 2 != 0) {
    throw invalid_input(
        fmt::format("a road graph is a square, so its scale must be even, not {}", scale));
  }
  return workloads::road_pairs_per_vertex << scale;
}

edge_list generate_graph(graph_kind kind, const generate_options& options) {
  check_memory(detail::pairs_to_draw(kind, options.scale));
  std::vector<std::uint64_t> keys = draw_keys(kind, options);
  detail::sort_distinct(keys);

  edge_list edges{.num_vertices = vertex_id{1} << options.scale};
  for (const std::uint64_t key : keys) {
    const auto [u, v] = detail::ends_of(key);
    if (u == v) continue;
    detail::add_edge(
        edges, u, v,
        options.weighted ? std::optional<double>(workloads::weight(u, v)) : std::nullopt);
  }
  return edges;
}

}  // namespace vespid
