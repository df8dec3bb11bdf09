// Turns SIGINT and SIGTERM into a request to stop at the next good place.
#pragma once

namespace vespid::app {

/// Until catch_stop_signals, they end the program as ever, but leave no unfinished file behind.
void tidy_up_on_stop_signals();
/// Another signal, two seconds or more after the first, ends the program at once.
void catch_stop_signals();
bool stop_was_signalled();
/// Dies of the signal that was caught, so that a shell or a supervisor sees why the program ended.
void die_of_stop_signal();

}  // namespace vespid::app
