// Finds the vertices that a step brought or took away, from a copy of the graph's bit for each id.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/algorithms/detail/incremental/follower.hpp>
#include <vespid/algorithms/detail/incremental/vertex_arrays.hpp>
#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// A bit for each id that is a vertex.
struct present_words {
  vertex_set_view erased;
  vertex_id id_bound;

  explicit present_words(const graph& g)
      : erased(graph_access::view(g).erased), id_bound(g.id_bound()) {}

  [[nodiscard]] std::size_t size() const { return divide_up(id_bound, 32U); }
  VESPID_DEVICE std::uint32_t operator()(std::size_t i) const {
    const std::uint32_t ids = id_bound / 32 > i ? ~0U : (1U << id_bound % 32) - 1;
    return 32 * i < erased.bound ? ids & ~erased.words[i] : ids;
  }
};

struct presence_watch {
  device_array<std::uint32_t> words;

  void start_from(const graph& g) {
    const present_words now(g);
    words = tabulate<std::uint32_t>(now.size(), now);
  }

  /// The vertices, ascending, that have come or gone since the last call.
  device_array<vertex_id> flips(const graph& g, const graph_step& step) {
    if (!step.erased_set_changed && step.old_bound == g.id_bound()) return {};
    const present_words now(g);
    lengthen(words, now.size(), 0U);
    const std::size_t first = step.erased_set_changed ? 0 : step.old_bound / 32;
    std::uint32_t* const word = words.data();
    const auto flips_in = [=] VESPID_DEVICE(std::size_t i) -> vertex_id {
      return count_bits(word[first + i] ^ now(first + i));
    };
    auto flipped =
        make_array<vertex_id>(detail::reduce(now.size() - first, vertex_id{0}, flips_in));
    scan<vertex_id>(now.size() - first, flips_in,
                    [=, out = flipped.data()]
                    VESPID_DEVICE(std::size_t i, vertex_id place, vertex_id count) {
                      if (count == 0) return;
                      const std::size_t own = first + i;
                      for (std::uint32_t bits = word[own] ^ now(own); bits != 0; bits &= bits - 1) {
                        out[place++] = static_cast<vertex_id>(32 * own + lowest_bit(bits));
                      }
                      word[own] = now(own);
                    });
    return flipped;
  }
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
