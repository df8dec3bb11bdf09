#include <vespid/distributed/sharded_graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <vespid/distributed/communicator.hpp>
#include <vespid/distributed/detail/batch_steps.hpp>
#include <vespid/distributed/detail/shard.hpp>
#include <vespid/graph/detail/building.hpp>
#include <vespid/graph/detail/queries.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::dispatch;
using detail::network;

template <class Change>
changes change_together(network& net, stream work, Change change) {
  return together(net,
                  [&] { return dispatch(net.device(), work, [&](auto) { return change(); }); });
}

changes apply_batch(detail::shard& own, const edge_batch& batch, update_kind only_kind,
                    stream work) {
  return change_together(own.net(), work, [&] {
    const std::size_t count = batch.sources.size();
    if (count > max_batch_size) {
      throw invalid_input(fmt::format("a rank brings at most {} updates to a batch, not {}",
                                      max_batch_size, count));
    }
    detail::staging copies(own.net().device());
    detail::batch_view view = stage_batch(copies, own.store().shape(), batch, 0, count);
    view.only_kind = only_kind;
    return own.apply(view);
  });
}

// Calls visit(backend, part) for each part of this rank's rows, as often as any rank does.
template <class Visit>
void for_each_part(const detail::shard& own, const edge_batch& rows, stream work, Visit visit) {
  const std::size_t count = rows.sources.size();
  const std::size_t most = std::ranges::max(own.net().all_gather(count));
  for (std::size_t done = 0; done == 0 || done < most; done += detail::part_rows) {
    const std::size_t first = std::min(done, count);
    dispatch(own.net().device(), work, [&](auto on) {
      detail::staging copies(own.net().device());
      visit(on, stage_batch(copies, own.store().shape(), rows, first,
                            std::min(detail::part_rows, count - first)));
    });
  }
}

// Fills an empty graph. If the rows repeat a pair that they may not, every rank returns the same
// such pair.
std::optional<repeated_edge> build(detail::shard& own, const edge_batch& edges, stream work) {
  network& net = own.net();
  const auto on_all_with_rows = [&](bool holds) {
    return net.sum(std::uint32_t{!holds && !edges.sources.empty()}) == 0;
  };
  const bool refuses_repeats = on_all_with_rows(needs_distinct_pairs(edges, own.store().shape()));
  std::uint64_t kept_rows = edges.sources.size();
  for_each_part(own, edges, work, [&](auto on, detail::batch_view part) {
    keep_latest_times(part, own.store().shape());
    own.apply(part);
    if (refuses_repeats && edges.drop_loops) kept_rows -= run_count_loops(on, part);
  });
  own.store().release_scratch();
  if (!refuses_repeats) return std::nullopt;

  const auto mark_arcs = [&](bool both_ways) {
    detail::arc_marks marks;
    detail::arc_key least = detail::no_key;
    const edge_batch rows{edges.sources, edges.targets, edges.weights};
    for_each_part(own, rows, nullptr, [&](auto, const detail::batch_view& part) {
      least = std::min(least, own.mark_arcs(marks, part, both_ways));
    });
    return std::ranges::min(net.all_gather(least));
  };
  return detail::find_repeated_edge({net.sum(kept_rows), own.edges(), own.ref().num_arcs,
                                     on_all_with_rows(detail::has_times(edges)), mark_arcs},
                                    own.ref().directed);
}

}  // namespace

sharded_graph::sharded_graph(const communicator& ranks, const sharded_graph_options& options)
    : sharded_graph(ranks, edge_batch{}, options) {}

sharded_graph::sharded_graph(const communicator& ranks, const edge_batch& edges,
                             const sharded_graph_options& options, stream work) {
  const std::shared_ptr<network>& net = detail::network_access::of(ranks);
  // An error that is thrown within together() reaches the ranks without its fields.
  const std::optional<repeated_edge> repeat = together(*net, [&] {
    const detail::device_scope scope(net->device());
    sharded_graph_options chosen = options;
    const weight_type first = std::ranges::max(net->all_gather(detail::first_weights(edges)));
    if (!chosen.weights && first != weight_type::none) chosen.weights = first;
    shard_ = std::make_unique<detail::shard>(net, chosen);
    return build(*shard_, edges, work);
  });
  if (repeat) throw repeated_edge(*repeat);
}

sharded_graph::sharded_graph(sharded_graph&&) noexcept = default;
sharded_graph& sharded_graph::operator=(sharded_graph&&) noexcept = default;
sharded_graph::~sharded_graph() = default;

changes sharded_graph::apply(const edge_batch& batch, stream work) {
  return apply_batch(*shard_, batch, update_kind::insert, work);
}

changes sharded_graph::insert_edges(std::span<const vertex_id> sources,
                                    std::span<const vertex_id> targets, weight_span weights,
                                    stream work) {
  return apply({.sources = sources, .targets = targets, .weights = weights}, work);
}

