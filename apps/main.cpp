// Finds the command, and turns whatever it throws into a message and an exit status.

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <new>

#include <vespid/config.hpp>
#include <vespid/parallel/capabilities.hpp>
#include <vespid/parallel/error.hpp>

#include "commands.hpp"

namespace vespid::app {
namespace {

using word_list = std::span<const char* const>;

void print_overview(const std::vector<command>& commands) {
  fmt::print(
      "Vespid analyses graphs that keep changing: on the GPU if there is one, else on the CPU.\n\n"
      "Usage:\n  vespid COMMAND FILE [options]\n\nCommands:\n");
  for (const command& next : commands) fmt::print("  {:13}{}\n", next.name, next.summary);
  fmt::print(
      "\nA FILE is METIS, DIMACS, Matrix Market, an edge list (SNAP, KONECT, CSV) or the like, "
      "plain\n"
      "or compressed. Its contents say which, and - is standard input.\n\n"
      "To begin:\n"
      "  vespid generate road map.graph --scale 16\n"
      "  vespid bfs map.graph\n"
      "  vespid cluster map.graph -o communities.csv\n\n"
      "'vespid COMMAND --help' explains a command, and 'vespid --version' lists the devices.\n");
}

void print_version() {
  const capabilities found = find_capabilities();
  fmt::print("vespid {}\ncpu back end: OpenMP, {} threads\n", VESPID_VERSION, found.cpu_threads);
  if (found.cuda_version.empty()) return fmt::print("cuda back end: not in this build\n");
  fmt::print("cuda back end: CUDA {}, for architectures {}\n", found.cuda_version,
             found.gpu_architectures);
  if (found.gpus.empty()) fmt::print("no GPU: {}\n", found.why_no_gpu);
  for (const gpu_description& gpu : found.gpus) {
    fmt::print("cuda:{}: {}, sm_{}, {} GiB{}{}\n", gpu.index, gpu.name, gpu.architecture,
               gpu.memory >> 30, gpu.obstacle.empty() ? "" : "; unusable: ", gpu.obstacle);
  }
}

// `help_topic` is set to what the user should read if the arguments turn out to be wrong.
void run(word_list words, std::string& help_topic) {
  const std::vector commands{
      info_command(),       bfs_command(),      sssp_command(),        components_command(),
      pagerank_command(),   katz_command(),     betweenness_command(), triangles_command(),
      cores_command(),      truss_command(),    cluster_command(),     propagate_command(),
      modularity_command(), jaccard_command(),  multiply_command(),    replay_command(),
      convert_command(),    generate_command(), mine_command()};
  if (words.empty()) throw usage_error("a command is missing");
  std::string_view name = words[0];
  if (name == "--version") return print_version();
  const std::array<const char*, 2> asking{"vespid", "--help"};
  if (name == "help" || name == "--help" || name == "-h") {
    if (words.size() == 1) return print_overview(commands);
    name = words[1];
    words = asking;
  }
  const auto chosen = std::ranges::find(commands, name, &command::name);
  if (chosen == commands.end()) throw usage_error(fmt::format("'{}' is not a command", name));
  help_topic = fmt::format("vespid {}", name);

  const std::optional<arguments> given = parse_arguments(*chosen, words);
  if (!given) return;
  try {
    chosen->run(*given);
  } catch (const out_of_memory& problem) {
    if (!given->has("max-memory")) throw;
    throw out_of_memory(fmt::format("{} (--max-memory sets the limit)", problem.what()));
  }
}

void complain(const char* cause) { std::ignore = std::fprintf(stderr, "vespid: %s\n", cause); }

}  // namespace
}  // namespace vespid::app

int main(int argc, char** argv) {
  using namespace vespid::app;
  // Past a quota, writing should fail like any other and tidy up, not kill the program.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  std::string help_topic = "vespid";
  try {
    run(word_list(argv, argc).subspan(1), help_topic);
    flush_results();
    return 0;
  } catch (const usage_error& problem) {
    complain(problem.what());
    std::ignore = std::fprintf(stderr, "See '%s --help'.\n", help_topic.c_str());
    return 2;
  } catch (const std::bad_alloc&) {
    complain("the host is out of memory");
  } catch (const std::exception& problem) {
    complain(problem.what());
  }
  return 1;
}
