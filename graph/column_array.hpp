// Values of a column, on a device, whose type is known only at run time.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <vespid/parallel/device_array.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

struct column_array {
  column_array() = default;
  column_array(device where, std::size_t size, std::size_t bytes_each)
      : bytes(where, size * bytes_each), width(bytes_each) {}

  [[nodiscard]] std::size_t size() const noexcept { return bytes.size() / width; }

  /// Points into the device's memory. Throws invalid_input unless T has the column's width.
  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    if (sizeof(T) != width) {
      throw invalid_input("the column holds values of " + std::to_string(width) + " bytes, not " +
                          std::to_string(sizeof(T)));
    }
    return {reinterpret_cast<const T*>(bytes.data()), size()};
  }

  template <class T>
  [[nodiscard]] std::vector<T> to_host() const {
    return detail::copy_to_host(as<T>(), bytes.device());
  }

  device_array<std::byte> bytes;
  std::size_t width = 8;
};

}  // namespace vespid
