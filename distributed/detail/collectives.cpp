#include <vespid/distributed/detail/collectives.hpp>

#include <algorithm>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/distributed/detail/batch_steps.hpp>
#include <vespid/distributed/detail/rank_buckets.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

device_array<vertex_id> foreign_targets(const shard_ref& own, const graph_ref& lists) {
  auto words = make_zeros<std::uint32_t>(divide_up(own.id_bound, 32U));
  for_each_arc(lists, [word = words.data()] VESPID_DEVICE(arc a) {
    const std::uint32_t bit = 1U << a.target % 32;
    if ((load_cached(word[a.target / 32]) & bit) == 0) atomic_or(word[a.target / 32], bit);
  });
  return select<vertex_id>(
      own.id_bound,
      [own, targets = vertex_set_view{words.data(), own.id_bound}] VESPID_DEVICE(std::size_t i) {
        const auto v = static_cast<vertex_id>(i);
        return targets.contains(v) && !own.owns(v);
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
}

arc_buffer send_reversed_arcs(network& net, const shard_ref& own, bool weighted) {
  const auto pack = [&] {
    const coo_arrays arcs = run_own_arcs(this_backend{}, own);
    batch_view transpose{.count = arcs.sources.size(),
                         .sources = arcs.targets.data(),
                         .targets = arcs.sources.data(),
                         .given_weights = weighted ? own.view.weights : weight_type::none};
    if (const auto* all = std::get_if<device_array<float>>(&arcs.weights)) {
      transpose.weights = all->data();
    }
    if (const auto* all = std::get_if<device_array<double>>(&arcs.weights)) {
      transpose.weights = all->data();
    }
    return run_pack_arcs(this_backend{}, transpose, {.weights = transpose.given_weights},
                         own.partition, false);
  };
  const packed_arcs packed = pack();
  return packed.arcs.send(net, packed.out);
}

}  // namespace

addressed_ids address(network& net, vertex_partition partition, std::span<const vertex_id> ids) {
  const vertex_id* const id = ids.data();
  rank_buckets owners(partition.ranks(), ids.size(),
                      [=] VESPID_DEVICE(std::size_t i) { return partition.owner(id[i]); });
  auto ordered = make_array<vertex_id>(ids.size());
  owners.scatter([id, out = ordered.data()]
                 VESPID_DEVICE(std::size_t i, std::size_t place) { out[place] = id[i]; });
  return {std::move(ordered), net.plan(owners.out())};
}

halo::halo(network& net, const shard_ref& own, const graph_ref& lists) : net_(&net) {
  if (net.size() == 1) return;
  addressed_ids requests = address(net, own.partition, foreign_targets(own, lists));
  std::tie(asked_) = net.send(requests.way, requests.ids);
  wanted_ = std::move(requests.ids);
  way_ = requests.way.back();
}

double check_weights(network& net, const shard_ref& own, std::string_view algorithm) {
  weight_survey found = survey_weights(own.lists());
  if (found.first_bad != weight_survey::no_arc) {
    found.first_bad = key_of(own.vertex(source_of(found.first_bad)), target_of(found.first_bad));
  }
  const weight_survey first =
      std::ranges::min(net.all_gather(found), {}, &weight_survey::first_bad);
  if (first.first_bad != weight_survey::no_arc) {
    refuse_weight(source_of(first.first_bad), target_of(first.first_bad), first.weight, algorithm);
  }
  return net.sum(found.weight * static_cast<double>(own.view.arcs) / (own.num_arcs + 1.0));
}

derived_graph transposed(network& net, const shard_ref& own, bool weighted) {
  if (!own.directed) return {own.lists()};
  if (net.size() == 1) return transposed(own.lists(), weighted);

  const arc_buffer arrived = send_reversed_arcs(net, own, weighted);
  const batch_view arcs = arrived.view();
  const pair_packing packing(own.id_bound);
  auto keys = tabulate<std::uint64_t>(arcs.count, [=] VESPID_DEVICE(std::size_t i) {
    return packing.pack(arcs.sources[i], arcs.targets[i]);
  });
  derived_graph transpose = graph_of({std::move(keys), arcs.count, packing}, own.rows(), weighted);
  if (weighted) {
    for_each(arcs.count, [arcs, lists = transpose.ref, weight = transpose.weights.data()]
             VESPID_DEVICE(std::size_t i) {
               weight[lists.find(arcs.sources[i], arcs.targets[i])] = arcs.weight(i);
             });
  }
  return transpose;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
