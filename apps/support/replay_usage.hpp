// The options of `vespid replay` that contradict each other, or will not do what was meant.
#pragma once

#include <vespid/datasets/update_reader.hpp>

#include "command.hpp"

namespace vespid::app {

/// Throws usage_error for a contradiction, and gives a notice of each option that nothing uses.
void check_replay_usage(const arguments& given);
/// Gives a notice if a length such as 7d meets times that can hardly be seconds.
void notice_odd_unit(const arguments& given, const update_batch& first);

}  // namespace vespid::app
