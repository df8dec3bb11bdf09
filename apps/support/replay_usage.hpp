// The options of `vespid replay` that contradict each other, or will not do what was meant.
#pragma once

#include <optional>

#include "command.hpp"

namespace vespid::app {

/// Throws usage_error for a contradiction.
void check_replay_usage(const arguments& given);
/// Gives a notice of each option that no tracked analysis uses.
void notice_untracked_options(const arguments& given);
/// Gives a notice if a length such as 7d meets a time that can hardly be seconds.
void notice_odd_unit(const arguments& given, std::optional<double> time);

}  // namespace vespid::app
