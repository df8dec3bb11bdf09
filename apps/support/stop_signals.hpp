// Turns SIGINT and SIGTERM into a request to stop at the next good place.
#pragma once

namespace vespid::app {

/// Another signal, two seconds or more after the first, ends the program at once.
void catch_stop_signals();
bool stop_was_signalled();
/// Dies of the signal that was caught, so that a shell or a supervisor sees why the program ended.
void die_of_stop_signal();

}  // namespace vespid::app
