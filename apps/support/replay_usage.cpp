#include "replay_usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "analysis.hpp"
#include "report.hpp"

namespace vespid::app {
namespace {

void check_checkpoint_options(const arguments& given) {
  const std::optional<std::string> file = given.text("checkpoint");
  for (const char* name : {"resume", "checkpoint-every"}) {
    if (!file && given.has(name))
      throw usage_error(fmt::format("--{} needs --checkpoint FILE", name));
  }
  if (!file) return;
  if (file->empty() || file == "-") given.refuse("checkpoint", "the name of a file");
  const auto resolved = [](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (const auto output = given.text("output"); output && resolved(*output) == resolved(*file)) {
    throw usage_error("-o would write over the checkpoint");
  }
}

}  // namespace

void check_replay_usage(const arguments& given) {
  if (given.operands[0] == "-" && given.text("graph") == "-") {
    throw usage_error("the stream and --graph cannot both come from standard input");
  }
  if (given.has("output") && !given.has("track")) {
    throw usage_error("-o writes the last values of what --track names, so it needs --track");
  }
  if (given.text("output") == "-")
    throw usage_error("standard output has the batches; -o needs a file");
  check_csv_output(given);
  check_checkpoint_options(given);
}

void notice_untracked_options(const arguments& given) {
  const std::vector<std::string> tracked = given.list("track");
  const auto notice = [&](const std::vector<std::string>& users,
                          std::initializer_list<std::string_view> options) {
    if (std::ranges::find_first_of(tracked, users) != tracked.end()) return;
    for (const std::string_view name : options) {
      if (!given.has(name)) continue;
      print_notice(
          fmt::format("--{} does nothing without --track {}", name, fmt::join(users, " or ")));
    }
  };
  notice({"bfs", "sssp"}, {"source"});
  notice({"bfs"}, {"max-depth"});
  notice({"components"}, {"strong"});
  notice({"pagerank"}, {"damping", "tolerance", "max-iterations", "top"});
  notice({"cluster"}, {"method", "clusters", "resolution"});
  notice({"pagerank", "cluster"}, {"iterations"});
}

}  // namespace vespid::app
