// Checks the shape of a caller's batch, and brings its arrays to the graph's device.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <vespid/graph/detail/graph_engine.hpp>

namespace vespid::detail {

/// Holds copies of the arrays that were not on a device already.
class staging {
 public:
  explicit staging(device where) : where_(where) {}

  /// Elements `first` to `first + count` of an array, on the device. Null stays null.
  const void* bring(const void* array, std::size_t width, std::size_t first, std::size_t count);

  template <class T>
  std::span<const T> bring(std::span<const T> array) {
    return {static_cast<const T*>(bring(array.data(), sizeof(T), 0, array.size())), array.size()};
  }

 private:
  device where_;
  std::vector<device_array<std::byte>> copies_;
};

/// Throws invalid_input unless there are as many of `what` as there are sources.
void require_length(std::string_view what, std::size_t length, std::size_t sources);

/// Updates `first` to `first + count` of `batch`. Throws invalid_input if the batch does not fit a
/// graph of that shape.
batch_view stage_batch(staging& copies, const graph_shape& shape, const edge_batch& batch,
                       std::size_t first, std::size_t count);

}  // namespace vespid::detail
