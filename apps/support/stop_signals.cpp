#include "stop_signals.hpp"

#include <atomic>
#include <csignal>
#include <ctime>
#include <tuple>

#include <vespid/datasets/output_file.hpp>

namespace vespid::app {
namespace {

std::atomic<int> caught = 0;
std::atomic<std::time_t> first_caught_at = 0;

void die_of(int signal) {
  output_file::remove_drafts();
  std::ignore = std::signal(signal, SIG_DFL);
  std::ignore = std::raise(signal);
}

// Tools such as timeout send each signal twice, which must not count as insisting.
void on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_caught_at.compare_exchange_strong(first, now) && now - first >= 2) die_of(signal);
  caught = signal;
}

}  // namespace

void tidy_up_on_stop_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    // nohup and background jobs start with some of them ignored.
    if (std::signal(signal, die_of) == SIG_IGN) std::ignore = std::signal(signal, SIG_IGN);
  }
}

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

bool stop_was_signalled() { return caught != 0; }

void die_of_stop_signal() { die_of(caught); }

}  // namespace vespid::app
