// A caller's ids, as the library reads them.
#pragma once

#include <vespid/graph/ids/id_column.hpp>

#include "array.hpp"

namespace vespid::python {

/// Keeps alive what an id_column points at.
struct held_ids {
  array values;  ///< The numbers, or the offsets of texts.
  std::optional<array> bytes;

  [[nodiscard]] id_column column() const {
    if (!bytes) return id_column::numbers(values.as<std::int64_t>());
    return values.type() == element::int32
               ? id_column::texts(values.as<std::int32_t>(), bytes->as<char>())
               : id_column::texts(values.as<std::int64_t>(), bytes->as<char>());
  }
};

}  // namespace vespid::python
