// Follows the communities of a temporal network, whose rows are two ids and a time in seconds.
// For each month it prints the largest as id:size. docs/guide.md explains it.
#include <algorithm>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

#include <vespid/vespid.hpp>

namespace {

void print_largest(const std::vector<vespid::vertex_id>& community) {
  std::map<vespid::vertex_id, int> sizes;
  for (const vespid::vertex_id id : community) ++sizes[id];
  sizes.erase(vespid::no_vertex);  // Those whose emails have all expired.
  std::vector<std::pair<vespid::vertex_id, int>> largest(sizes.begin(), sizes.end());
  std::ranges::sort(largest, {}, [](const auto& one) { return std::pair(-one.second, one.first); });
  largest.resize(std::min<std::size_t>(largest.size(), 6));
  for (const auto& [id, size] : largest) std::cout << '\t' << id << ':' << size;
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "Usage: " << argv[0] << " FILE\n";
    return 2;
  }
  using enum vespid::column_role;
  constexpr double month = 30 * 24 * 3600;

  vespid::replay mail(argv[1], {.reading = {.columns = {source, target, time}},
                                .batches = {.step = month, .window = 3 * month}});
  vespid::incremental::communities groups(mail.current());
  while (const auto step = mail.next()) {
    groups.update(step->made);
    std::cout << "month " << step->batch.number;
    print_largest(groups.result().community.to_host());
  }
} catch (const vespid::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