changes sharded_graph::erase_edges(std::span<const vertex_id> sources,
                                   std::span<const vertex_id> targets, stream work) {
  return apply_batch(*shard_, {.sources = sources, .targets = targets}, update_kind::erase, work);
}

vertex_id sharded_graph::add_vertices(vertex_id count) {
  const vertex_id first = id_bound();
  change_together(shard_->net(), nullptr, [&] {
    shard_->net().require_same("the number of new vertices", std::array{std::uint64_t{count}});
    if (count > no_vertex - first) {
      throw invalid_input(fmt::format("cannot add {} vertices to {}: a graph has at most {}", count,
                                      first, no_vertex));
    }
    return shard_->apply({}, first + count);
  });
  return first;
}

changes sharded_graph::erase_vertices(std::span<const vertex_id> vertices, stream work) {
  return change_together(shard_->net(), work, [&] { return shard_->erase_vertices(vertices); });
}

void sharded_graph::add_categories(std::string_view name, std::span<const std::string> texts) {
  shard_->net().together([&] { shard_->add_categories(name, texts); });
}

void sharded_graph::compact() {
  shard_->net().together(
      [&] { dispatch(device(), nullptr, [&](auto) { shard_->store().compact(); }); });
}

void sharded_graph::validate() const {
  network& net = shard_->net();
  const auto require = [](bool holds, const char* fault) {
    if (!holds) throw error(fmt::format("the graph is damaged: {}", fault));
  };
  net.together([&] {
    dispatch(device(), nullptr, [&](auto on) {
      shard_->store().validate();
      require(num_rows() == partition().rows(net.rank(), id_bound()), "a shard lacks rows");
      require(net.sum(own_lists().num_arcs()) == num_arcs(), "its count of arcs is wrong");
      require(directed() || net.sum(run_imbalance(on, shard_->ref())) == 0,
              "the two ends of an edge disagree");
    });
  });
}

void sharded_graph::gather_bytes(const void* by_row, std::size_t rows, std::size_t width,
                                 std::uint32_t root,
                                 const std::function<void*()>& make_room) const {
  network& net = shard_->net();
  net.together([&] {
    net.require_same("the root, and the width of a value",
                     std::array<std::uint64_t, 2>{root, width});
    if (root >= net.size()) throw invalid_input(fmt::format("there is no rank {}", root));
    if (rows != num_rows()) {
      throw invalid_input(fmt::format("there are {} values for {} rows", rows, num_rows()));
    }
    const detail::route way = net.to_one(root, rows);
    std::vector<std::byte> by_rank(way.arriving() * width);
    net.exchange(way, std::array{detail::message_array{by_row, by_rank.data(), width}});
    if (net.rank() != root) return;

    auto* const by_id = static_cast<std::byte*>(make_room());
    const vertex_partition owners = partition();
    for (std::uint32_t rank = 0; rank < net.size(); ++rank) {
      const auto [first, count] = way.in[rank];
      for (vertex_id row = 0; row < count; ++row) {
        std::memcpy(by_id + owners.vertex(rank, row) * width, &by_rank[(first + row) * width],
                    width);
      }
    }
  });
}

bool sharded_graph::directed() const noexcept { return shard_->ref().directed; }
weight_type sharded_graph::weights() const noexcept { return shard_->store().shape().weights; }
vertex_id sharded_graph::id_bound() const noexcept { return shard_->ref().id_bound; }
vertex_id sharded_graph::num_vertices() const noexcept { return shard_->ref().num_vertices; }
std::uint64_t sharded_graph::num_arcs() const noexcept { return shard_->ref().num_arcs; }
std::uint64_t sharded_graph::num_loops() const noexcept { return shard_->loops(); }
device sharded_graph::device() const noexcept { return shard_->net().device(); }
vertex_id sharded_graph::num_rows() const noexcept { return shard_->store().counts().id_bound; }
memory_usage sharded_graph::memory() const noexcept { return shard_->store().memory(); }
graph_ref sharded_graph::own_lists() const noexcept { return shard_->ref().lists(); }

const std::vector<column_spec>& sharded_graph::columns() const noexcept {
  return shard_->store().shape().columns;
}

std::uint64_t sharded_graph::num_edges() const noexcept { return shard_->edges(); }

bool sharded_graph::has_vertex(vertex_id v) const noexcept {
  return v < id_bound() && !shard_->erased().contains(v);
}

vertex_partition sharded_graph::partition() const noexcept {
  return vertex_partition(shard_->net().size());
}

vertex_id sharded_graph::vertex_at(vertex_id row) const noexcept {
  return partition().vertex(shard_->net().rank(), row);
}

device_array<std::uint32_t> sharded_graph::degrees() const {
  return dispatch(device(), nullptr, [&](auto on) { return run_degrees(on, own_lists()); });
}

coo_arrays sharded_graph::own_arcs() const {
  return dispatch(device(), nullptr, [&](auto on) { return run_own_arcs(on, shard_->ref()); });
}

}  // namespace vespid
