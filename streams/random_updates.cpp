#include <vespid/streams/random_updates.hpp>

#include <unordered_set>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/text/row.hpp>
#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

std::uint64_t write_random_updates(const std::filesystem::path& file, const graph_data& start,
                                   std::size_t count, std::uint64_t seed) {
  using detail::edge_key;
  const edge_list& edges = start.edges;
  const vertex_id vertices = edges.num_vertices;
  if (vertices < 2) throw invalid_input("updates need a graph with at least two vertices");
  std::vector<std::uint64_t> present(edges.sources.size());
  for (std::size_t i = 0; i < present.size(); ++i) {
    present[i] = edge_key(edges.sources[i], edges.targets[i], edges.directed);
  }
  detail::sort_distinct(present);
  std::unordered_set<std::uint64_t> is_present(present.begin(), present.end());

  std::uint64_t draws = 0;
  const auto below = [&](std::uint64_t bound) {
    return detail::workloads::draw(seed, draws++) % bound;
  };
  const auto erase_one = [&] {
    const std::uint64_t key = std::exchange(present[below(present.size())], present.back());
    present.pop_back();
    is_present.erase(key);
    return key;
  };
  const auto insert_one = [&] {
    const auto u = static_cast<vertex_id>(below(vertices));
    const auto v = static_cast<vertex_id>((u + 1 + below(vertices - 1)) % vertices);
    const std::uint64_t key = edge_key(u, v, edges.directed);
    if (is_present.insert(key).second) present.push_back(key);
    return key;
  };

  output_file out(file);
  for (std::size_t i = 0; i < count; ++i) {
    const bool erases = !present.empty() && below(2) == 0;
    const auto [u, v] = detail::ends_of(erases ? erase_one() : insert_one());
    out.print("{} {} {}\n", erases ? '-' : '+', detail::cell_for(start.labels[u]),
              detail::cell_for(start.labels[v]));
  }
  out.commit();
  return present.size();
}

}  // namespace vespid
