// The options that a resumed replay must share with the one that saved its checkpoint.
#pragma once

#include <fmt/core.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/streams/checkpoint.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

/// Named and written as on the command line. Checkpoints hold these texts, so they never change.
inline replay_notes settings_of(const replay_options& options) {
  replay_notes settings;
  const auto& [size, step, window] = options.batches;
  if (step) settings["step"] = fmt::format("{}", *step);
  if (!step) settings["batch"] = std::to_string(size);
  if (window) settings["window"] = fmt::format("{}", *window);
  for (const column_role role : options.reading.columns) {
    constexpr std::array names{"src", "dst", "weight", "time", "_", "sign"};
    std::string& roles = settings["columns"];
    roles += fmt::format("{}{}", roles.empty() ? "" : ",", names[static_cast<std::size_t>(role)]);
  }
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
  for (const char* name : {"step", "batch", "window", "columns", "unweighted", "drop-loops"}) {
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

}  // namespace vespid::detail
