// Checks the shape of a caller's columns of ids, and brings them to the map's device.
#pragma once

#include <cstddef>
#include <span>

#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/ids/detail/rows.hpp>

namespace vespid::detail::id_mapping {

/// The device must be current, and must have finished before the caller's arrays go.
class staged_ids {
 public:
  staged_ids(id_kind kind, device where, const id_column& sources, const id_column& targets,
             std::span<const update_kind> kinds);

  [[nodiscard]] const rows_ref& rows() const { return rows_; }

  /// Throws invalid_input, saying what is wrong with a row that is not valid.
  [[noreturn]] void refuse(std::size_t row) const;

 private:
  column_ref bring(const id_column& ids);

  id_column sources_;
  id_column targets_;
  staging copies_;
  rows_ref rows_;
};

}  // namespace vespid::detail::id_mapping
