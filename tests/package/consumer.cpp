// Reaches each of the library's own dependencies: threads, fmt, the decompressors and CUDA.
#include <iostream>

#include <vespid/vespid.hpp>

int main() try {
  const char* const file = VESPID_WITH_GZIP ? "path.txt.gz" : "path.txt";
  const vespid::graph path(vespid::edge_list{.sources = {0, 1}, .targets = {1, 2}});
  vespid::write_graph(file, vespid::export_graph(path));

  const vespid::graph g = vespid::build_graph(vespid::read_graph(file));
  const std::uint32_t hops = vespid::bfs(g, 0).depth.to_host()[2];
  std::cout << hops << " hops, on " << g.device().name() << '\n';
  return hops == 2 ? 0 : 1;
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
