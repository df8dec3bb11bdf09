// The kernels of the Python package: they bring a caller's arrays into the library's types on the
// device that holds them, so that a tensor on a GPU never passes through the host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <vespid/graph/graph_ref.hpp>
#include <vespid/parallel/detail/dispatch.hpp>
#include <vespid/parallel/device_array.hpp>

namespace vespid::python {

/// Named as NumPy names them.
enum class element : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  boolean,
};

/// Python's ids are signed, so that -1 can stand for no_vertex. This one is never a vertex.
inline constexpr vertex_id absent_vertex = 0x7FFF'FFFF;

/// A vector or a matrix, laid out in any way. Strides count elements.
struct strided_view {
  const void* data = nullptr;
  element type = element::int32;
  std::size_t rows = 0;
  std::size_t columns = 1;
  std::int64_t row_stride = 1;
  std::int64_t column_stride = 1;
};

struct conversion {
  strided_view from;
  void* to = nullptr;  ///< Room for the values, row by row. Null: they are only checked.
};

/// Two at once, since a batch's sources and targets should not cost two waits for the device.
struct conversion_job {
  std::array<conversion, 2> parts;
  element type = element::int32;  ///< Of 4 or 8 bytes, or boolean.
  bool ids = false;               ///< If so, values must be from 0 up to absent_vertex.
};

inline constexpr std::size_t nothing_lost = ~std::size_t{0};

/// The place, counting through both parts, of the first value that `type` cannot hold exactly.
template <device_kind Kind>
std::size_t run_convert(detail::backend<Kind>, const conversion_job& job);

/// Narrows ids without making the host wait. One that does not fit becomes no_vertex.
template <device_kind Kind>
void start_narrowing(detail::backend<Kind>, const std::array<conversion, 2>& parts);

/// For each id, whether it is still a vertex.
template <device_kind Kind>
device_array<std::uint8_t> run_presence(detail::backend<Kind>, const graph_ref& graph);

/// Waits for the work of every stream, whichever library it belongs to.
template <device_kind Kind>
void run_wait_for_all(detail::backend<Kind>) noexcept;

}  // namespace vespid::python
