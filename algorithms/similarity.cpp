// A vertex's likes are the ends of its walks along one arc and back against another. Those walks
// are listed and sorted, for a batch of vertices at a time; the length of a run of equal ends is
// then the number of shared neighbours.
#include <vespid/algorithms/similarity.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include <vespid/algorithms/detail/derived_graph.hpp>
#include <vespid/parallel/detail/flat_lists.hpp>
#include <vespid/parallel/detail/sort.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// The walks of a batch. A vertex that has more is a batch of its own.
constexpr std::uint64_t most_walks = this_backend::kind == device_kind::cpu ? 1 << 20 : 1 << 26;

struct pair_score {
  graph_ref graph;
  similarity_measure measure;

  VESPID_DEVICE double operator()(vertex_pair pair, double shared) const {
    if (shared == 0) return 0;
    const double first = graph.degree(pair.first);
    const double second = graph.degree(pair.second);
    if (measure == similarity_measure::jaccard) return shared / (first + second - shared);
    if (measure == similarity_measure::overlap) return shared / minimum{}(first, second);
    // One rounding before the root makes equal ratios tie.
    return std::sqrt(shared * shared / (first * second));
  }
};

std::vector<std::uint64_t> count_walks(const graph_ref& graph, const graph_ref& incoming,
                                       std::span<const vertex_id> vertices) {
  auto counts = make_array<std::uint64_t>(vertices.size());
  sum_lists<std::uint64_t>(
      list_set(graph, vertices),
      [incoming] VESPID_DEVICE(std::size_t, arc a) { return incoming.degree(a.target); },
      [out = counts.data()] VESPID_DEVICE(std::size_t i, std::uint64_t sum) { out[i] = sum; });
  return counts.to_host();
}

/// Each walk as its first and its last vertex.
pair_list list_walks(const graph_ref& graph, const graph_ref& incoming,
                     std::span<const vertex_id> vertices) {
  const vertex_id* const vertex = vertices.data();
  const flat_lists arcs = flatten(
      vertices.size(), [=] VESPID_DEVICE(std::size_t i) { return graph.degree(vertex[i]); });
  auto first_steps = make_array<vertex_pair>(arcs.items);
  vertex_pair* const step = first_steps.data();
  for_each_item(arcs, [=] VESPID_DEVICE(std::size_t item, std::size_t i, std::uint32_t index) {
    step[item] = {vertex[i], graph.neighbors(vertex[i])[index]};
  });
  const flat_lists walks = flatten(
      arcs.items, [=] VESPID_DEVICE(std::size_t i) { return incoming.degree(step[i].second); });
  auto keys = make_array<std::uint64_t>(walks.items);
  const pair_packing packing(graph.id_bound());
  for_each_item(walks, [=, key = keys.data()] VESPID_DEVICE(std::size_t item, std::size_t i,
                                                            std::uint32_t index) {
    key[item] = packing.pack(step[i].first, incoming.neighbors(step[i].second)[index]);
  });
  return {std::move(keys), walks.items, packing};
}

struct scored_pair {
  vertex_pair ends;
  double score;
};

/// In ascending order of their ends.
device_array<scored_pair> score_ends(const pair_list& walks, const pair_score& score) {
  const pair_list_ref walk = walks.ref();
  return select<scored_pair>(
      walk.size,
      [=] VESPID_DEVICE(std::size_t i) {
        return walk(i).first != walk(i).second && (i == 0 || walk.keys[i - 1] != walk.keys[i]);
      },
      [=] VESPID_DEVICE(std::size_t i) {
        const std::size_t end =
            gallop(i, walk.size, [&](std::size_t k) { return walk.keys[k] == walk.keys[i]; });
        return scored_pair{walk(i), score(walk(i), static_cast<double>(end - i))};
      });
}

/// Appends the best k of each vertex to `best`, whose arrays have the capacity.
void append_best(const device_array<scored_pair>& pairs, std::uint32_t k, unsigned id_bits,
                 most_similar_result& best) {
  const scored_pair* const pair = pairs.data();
  // Two stable sorts order the pairs by vertex, then by falling score, and then by the other end.
  auto order = tabulate<std::uint32_t>(
      pairs.size(), [] VESPID_DEVICE(std::size_t i) { return static_cast<std::uint32_t>(i); });
  auto keys = tabulate<std::uint64_t>(pairs.size(), [=] VESPID_DEVICE(std::size_t i) {
    return ~same_bits<std::uint64_t>(pair[i].score);
  });
  sort_arrays(keys, order, 64);
  for_each(keys.size(), [=, key = keys.data(), at = order.data()]
           VESPID_DEVICE(std::size_t i) { key[i] = pair[at[i]].ends.first; });
  sort_arrays(keys, order, id_bits);

  const auto kept = select<std::uint32_t>(
      keys.size(),
      [k, key = keys.data()] VESPID_DEVICE(std::size_t i) { return i < k || key[i - k] != key[i]; },
      read_from<std::uint32_t>{order.data()});
  const std::size_t first = best.vertices.size();
  for_each(kept.size(), [=, at = kept.data(), vertex = best.vertices.data() + first,
                         similar = best.similar.data() + first,
                         score = best.similarity.data() + first] VESPID_DEVICE(std::size_t i) {
    vertex[i] = pair[at[i]].ends.first;
    similar[i] = pair[at[i]].ends.second;
    score[i] = pair[at[i]].score;
  });
  best.vertices.resize(first + kept.size());
}

}  // namespace
}  // namespace VESPID_BACKEND

device_array<double> run_similarity(this_backend /*on*/, const graph& g,
                                    std::span<const vertex_id> first,
                                    std::span<const vertex_id> second, similarity_measure measure) {
  staging copies(g.device());
  const pairs_in_arrays pair_at = checked_pairs(g.ref(), copies, first, second);
  auto scores = make_array<double>(first.size());
  sum_common_neighbors<std::uint32_t>(
      g.ref(), first.size(), pair_at, [] VESPID_DEVICE(std::size_t, common_neighbor) { return 1U; },
      [pair_at, score = pair_score{g.ref(), measure}, out = scores.data()]
      VESPID_DEVICE(std::size_t i, std::uint32_t shared) { out[i] = score(pair_at(i), shared); });
  return scores;
}

most_similar_result run_most_similar(this_backend /*on*/, const graph& g,
                                     const most_similar_options& options) {
  require(options.k > 0, "k", 0, "at least 1");
  const auto chosen = chosen_vertices(g, options.vertices);
  const std::span<const vertex_id> vertices = chosen;
  const arc_lists incoming(g, arc_direction::in, false);
  const std::vector<std::uint64_t> walks = count_walks(g.ref(), incoming.ref(), vertices);
  std::size_t most_rows = 0;
  for (const std::uint64_t own : walks) {
    most_rows += std::min<std::uint64_t>({own, options.k, g.num_vertices()});
  }
  most_similar_result best{make_array<vertex_id>(most_rows), make_array<vertex_id>(most_rows),
                           make_array<double>(most_rows)};
  best.vertices.resize(0);

  for (std::size_t begin = 0, end = 0; begin < walks.size(); begin = end) {
    std::uint64_t total = walks[end++];
    while (end < walks.size() && total + walks[end] <= most_walks) total += walks[end++];
    const auto pairs =
        score_ends(list_walks(g.ref(), incoming.ref(), vertices.subspan(begin, end - begin)),
                   {g.ref(), options.measure});
    append_best(pairs, options.k, bit_width(g.id_bound()), best);
  }
  best.similar.resize(best.vertices.size());
  best.similarity.resize(best.vertices.size());
  return best;
}

}  // namespace vespid::detail
