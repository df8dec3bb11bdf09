// A batch of updates. It only points at the caller's arrays, each in host or device memory.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/graph/column.hpp>
#include <vespid/graph/edge_list.hpp>
#include <vespid/graph/errors.hpp>
#include <vespid/graph/types.hpp>

namespace vespid {

/// No weights, or an array of float or of double.
class weight_span {
 public:
  weight_span() = default;

  /// From anything with data() and size(): a vector, a span, a device_array.
  template <class Array,
            class T = std::remove_cvref_t<decltype(*std::declval<const Array&>().data())>>
    requires std::is_same_v<T, float> || std::is_same_v<T, double>
  weight_span(const Array& weights)
      : data_(weights.data()),
        size_(weights.size()),
        type_(std::is_same_v<T, float> ? weight_type::float32 : weight_type::float64) {}

  weight_span(const weight_vector& weights) {
    if (const auto* floats = std::get_if<std::vector<float>>(&weights)) *this = *floats;
    if (const auto* doubles = std::get_if<std::vector<double>>(&weights)) *this = *doubles;
  }

  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] weight_type type() const noexcept { return type_; }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  weight_type type_ = weight_type::none;
};

/// Values for one of the graph's own columns, of its width: reals for reals, and whole numbers for
/// whole numbers, dates and categories. Any other trivially copyable type goes in as it is.
class column_span {
 public:
  template <class Array,
            class T = std::remove_cvref_t<decltype(*std::declval<const Array&>().data())>>
    requires std::is_trivially_copyable_v<T>
  column_span(std::string name, const Array& values)
      : name_(std::move(name)),
        data_(values.data()),
        size_(values.size()),
        width_(sizeof(T)),
        type_(column_type_of<T>) {}
  /// For values whose type is known only at run time.
  column_span(const column_spec& column, const void* values, std::size_t size)
      : name_(column.name), data_(values), size_(size), width_(column.width), type_(column.type) {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const void* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  [[nodiscard]] column_type type() const noexcept { return type_; }

 private:
  std::string name_;
  const void* data_;
  std::size_t size_;
  std::size_t width_;
  column_type type_;
};

/// Every array that is given has one entry for each update. Where weights or a column are left
/// out, a new edge gets weight 1, no_date or zero bytes, and a present edge keeps what it has.
struct edge_batch {
  std::span<const vertex_id> sources;
  std::span<const vertex_id> targets;
  weight_span weights;  ///< Rounded to the graph's type, whose range they must fit. Not NaN.
  std::vector<column_span> columns;
  std::span<const update_kind> kinds;  ///< Left out, every update is an insertion.
  /// Unset: replace, or when a graph is built, as its constructor says.
  std::optional<on_duplicate> duplicates;
  bool drop_loops = false;  ///< A loop then adds its vertex but no edge.
};

/// The most updates that one batch may hold. Building a graph has no such limit.
inline constexpr std::size_t max_batch_size = 500'000'000;

}  // namespace vespid
