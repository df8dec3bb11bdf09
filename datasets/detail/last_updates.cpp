// Going backwards, an edge's last update is the first one met. One set of all edges would miss the
// cache at every step, so the updates are first partitioned by hash into buckets, each in the
// stream's order and small enough for the cache. A second pass in the same order reads each
// update's result from its bucket.

#include <vespid/datasets/detail/last_updates.hpp>

#include <algorithm>
#include <bit>
#include <span>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/for_each_part.hpp>
#include <vespid/datasets/detail/large_arrays.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>
#include <vespid/parallel/detail/prefetch.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t usual_bucket = 20'000;

// mix is a bijection, so the hash stands for the edge; 0 stands for one that no graph has.
std::uint64_t hash_of(vertex_id u, vertex_id v, bool directed) {
  const std::uint64_t forward = edge_key(u, v, true);
  return mix(directed ? forward : std::min(forward, std::rotl(forward, 32))) ^
         mix(~std::uint64_t{0});
}

class hash_partition {
 public:
  explicit hash_partition(const edge_list& updates)
      : updates_(updates),
        buckets_(
            std::bit_ceil(std::clamp<std::size_t>(updates.sources.size() / usual_bucket, 1, 4096))),
        threads_(std::min<std::size_t>(cpu_threads(), buckets_)),
        starts_(threads_ * buckets_) {
    starts_ = scatter([](std::size_t, std::uint64_t, std::size_t) {});
    std::size_t total = 0;
    for (std::size_t bucket = 0; bucket < buckets_; ++bucket) {
      for (std::size_t thread = 0; thread < threads_; ++thread) {
        total += std::exchange(starts_[(thread * buckets_) + bucket], total);
      }
    }
  }

  [[nodiscard]] std::size_t buckets() const { return buckets_; }
  [[nodiscard]] std::size_t start_of(std::size_t bucket) const {
    return bucket < buckets_ ? starts_[bucket] : updates_.sources.size();
  }

  /// Calls visit(update, hash, place among the buckets) for all; returns where each thread got to.
  template <class Visit>
  std::vector<std::size_t> scatter(Visit visit) const {  // NOLINT(modernize-use-nodiscard)
    const std::size_t count = updates_.sources.size();
    std::vector<std::size_t> places = starts_;
    parallel_for(threads_, 1, [&](std::size_t thread) {
      const std::span next = std::span(places).subspan(thread * buckets_, buckets_);
      const std::size_t end = count * (thread + 1) / threads_;
      const vertex_id* const sources = updates_.sources.data();
      const vertex_id* const targets = updates_.targets.data();
      const bool directed = updates_.directed;
      for (std::size_t i = count * thread / threads_; i < end; ++i) {
        const std::uint64_t hash = hash_of(sources[i], targets[i], directed);
        visit(i, hash, next[(hash >> 48) & (next.size() - 1)]++);
      }
    });
    return places;
  }

 private:
  const edge_list& updates_;
  std::size_t buckets_;
  std::size_t threads_;              // Each scatters one stretch of the stream.
  std::vector<std::size_t> starts_;  // By thread and bucket.
};

// Zeroes each hash that comes again later. Gives up if a set of so many slots gets too full.
bool try_to_cancel(std::span<std::uint64_t> bucket, std::size_t slots,
                   std::vector<std::uint64_t>& set) {
  set.assign(slots, 0);
  const std::span met(set);
  std::size_t distinct = 0;
  for (std::size_t i = bucket.size(); i-- > 0;) {
    std::size_t at = bucket[i] & (slots - 1);
    while (met[at] != 0 && met[at] != bucket[i]) at = (at + 1) & (slots - 1);
    if (std::exchange(met[at], bucket[i]) == bucket[i]) {
      bucket[i] = 0;
    } else if (2 * ++distinct > slots) {
      return false;
    }
  }
  return true;
}

void cancel_earlier(std::span<std::uint64_t> bucket, std::vector<std::uint64_t>& set) {
  // A large bucket may be one edge many times over, so its set starts small.
  std::size_t slots = std::bit_ceil(3 * std::clamp<std::size_t>(bucket.size(), 1, usual_bucket));
  while (!try_to_cancel(bucket, slots, set)) slots *= 4;
}

// For each update, whether it is an insertion and the last update of its edge.
edge_choice last_insertions(const edge_list& updates, std::span<const update_kind> kinds) {
  const hash_partition partition(updates);
  const zeroed_array<std::uint64_t> memory(kinds.size(), filling::dense);
  const std::span<std::uint64_t> hashes = memory.span();
  const auto bucket_at = [&](std::size_t bucket) {
    return hashes.subspan(partition.start_of(bucket),
                          partition.start_of(bucket + 1) - partition.start_of(bucket));
  };
  // Every thread writes to every page. Touching the pages first keeps all threads from faulting on,
  // and clearing, the same ones.
  share_stretches(hashes.size(), huge_page / sizeof(hashes[0]),
                  [&](std::size_t i, std::size_t end) {
                    for (; i < end; i += 512) hashes[i] = 0;
                  });
  partition.scatter([hashes](std::size_t, std::uint64_t hash, std::size_t at) {
    prefetch(&hashes[std::min(at + 8, hashes.size() - 1)]);
    hashes[at] = hash;
  });

  std::vector<std::vector<std::uint64_t>> sets(cpu_threads());
  for_each_part(partition.buckets(), partition.buckets() > 1, [&](std::size_t bucket) {
    cancel_earlier(bucket_at(bucket), sets[thread_number()]);
  });

  edge_choice lasts;
  resize_large(lasts, kinds.size());
  partition.scatter([hashes, last = lasts.data(), kind = kinds.data()](std::size_t i, std::uint64_t,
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
void sort_by_time(const std::vector<Time>& times, graph_data& updates) {
  if (std::ranges::is_sorted(times)) return;
  std::vector<std::pair<Time, std::size_t>> order(times.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {times[i], i};
  parallel_sort(order);
  const auto reorder = [&](auto& values) {
    const auto before = values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = before[order[i].second];
  };
  for_each_edge_array(updates, reorder);
}

}  // namespace

void keep_lasting_insertions(graph_data& updates, on_duplicate rule) {
  visit_array(updates.times.values, [&](const auto& times) { sort_by_time(times, updates); });
  const std::vector<update_kind> kinds = std::exchange(updates.kinds, {});
  keep_edges(updates, rule == on_duplicate::replace
                          ? last_insertions(updates.edges, kinds)
                          : insertions_since_erasure(updates.edges, kinds));
}

}  // namespace vespid::detail
