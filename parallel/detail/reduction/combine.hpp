// Makes one result of a reduction's copies, in a tree whose shape depends only on their number.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// One level of the tree: each of its results stands for up to `fan_in` copies.
template <class Cell, class Combine>
class combining_level {
 public:
  /// `from` has `copies` copies of the cells, and is overwritten. `to` may be the same.
  combining_level(Cell* from, std::size_t copies, std::size_t cells, Cell* to, Combine combine)
      : from_(from),
        to_(to),
        cells_(cells),
        copies_left_(divide_up(copies, fan_in)),
        least_(static_cast<std::uint32_t>(copies / copies_left_)),
        longer_(copies % copies_left_ * cells),
        combine_(combine) {}

  [[nodiscard]] VESPID_HOST_DEVICE bool is_last() const { return copies_left_ == 1; }
  [[nodiscard]] VESPID_HOST_DEVICE std::size_t results() const { return copies_left_ * cells_; }
  [[nodiscard]] combining_level next() const {
    return {from_, copies_left_, cells_, to_, combine_};
  }

  /// Computes result `i` of this level. All its loads are issued before the first is used.
  VESPID_DEVICE void make_result(std::size_t i) const {
    const std::uint32_t count = least_ + (i < longer_ ? 1 : 0);
    Cell parts[fan_in];
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < fan_in; ++k)
      parts[k] = from_[i + minimum{}(k, count - 1) * results()];
    VESPID_UNROLL
    for (std::uint32_t k = 1; k < fan_in; ++k) {
      if (k < count) parts[0] = combine_(parts[0], parts[k]);
    }
    from_[i] = parts[0];
    if (is_last()) to_[i] = parts[0];
  }

 private:
  /// A GPU has some 4,000 copies, and pays a launch for each level.
  static constexpr std::uint32_t fan_in = group::size > 1 && sizeof(Cell) <= 8 ? 64
                                          : sizeof(Cell) <= 16                 ? 16
                                                                               : 4;

  Cell* from_;
  Cell* to_;
  std::size_t cells_;
  std::size_t copies_left_;
  std::uint32_t least_;
  std::size_t longer_;  ///< The results below this index stand for one copy more.
  Combine combine_;
};

/// Combines two trees, level by level, with the same launches.
template <class First, class Second>
void combine_together(const First& first, const Second& second) {
  for_each(first.results() + second.results(), [=] VESPID_DEVICE(std::size_t i) {
    i < first.results() ? first.make_result(i) : second.make_result(i - first.results());
  });
  if (!first.is_last() || !second.is_last()) combine_together(first.next(), second.next());
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
