#include "program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <new>

#include <vespid/config.hpp>
#include <vespid/graph/errors.hpp>
#include <vespid/parallel/capabilities.hpp>
#include <vespid/parallel/error.hpp>

#include "report.hpp"
#include "stop_signals.hpp"
#include "wording.hpp"

namespace vespid::app {
namespace {

using word_list = std::span<const char* const>;

void print_overview(const program& self) {
  fmt::print("{}\n\nUsage:\n  {} COMMAND FILE [options]\n\nCommands:\n", self.purpose, self.name);
  for (const command& next : self.commands) fmt::print("  {:13}  {}\n", next.name, next.summary);
  fmt::print(
      "\nA FILE is METIS, DIMACS, Matrix Market, GraphML, an edge list (SNAP, KONECT, CSV) or the "
      "like,\n"
      "plain, compressed or in an archive. Its contents say which, and - is standard input.\n\n"
      "To begin:\n{0}\n"
      "'{1} COMMAND --help' explains a command, and '{1} --version' lists the devices.\n",
      self.first_steps, self.name);
}

void print_version() {
  const capabilities found = find_capabilities();
  fmt::print("vespid {}\ncpu back end: {} threads\n", VESPID_VERSION, found.cpu_threads);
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
void run(const program& self, graph_backend& backend, word_list words, std::string& help_topic) {
  if (words.empty()) throw bad_option("a command is missing");
  std::string_view name = words[0];
  if (name == "--version") return print_version();
  const std::array<const char*, 2> asking{"vespid", "--help"};
  if (name == "help" || name == "--help" || name == "-h") {
    if (words.size() == 1) return print_overview(self);
    name = words[1];
    words = asking;
  }
  const auto chosen = std::ranges::find(self.commands, name, &command::name);
  if (chosen == self.commands.end()) throw bad_option(fmt::format("'{}' is not a command", name));
  help_topic = fmt::format("{} {}", self.name, name);

  const std::optional<arguments> given = parse_arguments(self.name, *chosen, words);
  if (!given) return;
  try {
    if (self.before_command) self.before_command(*given);
    chosen->run(*given, backend);
  } catch (bad_weight& problem) {
    problem.set_message(problem.message() + "; --unweighted ignores them");
    throw;
  } catch (out_of_memory& problem) {
    if (given->has("max_memory")) {
      problem.set_message(problem.message() + " (--max-memory sets the limit)");
    }
    throw;
  }
}

void complain(const char* cause) { std::ignore = std::fprintf(stderr, "vespid: %s\n", cause); }

}  // namespace

int run_program(const program& self, graph_backend& backend, int argc, char** argv) {
  // Past a quota, writing should fail like any other and tidy up, not kill the program.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  tidy_up_on_stop_signals();
  std::string help_topic(self.name);
  try {
    run(self, backend, word_list(argv, argc).subspan(1), help_topic);
    flush_results();
    return 0;
  } catch (const bad_option& problem) {
    complain(worded(problem.message()).c_str());
    std::ignore = std::fprintf(stderr, "See '%s --help'.\n", help_topic.c_str());
    return 2;
  } catch (const error& problem) {
    complain(worded(problem.message()).c_str());
  } catch (const std::bad_alloc&) {
    complain("the host is out of memory");
  } catch (const std::exception& problem) {
    complain(problem.what());
  }
  return 1;
}

}  // namespace vespid::app
