#include <vespid/distributed/sharded_graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <vespid/distributed/communicator.hpp>
#include <vespid/distributed/detail/batch_steps.hpp>
#include <vespid/distributed/detail/shard.hpp>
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

changes apply_part(detail::shard& own, const edge_batch& batch, update_kind only_kind,
                   std::size_t first, std::size_t count, stream work) {
  return change_together(own.net(), work, [&] {
    if (count > max_batch_size) {
      throw invalid_input(fmt::format("a rank brings at most {} updates to a batch, not {}",
                                      max_batch_size, count));
    }
    detail::staging copies(own.net().device());
    detail::batch_view view = stage_batch(copies, own.store().shape(), batch, first, count);
    view.only_kind = only_kind;
    return own.apply(view);
  });
}

}  // namespace

sharded_graph::sharded_graph(const communicator& ranks, const sharded_graph_options& options)
    : sharded_graph(ranks, edge_batch{}, options) {}

sharded_graph::sharded_graph(const communicator& ranks, const edge_batch& edges,
                             const sharded_graph_options& options, stream work) {
  const std::shared_ptr<network>& net = detail::network_access::of(ranks);
  net->together([&] {
    const detail::device_scope scope(net->device());
    sharded_graph_options chosen = options;
    const weight_type given = std::ranges::max(net->poll(edges.weights.type()));
    if (!chosen.weights && given != weight_type::none) chosen.weights = given;
    shard_ = std::make_unique<detail::shard>(net, chosen);

    // Parts bound the scratch space, as they do on one device.
    constexpr std::size_t part = std::size_t{1} << 26;
    const std::size_t count = edges.sources.size();
    const std::size_t most = std::ranges::max(net->poll(count));
    for (std::size_t done = 0; done == 0 || done < most; done += part) {
      const std::size_t first = std::min(done, count);
      apply_part(*shard_, edges, update_kind::insert, first, std::min(part, count - first), work);
    }
    shard_->store().release_scratch();
  });
}

sharded_graph::sharded_graph(sharded_graph&&) noexcept = default;
sharded_graph& sharded_graph::operator=(sharded_graph&&) noexcept = default;
sharded_graph::~sharded_graph() = default;

changes sharded_graph::apply(const edge_batch& batch, stream work) {
  return apply_part(*shard_, batch, update_kind::insert, 0, batch.sources.size(), work);
}

changes sharded_graph::insert_edges(std::span<const vertex_id> sources,
                                    std::span<const vertex_id> targets, weight_span weights,
                                    stream work) {
  return apply({.sources = sources, .targets = targets, .weights = weights}, work);
}

changes sharded_graph::erase_edges(std::span<const vertex_id> sources,
                                   std::span<const vertex_id> targets, stream work) {
  return apply_part(*shard_, {.sources = sources, .targets = targets}, update_kind::erase, 0,
                    sources.size(), work);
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
    net.exchange(way, std::array{detail::cargo{by_row, by_rank.data(), width}});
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

std::uint64_t sharded_graph::num_edges() const noexcept {
  return directed() ? num_arcs() : (num_arcs() + num_loops()) / 2;
}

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
