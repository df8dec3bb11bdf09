// Which runs a pass of the mergesort merges, and where a merge may be cut so that its parts can
// be done apart: the merge path of Green, McColl and Bader (ICS 2012). Both back ends use it.
#pragma once

#include <algorithm>
#include <cstddef>

#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

/// Two sorted stretches of one buffer that are to be merged. Ties go to A.
struct run_pair {
  std::size_t a_begin;
  std::size_t a_size;
  std::size_t b_begin;
  std::size_t b_size;

  [[nodiscard]] VESPID_HOST_DEVICE constexpr std::size_t size() const { return a_size + b_size; }

  /// The inputs that make outputs [first, last), if A supplied `a_first` keys before `first` and
  /// `a_last` before `last`.
  [[nodiscard]] VESPID_HOST_DEVICE constexpr run_pair part(std::size_t first, std::size_t a_first,
                                                           std::size_t last,
                                                           std::size_t a_last) const {
    return {a_begin + a_first, a_last - a_first, b_begin + first - a_first,
            (last - a_last) - (first - a_first)};
  }
};

/// The neighbouring runs of `width` keys that start at `begin`, in an array of `count`.
VESPID_HOST_DEVICE constexpr run_pair runs_from(std::size_t begin, std::size_t width,
                                                std::size_t count) {
  const std::size_t middle = std::min(begin + width, count);
  return {begin, middle - begin, middle, std::min(width, count - middle)};
}

/// The runs that tile number `tile` belongs to, in the pass that merges runs of 2^pass tiles.
VESPID_HOST_DEVICE constexpr run_pair runs_around(std::size_t tile, std::size_t tile_size,
                                                  unsigned pass, std::size_t count) {
  return runs_from((tile >> (pass + 1) << (pass + 1)) * tile_size, tile_size << pass, count);
}

/// How many passes make one run of `tiles` sorted tiles.
VESPID_HOST_DEVICE constexpr unsigned merge_passes(std::size_t tiles) {
  unsigned passes = 0;
  while ((std::size_t{1} << passes) < tiles) ++passes;
  return passes;
}

/// A search by one thread. The GPU also has searches that several lanes share.
struct binary_search {
  template <class Index, class Predicate>
  VESPID_HOST_DEVICE constexpr Index operator()(Index begin, Index end, Predicate holds) const {
    return partition_point(begin, end, holds);
  }
};

/// How many of the first `outputs` keys of a merge come from A. b_first(i, j) tells whether B[j]
/// is less than A[i].
template <class Index, class BFirst, class Search = binary_search>
VESPID_HOST_DEVICE constexpr Index merge_path(Index outputs, Index a_size, Index b_size,
                                              BFirst b_first, Search search = {}) {
  return search(outputs - std::min(outputs, b_size), std::min(outputs, a_size),
                [&](Index i) { return !b_first(i, outputs - 1 - i); });
}

template <class Key, class Less, class Search = binary_search>
VESPID_HOST_DEVICE constexpr std::size_t merge_path(std::size_t outputs, const Key* keys,
                                                    const run_pair& runs, const Less& less,
                                                    Search search = {}) {
  const auto b_first = [&](std::size_t i, std::size_t j) {
    return less(keys[runs.b_begin + j], keys[runs.a_begin + i]);
  };
  return merge_path(outputs, runs.a_size, runs.b_size, b_first, search);
}

}  // namespace vespid::detail
