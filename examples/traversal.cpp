// Breadth-first search as the library writes it, and so at its speed. A C++ compiler builds it for
// the CPU, and nvcc for the GPU.
#include <cstdint>
#include <iostream>
#include <vector>

#include <vespid/algorithms/traversal.hpp>

namespace {

struct by_depth : vespid::least_label_rule<std::uint32_t> {
  static constexpr bool all_arcs_alike = true;

  VESPID_DEVICE static std::uint32_t extend(std::uint32_t depth, vespid::slot_id /*arc*/) {
    return depth + 1;
  }
};

}  // namespace

int main() try {
  using ids = std::vector<vespid::vertex_id>;
  vespid::graph g({.device = vespid::operator_device()});
  g.insert_edges(ids{0, 1, 2, 0}, ids{1, 2, 3, 2});

  auto depth = vespid::unreached_labels<std::uint32_t>(g);
  vespid::traverse(g, by_depth{{depth.data()}}, ids{0});
  for (const std::uint32_t own : depth.to_host()) std::cout << own << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
