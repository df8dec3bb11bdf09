// A typed column in host memory, with a value for each edge.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/graph/column.hpp>
#include <vespid/graph/edge_batch.hpp>

namespace vespid {

/// Dates are int64 and the codes of categories uint32. Untyped values are uint32 or uint64.
using column_values =
    std::variant<std::vector<std::uint32_t>, std::vector<std::uint64_t>, std::vector<std::int32_t>,
                 std::vector<std::int64_t>, std::vector<float>, std::vector<double>>;

struct edge_column {
  /// Without values, and with the array that the type calls for.
  static edge_column empty_of(column_spec spec);
  /// A column of numbers.
  template <class T>
  static edge_column of(const std::string& name, std::vector<T> numbers) {
    return {.spec = {.name = name, .width = sizeof(T), .type = column_type_of<T>},
            .values = std::move(numbers)};
  }

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// A value as a number: a date as seconds since 1970, and one that is missing as NaN.
  [[nodiscard]] exact_time operator[](std::size_t row) const;
  /// The least and the greatest of those numbers, if there are any.
  [[nodiscard]] std::optional<std::pair<exact_time, exact_time>> range() const;

  /// The values as a batch takes them, under the column's name or another.
  [[nodiscard]] column_span span(std::string name = {}) const;

  friend bool operator==(const edge_column&, const edge_column&) = default;

  column_spec spec;
  column_values values;
};

}  // namespace vespid
