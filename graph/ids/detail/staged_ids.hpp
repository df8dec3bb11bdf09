// Checks the shape of a caller's columns of ids, and brings them to the map's device.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <vespid/graph/ids/detail/rows.hpp>
#include <vespid/parallel/device_array.hpp>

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
  const void* bring(std::span<const std::byte> bytes);
  column_ref bring(const id_column& ids);

  device where_;
  id_column sources_;
  id_column targets_;
  std::vector<device_array<std::byte>> copies_;
  rows_ref rows_;
};

}  // namespace vespid::detail::id_mapping
