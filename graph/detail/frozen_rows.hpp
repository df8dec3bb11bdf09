// The records of one store as a snapshot saw them.
#pragma once

#include <vespid/graph/detail/rows.hpp>
#include <vespid/memory/detail/size_class.hpp>

namespace vespid::detail {

/// A default frozen_rows has no rows, and so holds no block.
struct frozen_rows {
  const row_record* records = nullptr;
  vertex_id bound = 0;

  /// The row's block, or no_block if it has none.
  [[nodiscard]] VESPID_HOST_DEVICE block_id block_of(vertex_id row) const {
    return row < bound && records[row].degree > 0 ? records[row].block : no_block;
  }
};

}  // namespace vespid::detail
