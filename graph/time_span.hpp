// An array of times. It only points at the caller's array, in host or device memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace vespid {

/// No times, or an array of integers or floating-point numbers of 4 or 8 bytes.
class time_span {
 public:
  enum class number_kind : std::uint8_t { signed_integer, unsigned_integer, floating_point };

  time_span() = default;

  /// From anything with data() and size(): a vector, a span, a device_array.
  template <class Array,
            class T = std::remove_cvref_t<decltype(*std::declval<const Array&>().data())>>
    requires std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)
  time_span(const Array& times)
      : data_(times.data()),
        size_(times.size()),
        width_(sizeof(T)),
        kind_(std::floating_point<T>    ? number_kind::floating_point
              : std::signed_integral<T> ? number_kind::signed_integer
                                        : number_kind::unsigned_integer) {}

  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// The bytes of one time; 0 if there are no times.
  [[nodiscard]] std::uint32_t width() const noexcept { return width_; }
  [[nodiscard]] number_kind kind() const noexcept { return kind_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  std::uint32_t width_ = 0;
  number_kind kind_ = number_kind::floating_point;
};

}  // namespace vespid
