// Shows on a terminal how far a long algorithm has got.
#pragma once

#include <string>
#include <string_view>

#include <vespid/parallel/detail/status_line.hpp>
#include <vespid/parallel/progress.hpp>

namespace vespid::app {

/// Returns work(). Meanwhile the status line has `name` and the progress.
template <class Work>
auto with_progress(std::string_view name, Work work) {
  detail::status_line line;
  const progress_watch watch([&](const algorithm_progress& progress) {
    if (line.is_due()) line.show(std::string(name) + ": " + progress.text());
  });
  return work();
}

}  // namespace vespid::app
