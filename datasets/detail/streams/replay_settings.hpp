// The options that a resumed replay must share with the one that saved its checkpoint.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/streams/checkpoint.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

/// Named and written as on the command line. Checkpoints hold these texts, so they never change.
inline replay_notes settings_of(const replay_options& options) {
  replay_notes settings;
  const auto& [size, step, window] = options.batches;
  const time_unit plain = options.reading.time_unit.value_or(time_unit::s);
  const auto as_text = [plain](time_length length) {
    return fmt::format("{}", static_cast<double>(length.in(plain, plain)));
  };
  const auto append = [&](const char* name, std::string_view item) {
    std::string& list = settings[name];
    list += fmt::format("{}{}", list.empty() ? "" : ",", item);
  };
  if (step) settings["step"] = as_text(*step);
  if (!step) settings["batch"] = std::to_string(size);
  if (window) settings["window"] = as_text(*window);
  for (const column_role role : options.reading.columns) append("columns", role_name(role));
  for (const auto& [role, name] : options.reading.named_columns) {
    append("columns", fmt::format("{}={}", role_name(role), name));
  }
  for (const std::string& name : options.reading.keep) append("keep", name);
  if (options.reading.unweighted || options.building.weights == weight_type::none) {
    settings["unweighted"];
  }
  if (options.reading.drop_loops) settings["drop-loops"];
  return settings;
}

/// Throws invalid_input, naming the first option that contradicts the checkpoint.
inline void require_same_settings(const checkpoint& saved, const replay_options& options,
                                  const std::optional<graph_data>& start) {
  const auto refuse = [&](std::string_view then, std::string_view now) {
    throw invalid_input(fmt::format("{} was saved by a replay {}, and cannot be resumed {}",
                                    options.checkpoint.string(), then, now));
  };
  const replay_notes settings = settings_of(options);
  for (const std::string_view name :
       {"step", "batch", "window", "columns", "keep", "unweighted", "drop-loops"}) {
    // Version 1 guessed at headers whose columns must now be named. Its digests show that the
    // records are the same.
    if (name == "columns" && saved.mark.is_version_1 && !saved.mark.settings.contains(name))
      continue;
    const auto phrase = [name](const replay_notes& all) {
      const auto found = all.find(name);
      if (found == all.end()) return fmt::format("without --{}", name);
      return fmt::format("with --{}{}{}", name, found->second.empty() ? "" : " ", found->second);
    };
    if (phrase(saved.mark.settings) != phrase(settings)) {
      refuse(phrase(saved.mark.settings), phrase(settings));
    }
  }

  const bool directed = saved.graph.edges.directed;
  if (options.building.directed.value_or(options.reading.directed.value_or(directed)) != directed) {
    refuse(directed ? "of a directed graph" : "of an undirected graph",
           directed ? "with --undirected" : "with --directed");
  }
  if (!start) return;
  if (saved.mark.of_start == digest()) refuse("without --graph", "with one");
  if (saved.mark.of_start != digest_of(*start)) refuse("with another --graph", "with this one");
}

/// Sets the rule of a replay that begins, or holds one that is resumed to the rule that it had.
inline void settle_rule(bookmark& mark, bool resumed, const replay_options& options,
                        std::optional<on_duplicate> of_stream) {
  const std::optional<on_duplicate> given = options.reading.duplicates;
  const std::optional<on_duplicate> of_tracked = rule_for(options.weights);
  const auto refuse = [&](const std::string& cause) {
    const std::string_view saved = rule_name(mark.rule.value_or(on_duplicate::replace));
    throw invalid_input(fmt::format("{} was saved by a replay with --duplicates {}, {}",
                                    options.checkpoint.string(), saved, cause));
  };
  if (resumed && mark.rule && given && given != mark.rule) {
    refuse(fmt::format("and cannot be resumed with --duplicates {}", rule_name(*given)));
  }
  if (mark.rule_is_fixed) return;
  mark.rule_is_fixed = given || of_stream;
  if (mark.rule_is_fixed) {
    mark.rule = given ? given : of_stream;
  } else if (mark.repeats == 0) {
    mark.rule = of_tracked;
  } else if (options.weights != weight_meaning::unknown && of_tracked != mark.rule) {
    refuse("which does not suit what is tracked now; give that option to go on all the same");
  }
}

}  // namespace vespid::detail
