// An array that lives on one device. Results come back in these.
#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid {
namespace detail {

template <class T>
std::vector<T> copy_to_host(std::span<const T> values, device holder) {
  std::vector<T> copy;
  resize_large(copy, values.size());
  device_scope(holder)->copy(copy.data(), values.data(), values.size_bytes());
  return copy;
}

/// `values` may be in host or device memory.
template <class T>
std::vector<T> copy_to_host(std::span<const T> values) {
  return copy_to_host(values, values.empty() ? device::cpu() : device_holding(values.data()));
}

}  // namespace detail

/// Owns uninitialised memory and is never copied implicitly. On a GPU the memory is allocated and
/// freed in the order of the default stream, so a kernel on another stream must follow the
/// allocation and end before the array is freed.
template <class T>
class device_array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  device_array() = default;

  device_array(vespid::device where, std::size_t size)
      : where_(where),
        block_(detail::allocate(where, size, sizeof(T))),
        size_(size),
        capacity_(size) {}

  /// A copy of `values`, which may be in host or device memory.
  device_array(vespid::device where, std::span<const T> values)
      : device_array(where, values.size()) {
    detail::copy_to(where, data(), values.data(), values.size_bytes());
  }

  device_array(device_array&& other) noexcept { swap(other); }
  device_array& operator=(device_array&& other) noexcept {
    device_array(std::move(other)).swap(*this);
    return *this;
  }
  ~device_array() {
    if (block_.memory != nullptr) detail::deallocate(where_, block_, capacity_ * sizeof(T));
  }

  [[nodiscard]] vespid::device device() const noexcept { return where_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  /// The size that the array was made with.
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  /// Changes the size, up to capacity(), without touching the values.
  void resize(std::size_t size) noexcept {
    assert(size <= capacity_);
    size_ = size;
  }

  /// Points into the device's memory.
  [[nodiscard]] T* data() noexcept { return static_cast<T*>(block_.memory); }
  [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(block_.memory); }

  /// Lets the array be passed where a call takes a span.
  operator std::span<const T>() const noexcept { return {data(), size_}; }

  [[nodiscard]] std::vector<T> to_host() const { return detail::copy_to_host<T>(*this, where_); }

  void swap(device_array& other) noexcept {
    std::swap(where_, other.where_);
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  vespid::device where_ = vespid::device::cpu();
  detail::allocation block_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace vespid
