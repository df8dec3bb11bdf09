// How the program offers the library's trackers: as commands, and to `replay --track`.
#pragma once

#include <string_view>
#include <vector>

#include <vespid/streams/tracker.hpp>

#include "command.hpp"

namespace vespid::app {

/// The tracker's options that a command line offers, but for those that every command has.
option_group tracker_options(std::string_view title, std::string_view tracker);
/// The names of the trackers that take this option from a command line.
std::vector<std::string_view> trackers_with(std::string_view option);
/// Those of `given` that are the tracker's.
named_options options_for(const tracker_kind& kind, const arguments& given);

/// All of a command that runs a tracker once, on a file's graph.
void run_tracker(std::string_view name, const arguments& given, graph_backend& backend);

}  // namespace vespid::app
