// The tile of each of the mergesort's kernels, as measured on an H100.
//
// `Ranked` tiles keep a 4-byte origin beside each key; job.hpp says when.
#pragma once

#include <cstddef>
#include <type_traits>

#include <vespid/parallel/detail/sort/layout.hpp>

namespace vespid::detail {

template <unsigned Threads, unsigned Items, unsigned BlocksWanted>
struct sort_tuning : tile_shape<Threads, Items> {
  static constexpr unsigned blocks_wanted = BlocksWanted;  ///< On each multiprocessor.
};

/// For a short input, where the time is the latency of one tile's work.
template <std::size_t KeyBytes, bool Ranked>
using small_sort_tuning = sort_tuning<256, 4, 1>;

/// For the longest inputs that one launch can sort: 1.2 million keys on an H100.
template <std::size_t KeyBytes, bool Ranked>
using resident_sort_tuning = sort_tuning<256, 9, 4>;

/// For inputs that take a launch for each pass, where the time is that of moving the keys: large
/// tiles save passes. Item counts with small factors have short merging networks.
template <std::size_t KeyBytes, bool Ranked>
using streaming_sort_tuning =
    std::conditional_t<Ranked, sort_tuning<256, 15, KeyBytes == 4 ? 4 : 3>,
                       sort_tuning<KeyBytes == 4 ? 512 : 256, 21, 3>>;

/// For the tiles of an input that a radix split has left nearly sorted.
template <std::size_t KeyBytes, bool Ranked>
using nearly_sorted_tuning =
    std::conditional_t<Ranked, sort_tuning<256, 15, 3>, sort_tuning<512, 9, 3>>;

/// For the seams between those tiles, most of which are short.
template <std::size_t KeyBytes, bool Ranked>
using seam_tuning = sort_tuning<256, 9, 3>;

}  // namespace vespid::detail
