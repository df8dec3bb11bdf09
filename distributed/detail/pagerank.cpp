// PageRank by the same power iteration as on one device. Each rank sums the arcs that enter its own
// rows, and before each iteration fetches the shares of their other ends.
#include <algorithm>

#include <vespid/algorithms/detail/checks.hpp>
#include <vespid/algorithms/detail/power_iteration.hpp>
#include <vespid/distributed/detail/collectives.hpp>
#include <vespid/distributed/detail/run_algorithms.hpp>
#include <vespid/graph/detail/staged_batch.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// What the power iteration needs of the other ranks.
struct among_ranks {
  struct row_ids {
    vertex_partition partition;
    std::uint32_t rank;

    VESPID_DEVICE vertex_id operator()(vertex_id row) const { return partition.vertex(rank, row); }
  };

  network& net;
  halo others;
  vertex_id id_bound;
  row_ids id_of;

  template <class Share>
  void complete(Share* by_id) const {
    others.fetch(by_id);
  }
  template <class T>
  [[nodiscard]] T total(const T& own) const {
    return net.sum(own);
  }
};

/// A bit for each row, or nothing if no vertex is erased.
device_array<std::uint32_t> erased_rows(const shard_ref& own) {
  const std::size_t words = own.num_vertices == own.id_bound ? 0 : divide_up(own.rows(), 32U);
  return tabulate<std::uint32_t>(words, [own] VESPID_DEVICE(std::size_t word) {
    std::uint32_t bits = 0;
    for (std::size_t row = 32 * word; row < 32 * word + 32 && row < own.rows(); ++row) {
      bits |= std::uint32_t{own.erased.contains(own.vertex(row))} << row % 32;
    }
    return bits;
  });
}

/// `values` has an entry for each row. If no rank gives any, the result is `otherwise`.
distribution normalized(network& net, std::span<const double> values, const std::string& name,
                        const distribution& otherwise) {
  if (net.sum(values.size()) == 0) return otherwise;
  distribution chance{otherwise.graph, values.data(), values.size(), 1, 0};
  const auto [least, total] = least_and_sum(chance);
  chance.total = net.sum(total);
  check_chances(std::ranges::min(net.all_gather(least)), chance.total, name);
  return chance;
}

device_array<double> leaving_weights(const graph_ref& lists) {
  auto totals = make_array<double>(lists.id_bound());
  sum_lists<double>(
      list_set(lists), [lists] VESPID_DEVICE(std::size_t, arc a) { return lists.weight(a.slot); },
      [out = totals.data()] VESPID_DEVICE(std::size_t row, double total) { out[row] = total; });
  return totals;
}

}  // namespace
}  // namespace VESPID_BACKEND

template <>
pagerank_result run_pagerank(this_backend /*on*/, network& net, const shard_ref& own,
                             const pagerank_options& options) {
  check_damping_and_tolerance(options);
  if (net.sum(options.personalization.size()) > 0) {
    require_entries("the personalization", options.personalization.size(), own.rows(), "row");
  }
  require(options.start.size() <= own.rows(), "the length of the start",
          static_cast<double>(options.start.size()), "at most num_rows()");
  if (own.num_vertices == 0) return {.rank = make_zeros<double>(own.rows())};

  const auto erased = erased_rows(own);
  graph_view rows = own.view;
  rows.erased = {erased.data(), erased.empty() ? 0 : own.rows()};
  staging copies(this_device());
  const distribution even{graph_ref(rows), nullptr, 0, 1, 1.0 / own.num_vertices};
  const distribution jump =
      normalized(net, copies.bring(options.personalization), "the personalization", even);
  const distribution start = normalized(net, copies.bring(options.start), "the start", jump);

  const bool weighted = options.use_weights && own.view.weights != weight_type::none;
  device_array<double> out_weight;
  if (weighted) {
    check_weights(net, own, "PageRank");
    out_weight = leaving_weights(own.lists());
  }
  const derived_graph incoming = transposed(net, own, weighted);
  const walk steps{even.graph, out_weight.data(), jump};
  const among_ranks whole{net, {net, own, incoming.ref}, own.id_bound, {own.partition, own.rank}};
  return floats_suffice(weighted, options)
             ? iterate<float>(steps, incoming.ref, start, options, whole)
             : iterate<double>(steps, incoming.ref, start, options, whole);
}

}  // namespace vespid::detail
