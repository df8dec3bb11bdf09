// Copies of a directed graph's lists that algorithms have sorted. They stay until the graph next
// changes, so that a second call need not sort again.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include <vespid/graph/detail/rows.hpp>
#include <vespid/parallel/detail/forks.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// Weights are kept apart from their lists, since many algorithms need none.
enum class copy_kind : std::uint8_t {
  transposed,
  transposed_weights,
  undirected,
  undirected_weights,
  in_and_out,  ///< As `undirected`, but without loops, and two opposite arcs stay two.
};

/// Either lists, or weights by the slots of such lists.
struct copied_arrays {
  device_array<row_record> records;
  device_array<vertex_id> targets;
  device_array<std::byte> weights;
  std::uint64_t arcs = 0;

  [[nodiscard]] std::size_t bytes() const noexcept {
    return records.size() * sizeof(row_record) + targets.size() * sizeof(vertex_id) +
           weights.size();
  }
};

/// All of a graph's readers may use it at once.
class kept_copies {
 public:
  using pointer = std::shared_ptr<const copied_arrays>;

  /// The copy, or null if none is kept.
  pointer find(copy_kind kind) {
    const std::scoped_lock lock(mutex_);
    return copies_.at(static_cast<std::size_t>(kind));
  }

  /// `make` must wait for the device, since another thread's stream may read the copy next.
  pointer find_or_make(copy_kind kind, const std::function<copied_arrays()>& make) {
    const std::scoped_lock lock(mutex_);
    pointer& copy = copies_.at(static_cast<std::size_t>(kind));
    if (!copy) {
      copy = std::make_shared<const copied_arrays>(make());
      bytes_ += copy->bytes();
    }
    return copy;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    copies_ = {};
    bytes_ = 0;
  }

  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

 private:
  fork_aware_mutex mutex_;
  std::array<pointer, static_cast<std::size_t>(copy_kind::in_and_out) + 1> copies_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace vespid::detail
