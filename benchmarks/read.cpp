// read/: from a file in the page cache to edge arrays in host memory, on one core and on all.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <vespid/datasets/generate.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

#include "cases.hpp"

namespace vespid::bench {
namespace {

namespace fs = std::filesystem;

// urand20, by first end. A million second ends in no order are the hard case for looking labels up.
const graph_data& sample_graph(bool with_names) {
  static const graph_data numbered = [] {
    graph_data data{.edges = generate_graph(graph_kind::urand, {.scale = 20})};
    data.labels = {1, data.edges.num_vertices};
    return data;
  }();
  if (!with_names) return numbered;
  static const graph_data named = [] {
    graph_data data{.edges = numbered.edges};
    for (vertex_id v = 0; v < data.edges.num_vertices; ++v) {
      data.labels.add(fmt::format("user_{:x}", detail::mix(v) >> 16));
    }
    return data;
  }();
  return named;
}

double resident_bytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

// The most memory that reading takes at a time, as a multiple of the edge arrays.
double peak_memory(const fs::path& file) {
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // Forgets the peak so far.
  const double before = resident_bytes("VmRSS:");
  const std::size_t edges = read_graph(file).edges.sources.size();
  return (resident_bytes("VmHWM:") - before) / static_cast<double>(edges * 2 * sizeof(vertex_id));
}

void measure(const fs::path& file, const edge_list& written, outcome& result) {
  const auto megabytes = static_cast<double>(fs::file_size(file)) / 1e6;
  const auto time_on = [&](int threads, double& figure) {
    set_cpu_threads(threads);
    const graph_data found = time_call(figure, [&] { return read_graph(file); });
    // An adjacency list names each undirected edge from both ends.
    const std::size_t mentions = found.format == file_format::adjacency ? 2 : 1;
    result.expect_equal("edges", found.edges.sources.size(), mentions * written.sources.size());
    result.expect_equal("vertices", found.edges.num_vertices, written.num_vertices);
    return megabytes / figure * 1000;
  };
  const int threads = cpu_threads();
  double alone = 0;
  const double speed_alone = time_on(1, alone);
  const double speed = time_on(threads, result.figure);
  result.note =
      fmt::format("{:.0f} MB: {:.0f} MB/s on {} threads, {:.0f} on one; peak memory x{:.2f}",
                  megabytes, speed, threads, speed_alone, peak_memory(file));
}

void add_read(const std::string& name, const std::string& extension, bool with_names = false) {
  add_case("read/" + name, [=](outcome& result) {
    const fs::path file =
        fs::temp_directory_path() / fmt::format("vespid-bench-{}{}", ::getpid(), extension);
    const graph_data& data = sample_graph(with_names);
    write_graph(file, data);
    measure(file, data.edges, result);
    fs::remove(file);
  });
}

void add_cases() {
  add_read("edges", ".txt");
  add_read("names", ".csv", true);
  add_read("metis", ".graph");
  add_read("dimacs", ".gr");
  add_read("mtx", ".mtx");
  add_read("adjacency", ".adj");
  add_read("updates", ".updates");
  add_read("vespid", ".vespid");
}

const family reading(add_cases);

}  // namespace
}  // namespace vespid::bench
