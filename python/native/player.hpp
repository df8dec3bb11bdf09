// A replay as Python needs it.
#pragma once

#include <exception>
#include <filesystem>

#include <vespid/datasets/replay.hpp>

#include "bindings.hpp"

namespace vespid::python {

using std::filesystem::path;

/// A replay that stops for Python's signal handlers, and keeps one note for its caller.
class player {
 public:
  player(const path& stream, const read_options& reading, std::size_t size,
         std::optional<time_length> step, std::optional<time_length> window,
         const graph_options& building, const std::optional<path>& checkpoint,
         std::optional<double> interval, bool resume, const graph_data* start,
         weight_meaning weights)
      : run(stream,
            {.reading = reading,
             .batches = {.size = size, .step = step, .window = window},
             .building = building,
             .checkpoint = checkpoint.value_or(path()),
             .checkpoint_interval =
                 interval ? std::optional(std::chrono::duration<double>(*interval)) : std::nullopt,
             .resume = resume,
             .notes = [this] { return replay_notes{{note_name, note}}; },
             .should_stop = [this] { return interrupted(); },
             .weights = weights},
            start != nullptr ? std::optional(*start) : std::nullopt) {
    const replay_notes& saved = run.saved_notes();
    if (const auto found = saved.find(note_name); found != saved.end()) note = found->second;
  }

  std::optional<replay_step> next() {
    std::optional<replay_step> step = run.next();
    if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
    return step;
  }

 private:
  static constexpr const char* note_name = "python";

  // The exception waits until the replay has saved its checkpoint.
  bool interrupted() {
    try {
      check_signals(0, {});
    } catch (const nb::python_error&) {
      interruption_ = std::current_exception();
    }
    return interruption_ != nullptr;
  }

  std::exception_ptr interruption_;

 public:
  std::string note;
  replay run;
};

}  // namespace vespid::python
