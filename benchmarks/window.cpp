// window/: 10,000 batches of 8,192 edges pass through a window that holds 3,840 of them. A graph
// lays its lists out again from time to time, so each ratio to the same graph built anew is the
// worst of six, taken over the last 1,250 batches.
#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <vespid/algorithms/bfs.hpp>
#include <vespid/algorithms/pagerank.hpp>
#include <vespid/algorithms/parts.hpp>
#include <vespid/datasets/detail/workloads.hpp>
#include <vespid/graph/sliding_window.hpp>

#include "cases.hpp"
#include "workloads.hpp"

namespace vespid::bench {
namespace {

constexpr int batches = 10'000;
constexpr int batches_in_window = 3840;
constexpr std::size_t batch_size = 8192;
constexpr int comparisons = 6;
constexpr int batches_between = 250;

class edge_stream {
 public:
  explicit edge_stream(const workload& load) : load_(load) {
    if (load.kind != graph_kind::road) return;
    const pairs links = pairs_of(load);
    roads_ = {shuffled(links.sources), shuffled(links.targets)};
  }

  /// A map has only so many roads, so they come round again once they have expired.
  edge_batch batch(int number) {
    if (load_.kind == graph_kind::road) {
      const std::size_t first = number * batch_size % roads_.sources.size();
      return {.sources = {roads_.sources.data() + first, batch_size},
              .targets = {roads_.targets.data() + first, batch_size},
              .drop_loops = true};
    }
    drawn_ = draw_pairs({load_.kind, 100U + number, load_.scale, batch_size});
    return {.sources = drawn_.sources, .targets = drawn_.targets, .drop_loops = true};
  }

 private:
  [[nodiscard]] device_array<vertex_id> shuffled(const device_array<vertex_id>& ends) const {
    const std::vector<vertex_id> ordered = ends.to_host();
    std::vector<vertex_id> mixed(ordered.size());
    for (vertex_id i = 0; i < mixed.size(); ++i) {
      mixed[i] = ordered[detail::workloads::scramble(i, load_.scale + 1)];
    }
    return {ends.device(), mixed};
  }

  workload load_;
  pairs roads_;
  pairs drawn_;
};

struct window_figures {
  outcome batch;
  outcome memory;
  outcome bfs;
  outcome pagerank;
};

void keep_worst(outcome& worst, double worn, double anew, const char* unit) {
  if (worn / anew <= worst.figure) return;
  worst.figure = worn / anew;
  worst.note = "a ratio: " + decimal(worn) + " against " + decimal(anew) + unit;
}

void compare(const graph& worn, window_figures& worst) {
  const coo_arrays arcs = worn.to_coo();
  const graph anew(edge_batch{.sources = arcs.sources, .targets = arcs.targets},
                   {.columns = worn.columns(), .num_vertices = worn.id_bound()});
  const auto megabytes = [](const graph& g) { return static_cast<double>(g.memory().held) / 1e6; };
  keep_worst(worst.memory, megabytes(worn), megabytes(anew), " MB");
  worst.memory.expect_equal("arcs", worn.num_arcs(), anew.num_arcs());

  // A road map falls into many small pieces, in which a search would time almost nothing.
  const vertex_id source = largest_component(anew).vertices.to_host().front();
  double worn_ms = 0;
  double anew_ms = 0;
  const auto worn_search = time_call(worn_ms, [&] { return bfs(worn, source); });
  const auto new_search = time_call(anew_ms, [&] { return bfs(anew, source); });
  keep_worst(worst.bfs, worn_ms, anew_ms, " ms");
  worst.bfs.expect(worn_search.depth.to_host() == new_search.depth.to_host(), "the depths differ");

  const auto worn_ranks = time_call(worn_ms, [&] { return pagerank(worn, {.iterations = 10}); });
  const auto new_ranks = time_call(anew_ms, [&] { return pagerank(anew, {.iterations = 10}); });
  keep_worst(worst.pagerank, worn_ms, anew_ms, " ms");
  worst.pagerank.expect(worn_ranks.rank.to_host() == new_ranks.rank.to_host(), "the ranks differ");
}

window_figures slide(const workload& load) {
  window_figures figures;
  edge_stream stream(load);
  sliding_window window(batches_in_window - 1, {.num_vertices = load.vertices()});
  std::vector<double> full_ms;
  for (int number = 1; number <= batches; ++number) {
    const edge_batch batch = stream.batch(number);
    const device_array<double> times(device::cuda(), std::vector<double>(batch_size, number));
    const double ms = host_ms([&] { window.apply(batch, times); });
    if (number > batches_in_window) full_ms.push_back(ms);
    const int left = batches - number;
    if (left % batches_between == 0 && left / batches_between < comparisons) {
      compare(window.graph(), figures);
    }
  }

  const graph& g = window.graph();
  g.validate();
  figures.batch.expect(
      std::ranges::min(g.column<double>("time").to_host()) == batches - batches_in_window + 1,
      "the oldest edge has the wrong time");
  std::ranges::sort(full_ms);
  figures.batch.figure = full_ms[full_ms.size() / 2];
  figures.batch.note = "mean " +
                       decimal(std::reduce(full_ms.begin(), full_ms.end()) / std::ssize(full_ms)) +
                       ", longest " + decimal(full_ms.back()) + "; " +
                       std::to_string(g.num_arcs()) + " arcs, events " +
                       std::to_string((window.memory().held - g.memory().held) / 1'000'000) + " MB";
  return figures;
}

void add_all() {
  for (const workload& load : {kron21, urand22, road24}) {
    const auto add = [&](const char* what, outcome window_figures::* own) {
      add_case(std::string("window/") + load.name + what, [=](outcome& result) {
        static std::map<std::string, window_figures> measured;
        if (!measured.contains(load.name)) measured.emplace(load.name, slide(load));
        result = measured.at(load.name).*own;
      });
    };
    add("/batch", &window_figures::batch);
    add("/memory", &window_figures::memory);
    add("/bfs", &window_figures::bfs);
    add("/pagerank", &window_figures::pagerank);
  }
}

const family windows(add_all);

}  // namespace
}  // namespace vespid::bench
