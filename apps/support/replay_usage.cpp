#include "replay_usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "analysis.hpp"
#include "tracker_commands.hpp"
#include "wording.hpp"

namespace vespid::app {
namespace {

void check_checkpoint_options(const arguments& given) {
  const std::optional<std::string> file = given.text("checkpoint");
  for (const char* name : {"resume", "checkpoint_every"}) {
    if (!file && given.has(name))
      throw bad_option(fmt::format("--{} needs --checkpoint FILE", with_hyphens(name)));
  }
  if (!file) return;
  if (file->empty() || file == "-") given.refuse("checkpoint", "the name of a file");
  const auto resolved = [](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (const auto output = given.text("output"); output && resolved(*output) == resolved(*file)) {
    throw bad_option("-o would write over the checkpoint");
  }
}

}  // namespace

void check_replay_usage(const arguments& given) {
  if (given.operands[0] == "-" && given.text("graph") == "-") {
    throw bad_option("the stream and --graph cannot both come from standard input");
  }
  if (given.has("output") && !given.has("track")) {
    throw bad_option("-o writes the last values of what --track names, so it needs --track");
  }
  if (given.text("output") == "-")
    throw bad_option("standard output has the batches; -o needs a file");
  check_result_output(given);
  check_checkpoint_options(given);
}

void notice_untracked_options(const arguments& given) {
  const std::vector<std::string> tracked = given.list("track");
  for (const auto& [name, value] : given.texts) {
    const std::vector<std::string_view> users = trackers_with(name);
    if (users.empty() || name == "seed") continue;
    if (std::ranges::find_first_of(tracked, users) != tracked.end()) continue;
    print_notice(fmt::format("--{} does nothing without --track {}", with_hyphens(name),
                             fmt::join(users, " or ")));
  }
}

}  // namespace vespid::app
