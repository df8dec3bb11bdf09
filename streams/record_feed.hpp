// A stream whose records come from the caller's own columns, and not from text.
//
//   replay run(record_feed{.next = [&]() -> std::optional<record_columns> {
//     if (!queue.fetch(payers, payees)) return std::nullopt;
//     return record_columns{id_column::numbers(payers), id_column::numbers(payees)};
//   }});
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <vespid/datasets/edge_column.hpp>
#include <vespid/graph/ids/id_column.hpp>
#include <vespid/graph/types.hpp>

namespace vespid {

/// Some records, in host memory. Every array that is given has an entry for each. The first
/// records decide the kind of the ids, which arrays are given, and the columns' types.
struct record_columns {
  id_column sources;
  id_column targets;
  std::span<const double> weights;
  std::span<const update_kind> kinds;  ///< Left out, every record is an insertion.
  edge_column times;                   ///< Numbers or dates.
  std::vector<edge_column> columns;    ///< Those to keep, and the one that holds positions.
};

struct record_feed {
  /// Gives the next records, which must last until the next call, or nothing at the end. It is
  /// called on the thread that calls the replay. A feed with nothing to give yet should soon give
  /// columns without rows, since only then can the replay stop, save, or close a batch.
  std::function<std::optional<record_columns>()> next;
  /// A live feed is taken as it comes, like a pipe. Any other may be sorted by time, like a file.
  bool is_live = true;
};

}  // namespace vespid
