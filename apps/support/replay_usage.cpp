#include "replay_usage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include <vespid/datasets/output_file.hpp>

#include "analysis.hpp"
#include "tracker_commands.hpp"
#include "wording.hpp"

namespace vespid::app {
namespace {

bool name_one_file(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  if (!a || !b || a == "-" || a->empty() || b->empty()) return false;
  const auto resolved = [](const std::string& name) {
    std::error_code unreadable;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name), unreadable);
  };
  return !resolved(*a).empty() && resolved(*a) == resolved(*b);
}

void check_checkpoint_options(const arguments& given) {
  const std::optional<std::string> file = given.text("checkpoint");
  for (const char* name : {"resume", "checkpoint_every"}) {
    if (!file && given.has(name))
      throw bad_option(fmt::format("--{} needs --checkpoint FILE", with_hyphens(name)));
  }
  if (!file) return;
  if (file->empty() || file == "-") given.refuse("checkpoint", "the name of a file");
  if (name_one_file(given.text("output"), file))
    throw bad_option("-o would write over the checkpoint");
}

void check_changes_option(const arguments& given) {
  const std::optional<std::string> file = given.text("changes");
  if (!file) return;
  if (!given.has("track")) throw bad_option("--changes needs --track");
  if (file == "-" && !given.has("json")) throw bad_option("--changes - needs --json");
  if (file->empty() || detail::codec_by_extension(*file) != nullptr) {
    given.refuse("changes", "the name of a plain file, which can be read while it grows");
  }
  const std::optional<std::string> others[] = {given.operands[0], given.text("graph"),
                                               given.text("checkpoint"), given.text("output")};
  for (const std::optional<std::string>& other : others) {
    if (name_one_file(file, other)) throw bad_option("--changes would write over " + *file);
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
  check_changes_option(given);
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
