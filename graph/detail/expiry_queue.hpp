// A window's edges in order of time, on the device, so that finding the expired edges reads no
// others.
//
// Every edge of the graph has an entry under its latest time. Other entries are stale, and are
// passed over when they fall due. The entries lie in a few sorted runs: a batch adds one, and short
// runs are joined.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <vespid/graph/detail/batch_view.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/moment.hpp>
#include <vespid/graph/detail/window_clock.hpp>
#include <vespid/graph/graph.hpp>
#include <vespid/parallel/detail/dispatch.hpp>

namespace vespid::detail {

struct alignas(16) timed_edge {
  moment when;
  arc_key edge;  ///< In an undirected graph, source <= target.
};

/// Entries in order of time. A run is never empty.
struct expiry_run {
  device_array<timed_edge> entries;
  std::size_t begin = 0;  ///< The entries before this index have fallen due.
  moment earliest = 0;
  moment latest = 0;

  [[nodiscard]] std::size_t size() const { return entries.size() - begin; }
};

class expiry_queue {
 public:
  /// The runs, oldest first. If there are none, the next batch makes them from the graph.
  std::vector<expiry_run> runs;

  /// The entries that take memory, whether stale, due or neither.
  [[nodiscard]] std::size_t capacity() const {
    std::size_t entries = 0;
    for (const expiry_run& run : runs) entries += run.entries.size();
    return entries;
  }
};

/// A staged batch of a window.
struct timed_batch {
  batch_view updates;
  const std::uint64_t* times;  ///< The bits of values of the clock's type.
  window_clock clock;
  std::optional<exact_time> now;  ///< The window's time before `times` are counted.
};

/// One entry for each edge of `g`. Throws invalid_input for a time that the clock refuses.
template <device_kind Kind>
expiry_queue run_queue_edges(backend<Kind>, const graph& g, const window_clock& clock);

/// Applies the batch and the erasures that fall due, and moves `batch.now` on. If it throws, the
/// queue may have gained stale entries.
template <device_kind Kind>
changes run_slide(backend<Kind>, graph& g, expiry_queue& queue, timed_batch& batch);

}  // namespace vespid::detail
