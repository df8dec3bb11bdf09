// Consecutive records of a stream, as columns.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/columns/times.hpp>
#include <vespid/datasets/detail/formats/stream_place.hpp>
#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/graph/types.hpp>
#include <vespid/streams/detail/id_list.hpp>

namespace vespid::detail {

struct record_block {
  [[nodiscard]] std::size_t size() const { return kinds.size(); }
  [[nodiscard]] std::size_t cells_per_record() const {
    return kinds.empty() ? 0 : cells.size() / size();
  }
  [[nodiscard]] exact_time time(std::size_t row) const {
    return times.empty() ? 0 : times[row].ticks;
  }

  /// Adds the records of `other` from `first` up to `last`. Neither block is numbered yet.
  void append(const record_block& other, std::size_t first, std::size_t last);
  /// Keeps the memory.
  void clear();

  id_list ids;  ///< Each record's source, and then its target.
  std::vector<update_kind> kinds;
  std::vector<double> weights;  ///< 1 where a record has none.
  std::vector<row_time> times;  ///< Empty unless they are needed.
  std::vector<digest> digests;  ///< Empty unless they are needed.
  text_list cells;              ///< Record by record, those of the further columns.
  /// The record on a last line without an end, which its writer may not have finished.
  std::optional<std::size_t> cut_off_row;
  std::optional<double> share_read;  ///< Of the stream, up to the block's end.

  // id_numbering fills these in.
  std::vector<vertex_id> ends;  ///< The numbers of `ids`: their positions, unless those are reused.
  text_list new_labels;         ///< The ids of the numbers that no earlier block has, in order.
  vertex_id first_number = 0;   ///< Where the numbering last started afresh.
};

/// What a checkpoint remembers of one record. docs/storage.md defines it. Further cells do not
/// count, since a file and a frame may spell one value differently.
digest digest_of_record(update_kind kind, std::string_view source, std::string_view target,
                        double weight, row_time time);

}  // namespace vespid::detail
