// Puts all the records of a stream in order of time. Those of one time keep their order.
#pragma once

#include <deque>
#include <limits>

#include <vespid/streams/detail/record_block.hpp>

namespace vespid::detail {

/// Sees whether the blocks that it is shown, one after another, need no sorting.
class order_check {
 public:
  explicit order_check(record_order order) : order_(order) {}

  [[nodiscard]] bool goes_on_with(const record_block& block);

 private:
  record_order order_;
  exact_time last_ = std::numeric_limits<exact_time>::lowest();
};

/// The blocks are numbered, after `known` vertices that keep their positions. The others are
/// numbered again, in their new order of first mention.
void sort_by_time(std::deque<record_block>& blocks, record_order order, vertex_id known,
                  device where);

}  // namespace vespid::detail
