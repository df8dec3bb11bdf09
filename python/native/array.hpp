// The one array type that crosses between Python and the library: a result that it owns, or a
// caller's array that it borrows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/graph/column_array.hpp>
#include <vespid/parallel/device_array.hpp>

#include "convert.hpp"

namespace vespid::python {

std::size_t width_of(element type);

/// How Python sees the library's types. Counts and ids are signed, which PyTorch can index with,
/// and which turns no_vertex and unreached into -1.
template <class T>
constexpr element element_for() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? element::float32 : element::float64;
  if (sizeof(T) == 1) return element::boolean;
  return sizeof(T) == 4 ? element::int32 : element::int64;
}

class array {
 public:
  array(std::shared_ptr<const void> owner, device where, const strided_view& view, bool is_matrix)
      : owner_(std::move(owner)), where_(where), view_(view), is_matrix_(is_matrix) {}

  template <class T>
  array(device_array<T>&& values) : where_(values.device()) {
    adopt(std::move(values));
  }
  /// Copies, for a result that its owner goes on changing.
  template <class T>
  array(const device_array<T>& values) : array(device_array<T>(values.device(), values)) {}
  template <class T>
  array(std::vector<T> values) {
    adopt(std::move(values));
  }

  /// Nothing, or the array, from a variant of weights.
  template <class... Arrays>
  static std::optional<array> if_any(std::variant<std::monostate, Arrays...> weights) {
    if (weights.index() == 0) return std::nullopt;
    if (weights.index() == 1) return std::get<1>(std::move(weights));
    return std::get<2>(std::move(weights));
  }

  [[nodiscard]] device where() const { return where_; }
  [[nodiscard]] const strided_view& view() const { return view_; }
  [[nodiscard]] element type() const { return view_.type; }
  [[nodiscard]] bool is_matrix() const { return is_matrix_; }
  [[nodiscard]] std::size_t size() const { return view_.rows * view_.columns; }
  [[nodiscard]] bool contiguous() const;

  /// The same bytes as another type, in rows of `columns` if that is given.
  [[nodiscard]] array seen_as(element type, std::optional<std::size_t> columns = {}) const;
  /// A contiguous copy.
  [[nodiscard]] array copied_to(device where) const;

  /// The values, which must be contiguous and as wide as T.
  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    require_layout(sizeof(T));
    return {static_cast<const T*>(view_.data), size()};
  }
  [[nodiscard]] std::span<const vertex_id> ids() const { return as<vertex_id>(); }

  template <class T>
  [[nodiscard]] std::vector<T> to_vector() const {
    const array on_host = copied_to(device::cpu());
    return {on_host.as<T>().begin(), on_host.as<T>().end()};
  }

 private:
  template <class Values>
  void adopt(Values values) {
    auto owner = std::make_shared<Values>(std::move(values));
    view_ = {.data = owner->data(),
             .type = element_for<std::remove_cvref_t<decltype(*owner->data())>>(),
             .rows = owner->size()};
    owner_ = std::move(owner);
  }

  void require_layout(std::size_t width) const;

  std::shared_ptr<const void> owner_;
  device where_ = device::cpu();
  strided_view view_;
  bool is_matrix_ = false;
};

/// Python gives the values their type, from their column's spec.
inline array bits_of(column_array values) {
  return array(std::move(values.bytes))
      .seen_as(values.width == 4 ? element::int32 : element::int64);
}

template <class T>
std::span<const T> span_or_none(const std::optional<array>& values) {
  return values ? values->as<T>() : std::span<const T>();
}

/// Contiguous values of `type`: the very same memory, if they are that already. Throws
/// invalid_input, naming `name` and the place, rather than change a value.
array convert(const array& values, element type, const char* name);

/// The same for vertex ids. The second array is optional.
std::pair<array, std::optional<array>> convert_ids(const array& first, const char* first_name,
                                                   const std::optional<array>& second,
                                                   const char* second_name);

/// The same for two vectors on one device, with no wait for it and no check: a bad id comes out
/// as absent_vertex or more. Only what this thread starts next on that device is sure to see the
/// result.
std::pair<array, array> narrow_ids(const array& first, const array& second);

}  // namespace vespid::python
