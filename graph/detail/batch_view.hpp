// A batch whose shape has been checked, with all its arrays on the graph's device.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/graph/column.hpp>
#include <vespid/graph/detail/rows.hpp>
#include <vespid/graph/types.hpp>

namespace vespid::detail {

/// The type of weights that a batch gives a graph whose options chose no type.
inline weight_type first_weights(weight_type given, on_duplicate duplicates) {
  return duplicates == on_duplicate::sum ? weight_type::float64 : given;
}

/// A column in which an edge keeps the latest of its values, whatever the rule for the others.
struct latest_column {
  std::uint8_t column = 0;
  column_type type = column_type::untyped;

  [[nodiscard]] VESPID_HOST_DEVICE bool exists() const { return type != column_type::untyped; }
};

/// Weights and columns are read only for insertions.
struct batch_view {
  std::size_t count = 0;
  std::size_t first_number = 0;  ///< The number that error messages give the view's first update.
  const vertex_id* sources = nullptr;
  const vertex_id* targets = nullptr;
  const update_kind* kinds = nullptr;  ///< If null, every update is of `only_kind`.
  update_kind only_kind = update_kind::insert;
  vertex_id id_limit = no_vertex;  ///< An id from here on is a fault.
  on_duplicate duplicates = on_duplicate::replace;
  bool drop_loops = false;
  weight_type given_weights = weight_type::none;
  const void* weights = nullptr;
  /// The columns in the graph's order; null if left out.
  const void* columns[max_value_columns] = {};
  /// The types of the values as they were given.
  column_type column_types[max_value_columns] = {};
  latest_column latest;
  vertex_id least_id_bound = 0;  ///< The batch raises the graph's id bound to at least this.
  bool revives_vertices = true;  ///< Whether inserting an edge brings its erased ends back.
  bool logs_values = false;      ///< Whether the change log gets the old and the new values.
  /// A promise that lists grow and shrink only at their ends, so that no arc moves within its list.
  bool shifts_no_arc = false;

  [[nodiscard]] VESPID_HOST_DEVICE bool inserts(std::size_t update) const {
    return (kinds == nullptr ? only_kind : kinds[update]) != update_kind::erase;
  }

  [[nodiscard]] VESPID_HOST_DEVICE double weight(std::size_t update) const {
    if (given_weights == weight_type::none) return 1;
    return given_weights == weight_type::float32 ? static_cast<const float*>(weights)[update]
                                                 : static_cast<const double*>(weights)[update];
  }
};

}  // namespace vespid::detail
