// Ctrl-C and progress while an algorithm runs.

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

#include "bindings.hpp"

namespace vespid::python {
namespace {

std::atomic<bool> shows_progress = true;

}  // namespace

// A script's own output, such as a progress bar, should be disturbed only by a really long call.
algorithm_guard::algorithm_guard()
    : line_(std::chrono::seconds(2)), watch_([this](const algorithm_progress& progress) {
        // Only the main thread runs signal handlers, and the terminal has one line.
        if (syscall(SYS_gettid) != getpid()) return;
        check_signals(0, {});
        if (shows_progress && line_.is_due()) line_.show("vespid: " + progress.text());
      }) {}

void bind_interrupts(nb::module_& module) {
  module.def("show_progress", [](bool shown) { shows_progress = shown; });
}

}  // namespace vespid::python
