// The first step of a trade in bulk (bulk_trade.hpp): threads say which pages they will take and
// give back, and get a rank for each. Nothing in the heap changes yet.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/memory/detail/size_class.hpp>
#include <vespid/parallel/detail/group.hpp>
#include <vespid/queue/detail/broker.hpp>

namespace vespid::detail {

/// One page to take and one to give back. A class of page_classes or more means that there is none.
struct page_trade {
  static constexpr std::uint8_t none = 0xFF;

  std::uint32_t take_rank = 0;
  std::uint32_t give_rank = 0;
  std::uint8_t take_class = none;
  std::uint8_t give_class = none;

  [[nodiscard]] VESPID_HOST_DEVICE bool takes() const { return take_class < page_classes; }
  [[nodiscard]] VESPID_HOST_DEVICE bool gives() const { return give_class < page_classes; }
};

/// All zeros is empty.
struct trade_ledger {
  struct line {
    /// The pages given above those taken, so that one addition books both.
    alignas(cache_line) std::uint64_t counts;

    [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t taken() const {
      return static_cast<std::uint32_t>(counts);
    }
    [[nodiscard]] VESPID_HOST_DEVICE std::uint32_t given() const {
      return static_cast<std::uint32_t>(counts >> 32);
    }
  } classes[page_classes];
};

inline namespace VESPID_BACKEND {

/// Adds up a group's trades in its fast memory, so that it writes each line of the ledger once.
class trade_tally {
 public:
  /// Fills in the ranks. By a whole group.
  template <std::size_t PerLane>
  VESPID_DEVICE void book(group lanes, trade_ledger& ledger, page_trade (&trades)[PerLane]) {
    lanes.sync();
    for (std::uint32_t c = lanes.rank(); c < page_classes; c += group::size) {
      taken_[c] = given_[c] = 0;
    }
    lanes.sync();
    VESPID_UNROLL
    for (page_trade& trade : trades) {
      if (trade.takes()) trade.take_rank = atomic_add(taken_[trade.take_class], 1);
      if (trade.gives()) trade.give_rank = atomic_add(given_[trade.give_class], 1);
    }
    lanes.sync();
    for (std::uint32_t c = lanes.rank(); c < page_classes; c += group::size) {
      const std::uint64_t counts = std::uint64_t{given_[c]} << 32 | taken_[c];
      if (counts == 0) continue;
      const std::uint64_t before = atomic_add(ledger.classes[c].counts, counts);
      taken_[c] = static_cast<std::uint32_t>(before);
      given_[c] = static_cast<std::uint32_t>(before >> 32);
    }
    lanes.sync();
    VESPID_UNROLL
    for (page_trade& trade : trades) {
      if (trade.takes()) trade.take_rank += taken_[trade.take_class];
      if (trade.gives()) trade.give_rank += given_[trade.give_class];
    }
  }

 private:
  std::uint32_t taken_[page_classes];
  std::uint32_t given_[page_classes];
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
