// Going backwards, an edge's last update is the first one met. One set of all edges would miss the
// cache at every step, so the updates are first dealt by hash into piles, each in the stream's
// order and small enough for the cache. Dealing them again then finds each one's verdict.

#include <vespid/datasets/detail/last_updates.hpp>

#include <omp.h>

#include <algorithm>
#include <bit>
#include <span>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/for_each_part.hpp>
#include <vespid/datasets/detail/large_arrays.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t usual_pile = 20'000;

// mix is a bijection, so the hash stands for the edge; 0 stands for one that no graph has.
std::uint64_t hash_of(vertex_id u, vertex_id v, bool directed) {
  const std::uint64_t forward = edge_key(u, v, true);
  return mix(directed ? forward : std::min(forward, std::rotl(forward, 32))) ^
         mix(~std::uint64_t{0});
}

class dealer {
 public:
  explicit dealer(const edge_list& updates)
      : updates_(updates),
        piles_(
            std::bit_ceil(std::clamp<std::size_t>(updates.sources.size() / usual_pile, 1, 4096))),
        hands_(std::min<std::size_t>(omp_get_max_threads(), piles_)),
        starts_(hands_ * piles_) {
    starts_ = deal([](std::size_t, std::uint64_t, std::size_t) {});
    std::size_t total = 0;
    for (std::size_t pile = 0; pile < piles_; ++pile) {
      for (std::size_t hand = 0; hand < hands_; ++hand) {
        total += std::exchange(starts_[(hand * piles_) + pile], total);
      }
    }
  }

  [[nodiscard]] std::size_t piles() const { return piles_; }
  [[nodiscard]] std::size_t start_of(std::size_t pile) const {
    return pile < piles_ ? starts_[pile] : updates_.sources.size();
  }

  /// Calls visit(update, hash, place among the piles) for all; returns where each hand got to.
  template <class Visit>
  std::vector<std::size_t> deal(Visit visit) const {  // NOLINT(modernize-use-nodiscard)
    const std::size_t count = updates_.sources.size();
    std::vector<std::size_t> places = starts_;
#pragma omp parallel for if (hands_ > 1)
    for (std::size_t hand = 0; hand < hands_; ++hand) {
      const std::span next = std::span(places).subspan(hand * piles_, piles_);
      const std::size_t end = count * (hand + 1) / hands_;
      const vertex_id* const sources = updates_.sources.data();
      const vertex_id* const targets = updates_.targets.data();
      const bool directed = updates_.directed;
      for (std::size_t i = count * hand / hands_; i < end; ++i) {
        const std::uint64_t hash = hash_of(sources[i], targets[i], directed);
        visit(i, hash, next[(hash >> 48) & (next.size() - 1)]++);
      }
    }
    return places;
  }

 private:
  const edge_list& updates_;
  std::size_t piles_;
  std::size_t hands_;                // Each deals one stretch of the stream.
  std::vector<std::size_t> starts_;  // By hand and pile.
};

// Makes 0 of each hash that comes again later. Gives up if a set of so many slots gets too full.
bool try_to_cancel(std::span<std::uint64_t> pile, std::size_t slots,
                   std::vector<std::uint64_t>& set) {
  set.assign(slots, 0);
  const std::span met(set);
  std::size_t distinct = 0;
  for (std::size_t i = pile.size(); i-- > 0;) {
    std::size_t at = pile[i] & (slots - 1);
    while (met[at] != 0 && met[at] != pile[i]) at = (at + 1) & (slots - 1);
    if (std::exchange(met[at], pile[i]) == pile[i]) {
      pile[i] = 0;
    } else if (2 * ++distinct > slots) {
      return false;
    }
  }
  return true;
}

void cancel_earlier(std::span<std::uint64_t> pile, std::vector<std::uint64_t>& set) {
  // A tall pile may be one edge many times over, so its set starts small.
  std::size_t slots = std::bit_ceil(3 * std::clamp<std::size_t>(pile.size(), 1, usual_pile));
  while (!try_to_cancel(pile, slots, set)) slots *= 4;
}

// For each update, whether it is an insertion and the last word on its edge.
edge_choice last_insertions(const edge_list& updates, std::span<const update_kind> kinds) {
  const dealer cards(updates);
  const zeroed_array<std::uint64_t> memory(kinds.size(), filling::dense);
  const std::span<std::uint64_t> hashes = memory.span();
  const auto pile_at = [&](std::size_t pile) {
    return hashes.subspan(cards.start_of(pile), cards.start_of(pile + 1) - cards.start_of(pile));
  };
  // Every hand writes to every page, and all would clear each one if it were not there already.
#pragma omp parallel for if (cards.piles() > 1)
  for (std::size_t i = 0; i < hashes.size(); i += 512) hashes[i] = 0;
  cards.deal([hashes](std::size_t, std::uint64_t hash, std::size_t at) {
    prefetch(&hashes[std::min(at + 8, hashes.size() - 1)]);
    hashes[at] = hash;
  });

  std::vector<std::vector<std::uint64_t>> sets(omp_get_max_threads());
  for_each_part(cards.piles(), cards.piles() > 1, [&](std::size_t pile) {
    cancel_earlier(pile_at(pile), sets[omp_get_thread_num()]);
  });

  edge_choice lasts;
  reserve_large(lasts, kinds.size());
  lasts.resize(kinds.size());
  cards.deal([hashes, last = lasts.data(), kind = kinds.data()](std::size_t i, std::uint64_t,
                                                                std::size_t at) {
    prefetch(&hashes[std::min(at + 8, hashes.size() - 1)]);
    last[i] = (kind[i] == update_kind::insert ? 1 : 0) & (hashes[at] != 0 ? 1 : 0);
  });
  return lasts;
}

edge_choice insertions_since_erasure(const edge_list& updates, std::span<const update_kind> kinds) {
  std::vector<std::pair<std::uint64_t, std::size_t>> by_edge(kinds.size());
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    by_edge[i] = {edge_key(updates.sources[i], updates.targets[i], updates.directed), i};
  }
  parallel_sort(by_edge);
  edge_choice lasts(kinds.size());
  std::optional<std::uint64_t> erased;
  for (std::size_t i = by_edge.size(); i-- > 0;) {
    const auto [edge, update] = by_edge[i];
    if (kinds[update] == update_kind::erase) erased = edge;
    lasts[update] = erased == edge ? 0 : 1;
  }
  return lasts;
}

// Updates of one time keep their order.
template <class Time>
void sort_by_time(const std::vector<Time>& times, graph_data& updates,
                  std::vector<update_kind>& kinds) {
  if (std::ranges::is_sorted(times)) return;
  std::vector<std::pair<Time, std::size_t>> order(times.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {times[i], i};
  parallel_sort(order);
  const auto reorder = [&](auto& values) {
    const auto before = values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = before[order[i].second];
  };
  for_each_edge_array(updates, reorder);
  reorder(kinds);
}

}  // namespace

void keep_lasting_insertions(graph_data& updates, std::vector<update_kind> kinds,
                             on_duplicate rule) {
  visit_array(updates.times.values,
              [&](const auto& times) { sort_by_time(times, updates, kinds); });
  keep_edges(updates, rule == on_duplicate::replace
                          ? last_insertions(updates.edges, kinds)
                          : insertions_since_erasure(updates.edges, kinds));
}

}  // namespace vespid::detail
