// Puts all the records of a stream in order of time. Those of one time keep their order.
#pragma once

#include <deque>

#include <vespid/streams/detail/record_block.hpp>

namespace vespid::detail {

/// The blocks are numbered, after `known` vertices that keep their positions. The others are
/// numbered again, in their new order of first mention.
void sort_by_time(std::deque<record_block>& blocks, record_order order, vertex_id known,
                  device where);

}  // namespace vespid::detail
