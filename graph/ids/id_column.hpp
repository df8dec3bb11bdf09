// Users' own vertex ids, many at a time, in Arrow's layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <vespid/parallel/device_array.hpp>

namespace vespid {

enum class id_kind : std::uint8_t { number, text };

/// The most bytes that a text may have as an id.
inline constexpr std::size_t max_id_length = 65'536;

/// Points at the caller's arrays, each in host or device memory. A column without rows suits a map
/// of either kind.
class id_column {
 public:
  id_column() = default;

  static id_column numbers(std::span<const std::int64_t> values) noexcept {
    return {id_kind::number, std::as_bytes(values), sizeof(std::int64_t), {}};
  }

  /// Text i is the bytes from offsets[i] up to offsets[i + 1]. It may be empty, or hold zeros.
  static id_column texts(std::span<const std::int32_t> offsets,
                         std::span<const char> bytes) noexcept {
    return {id_kind::text, std::as_bytes(offsets), sizeof(std::int32_t), bytes};
  }
  static id_column texts(std::span<const std::int64_t> offsets,
                         std::span<const char> bytes) noexcept {
    return {id_kind::text, std::as_bytes(offsets), sizeof(std::int64_t), bytes};
  }

  [[nodiscard]] id_kind kind() const noexcept { return kind_; }
  [[nodiscard]] std::size_t size() const noexcept {
    return values_.size() / width_ - (kind_ == id_kind::text && !values_.empty() ? 1 : 0);
  }

  /// The numbers or the offsets, of width() bytes each.
  [[nodiscard]] std::span<const std::byte> values() const noexcept { return values_; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] std::span<const char> bytes() const noexcept { return bytes_; }

 private:
  id_column(id_kind kind, std::span<const std::byte> values, std::size_t width,
            std::span<const char> bytes) noexcept
      : kind_(kind), values_(values), width_(width), bytes_(bytes) {}

  id_kind kind_ = id_kind::number;
  std::span<const std::byte> values_;
  std::size_t width_ = sizeof(std::int64_t);
  std::span<const char> bytes_;
};

/// Ids that a map gives back, on its device.
struct id_array {
  id_kind kind = id_kind::number;
  device_array<std::int64_t> values;  ///< The numbers, or the texts' offsets and then their end.
  device_array<char> bytes;

  /// Lets the array be passed where a call takes a column.
  operator id_column() const noexcept {
    const std::span<const std::int64_t> all = values;
    return kind == id_kind::text ? id_column::texts(all, bytes) : id_column::numbers(all);
  }
};

}  // namespace vespid
