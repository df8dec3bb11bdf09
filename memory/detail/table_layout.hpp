// Lays all of a heap's tables out in one array of zeros.
#pragma once

#include <cstddef>

#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail {

class table_layout {
 public:
  /// Without an array, a layout only measures the bytes that the tables need.
  explicit table_layout(std::byte* array = nullptr) : array_(array) {}

  template <class T>
  T* take(std::size_t count = 1) {
    const std::size_t start = bytes_;
    bytes_ += round_up(count * sizeof(T), cache_line);
    return array_ == nullptr ? nullptr : reinterpret_cast<T*>(array_ + start);
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::byte* array_;
  std::size_t bytes_ = 0;
};

}  // namespace vespid::detail
