// The options of `vespid replay` that contradict each other, or will not do what was meant.
#pragma once

#include "command.hpp"

namespace vespid::app {

/// Throws bad_option for a contradiction.
void check_replay_usage(const arguments& given);
/// Gives a notice of each option that no tracker uses.
void notice_untracked_options(const arguments& given);

}  // namespace vespid::app
