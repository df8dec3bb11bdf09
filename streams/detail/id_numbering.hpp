// Gives a stream's ids their positions, a block at a time, through an id map on the device.
#pragma once

#include <atomic>

#include <vespid/datasets/labels.hpp>
#include <vespid/graph/ids/id_map.hpp>
#include <vespid/streams/detail/record_block.hpp>

namespace vespid::detail {

/// A numbering that forgets holds about this many ids. Tests lower it.
inline std::atomic<vertex_id> most_remembered_ids = vertex_id{1} << 20;

/// Positions follow the order of first mention, so they do not depend on where the blocks end.
class id_numbering {
 public:
  /// The labels that are `known` keep their positions.
  /// If it `forgets`, it starts afresh now and then, and an id that comes again gets a new number.
  id_numbering(const vertex_labels& known, device where, bool forgets);

  /// Sets the block's `ends` and `new_labels`.
  void number(record_block& block);

 private:
  /// The positions of `ids`, of which the new ones join the map.
  id_proposal add(id_list& ids);

  id_map map_;  // Of numbers, until the first text.
  bool forgets_;
  vertex_id first_number_ = 0;
};

}  // namespace vespid::detail
