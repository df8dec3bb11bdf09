// How kernels read columns of ids: a caller's, or those that a map holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vespid/graph/ids/id_column.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/parallel/detail/portability.hpp>

namespace vespid::detail::id_mapping {

// Kernels are templates on the type of one id, which is either of these two.
using number = std::int64_t;
struct text {
  const char* data;
  std::uint32_t size;
};

template <class Id>
inline constexpr bool is_text = std::is_same_v<Id, text>;

struct column_ref {
  const void* values = nullptr;  ///< The numbers or the offsets.
  bool is_wide = true;           ///< Whether they have 64 bits rather than 32.
  const char* bytes = nullptr;   ///< The bytes from offset `first_byte` up to `end_byte`.
  std::int64_t first_byte = 0;
  std::int64_t end_byte = 0;

  [[nodiscard]] VESPID_HOST_DEVICE std::int64_t value(std::size_t i) const {
    return is_wide ? static_cast<const std::int64_t*>(values)[i]
                   : static_cast<const std::int32_t*>(values)[i];
  }

  [[nodiscard]] VESPID_HOST_DEVICE const void* address_of_value(std::size_t i) const {
    return static_cast<const char*>(values) + i * (is_wide ? 8 : 4);
  }

  /// Whether text i lies within the bytes, and is short enough.
  [[nodiscard]] VESPID_HOST_DEVICE bool has_valid_text(std::size_t i) const {
    const std::int64_t begin = value(i);
    const std::int64_t end = value(i + 1);
    return first_byte <= begin && begin <= end && end <= end_byte &&
           static_cast<std::size_t>(end - begin) <= max_id_length;
  }

  template <class Id>
  [[nodiscard]] VESPID_HOST_DEVICE Id at(std::size_t i) const {
    if constexpr (is_text<Id>) {
      return {bytes + (value(i) - first_byte), static_cast<std::uint32_t>(value(i + 1) - value(i))};
    } else {
      return value(i);
    }
  }
};

/// A batch's ids as one list of rows: the sources, and then the targets.
struct rows_ref {
  column_ref sources;
  column_ref targets;
  const update_kind* kinds = nullptr;  ///< One for each edge. Null: all insert.
  std::uint32_t first_target = 0;
  std::uint32_t count = 0;

  [[nodiscard]] VESPID_HOST_DEVICE const column_ref& column_of(std::size_t row) const {
    return row < first_target ? sources : targets;
  }
  [[nodiscard]] VESPID_HOST_DEVICE std::size_t index_of(std::size_t row) const {
    return row < first_target ? row : row - first_target;
  }

  [[nodiscard]] VESPID_HOST_DEVICE const void* address_of_value(std::size_t row) const {
    return column_of(row).address_of_value(index_of(row));
  }

  [[nodiscard]] VESPID_HOST_DEVICE bool inserts(std::size_t row) const {
    return kinds == nullptr || kinds[index_of(row)] != update_kind::erase;
  }

  template <class Id>
  [[nodiscard]] VESPID_HOST_DEVICE bool is_valid(std::size_t row) const {
    return !is_text<Id> || column_of(row).has_valid_text(index_of(row));
  }

  template <class Id>
  [[nodiscard]] VESPID_HOST_DEVICE Id at(std::size_t row) const {
    return column_of(row).at<Id>(index_of(row));
  }
};

}  // namespace vespid::detail::id_mapping
