#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/datasets/generate.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {

coo_arrays run_generate(this_backend /*on*/, graph_kind kind, const generate_options& options,
                        std::uint64_t count) {
  coo_arrays pairs{.sources = make_array<vertex_id>(count),
                   .targets = make_array<vertex_id>(count)};
  vertex_id* const sources = pairs.sources.data();
  vertex_id* const targets = pairs.targets.data();
  for_each(count, [=, seed = options.seed, scale = options.scale] VESPID_DEVICE(std::size_t i) {
    workloads::pair ends{};
    if (kind == graph_kind::kron) ends = workloads::kron(seed, i, scale);
    if (kind == graph_kind::urand) ends = workloads::uniform(seed, i, scale);
    if (kind == graph_kind::road) ends = workloads::road(seed, i, scale);
    sources[i] = ends.src;
    targets[i] = ends.dst;
  });
  if (options.weighted) {
    pairs.weights = tabulate<float>(count, [=] VESPID_DEVICE(std::size_t i) {
      return static_cast<float>(workloads::weight(sources[i], targets[i]));
    });
  }
  return pairs;
}

}  // namespace vespid::detail
