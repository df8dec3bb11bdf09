#include "sharded_backend.hpp"

#include <algorithm>
#include <thread>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/distributed/algorithms.hpp>
#include <vespid/parallel/detail/cpu/cores.hpp>
#include <vespid/streams/tracker.hpp>

#include "../support/settings.hpp"
#include "../support/stop_signals.hpp"
#include "orders.hpp"
#include "read_share.hpp"

namespace vespid::app {

enum class sharded_backend::call : std::uint8_t {
  open,
  read,
  build,
  apply,
  erase_vertices,
  copy_out,
  degrees,
  validate,
  bfs,
  shortest_paths,
  components,
  pagerank,
  dismiss
};

namespace {

struct settings {
  bool uses_gpu = false;
  std::optional<int> gpu;  ///< Unset: the ranks of a machine take its GPUs in turn.
  std::optional<int> threads;
  std::optional<std::size_t> max_memory;
};

settings settings_from(const arguments& given) {
  for (const std::string& name : given.list("track")) {
    if (tracker_named(name).needs_local_graph) {
      given.refuse("track", "any of bfs, sssp, components and pagerank");
    }
  }
  if (given.has("keep")) throw bad_option("vespid-mpi keeps no columns, so it takes no --keep");
  const graph_options options = graph_options_from(given);
  settings chosen{.uses_gpu = options.device.kind() == device_kind::cuda,
                  .max_memory = options.max_memory};
  if (given.text("device").value_or("").starts_with("cuda:")) chosen.gpu = options.device.index();
  if (given.has("threads")) chosen.threads = cpu_threads();
  return chosen;
}

device device_for(const settings& chosen, const detail::network& net) {
  if (!chosen.uses_gpu) return device::cpu();
  return chosen.gpu ? device::cuda(*chosen.gpu) : net.gpu_in_turn();
}

}  // namespace

sharded_backend::sharded_backend(const communicator& ranks)
    : ranks_(ranks), net_(*detail::network_access::of(ranks)) {}

template <class Work>
auto sharded_backend::announced(call which, Work work) {
  if (net_.rank() == 0) net_.together([&] { from_first(net_, which); });
  if constexpr (std::is_void_v<decltype(work())>) {
    net_.together(work);
  } else {
    return together(net_, work);
  }
}

int sharded_backend::serve() {
  while (true) {
    const call next = together(net_, [&] { return from_first(net_, call{}); });
    if (next == call::dismiss) return together(net_, [&] { return from_first(net_, 0); });
    try {
      join(next);
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): rank 0 has it too, and reports it.
    }
  }
}

void sharded_backend::join(call which) {
  switch (which) {
    case call::open:
      return open({});
    case call::read:
      share_ = read({}, {});
      return;
    case call::build:
      // If it throws for a repeated pair, rank 0 builds again with a rule.
      build(share_, {.device = device::cpu()});
      share_ = {};
      return;
    case call::apply:
      return void(apply({}));
    case call::erase_vertices:
      return erase_vertices({});
    case call::copy_out:
      return void(copy_out({}));
    case call::degrees:
      return void(degrees());
    case call::validate:
      return validate();
    case call::bfs:
      return void(bfs(0, {}));
    case call::shortest_paths:
      return void(shortest_paths(0, {}));
    case call::components:
      return void(components());
    case call::pagerank:
      return void(pagerank({}));
    case call::dismiss:
      return;
  }
}

void sharded_backend::dismiss(int status) {
  announced(call::dismiss, [&] { from_first(net_, status); });
}

void sharded_backend::open(const arguments& given) {
  const settings own = net_.rank() == 0 ? settings_from(given) : settings();
  // Both compare or save all the edges in one place.
  needs_whole_list_ = given.has("verify") || given.has("checkpoint");
  announced(call::open, [&] {
    const settings chosen = from_first(net_, own);
    max_memory_ = chosen.max_memory;
    net_.take_device(device_for(chosen, net_));
    const int on_machine = static_cast<int>(std::thread::hardware_concurrency());
    const int cores = std::min(on_machine, detail::cpu_quota().value_or(on_machine)) /
                      static_cast<int>(net_.neighbors());
    set_cpu_threads(chosen.threads.value_or(std::clamp(cores, 1, cpu_threads())));
  });
}

graph_data sharded_backend::read(const std::filesystem::path& file, const read_options& options) {
  if (needs_whole_list_) {
    graph_data whole = read_graph(file, options);
    rows_read_ = whole.edges.sources.size();
    survey_ = graph_backend::survey(whole);
    return whole;
  }
  return announced(call::read, [&] {
    graph_data share = read_share(net_, file, options);
    net_.require_same("the file",
                      std::array<std::uint64_t, 2>{share.edges.num_vertices, share.edges.directed});
    rows_read_ = net_.sum(share.edges.sources.size());
    survey_ = survey_shares(net_, share);
    if (net_.rank() != 0) return graph_data{.edges = std::move(share.edges)};
    return share;
  });
}

void sharded_backend::build(const graph_data& start, const graph_options& options) {
  const bool directed = options.directed.value_or(start.edges.directed);
  const vertex_id count = std::max(options.num_vertices, start.edges.num_vertices);
  announced(call::build, [&] {
    const sharded_graph_options chosen{.directed = from_first(net_, directed),
                                       .weights = from_first(net_, options.weights),
                                       .num_vertices = from_first(net_, count),
                                       .max_memory = max_memory_};
    edge_batch rows{.sources = start.edges.sources,
                    .targets = start.edges.targets,
                    .duplicates = from_first(net_, start.edges.duplicates)};
    if (chosen.weights != weight_type::none) rows.weights = start.edges.weights;
    // A rank without rows does not know their type, so it needs an empty array of it.
    const std::vector<float> no_floats;
    if (from_first(net_, rows.weights.type()) == weight_type::float32 && rows.sources.empty()) {
      rows.weights = no_floats;
    }
    shards_ = std::make_unique<sharded_graph>(detail::build_narrowly(
        rows, chosen.weights, net_.sum(rows.sources.size()),
        [&](const edge_batch& batch) { return sharded_graph(ranks_, batch, chosen); }));
    shards_->erase_vertices(start.erased);
    count_memory();
  });
}

changes sharded_backend::apply(const update_batch& batch) {
  // mpirun signals every rank, and rank 0 may still need the others to save a checkpoint.
  if (net_.rank() != 0) catch_stop_signals();
  return announced(call::apply, [&] {
    const vertex_id named = from_first(net_, batch.num_vertices);
    edge_batch updates{.sources = batch.sources, .targets = batch.targets, .kinds = batch.kinds};
    if (shards_->weights() != weight_type::none) {
      updates.weights = batch.weights;
      updates.duplicates = batch.duplicates;
    }
    changes all = shards_->apply(updates);
    if (shards_->id_bound() < named) shards_->add_vertices(named - shards_->id_bound());
    count_memory();
    return all;
  });
}

void sharded_backend::erase_vertices(std::span<const vertex_id> vertices) {
  announced(call::erase_vertices, [&] { shards_->erase_vertices(vertices); });
}

void sharded_backend::count_memory() { memory_bytes_ = net_.sum(shards_->memory().held); }

graph_state sharded_backend::state() const {
  return {.vertices = shards_->num_vertices(),
          .id_bound = shards_->id_bound(),
          .edges = shards_->num_edges(),
          .loops = shards_->num_loops(),
          .directed = shards_->directed(),
          .weights = shards_->weights(),
          .where = ranks_.device(),
          .memory_bytes = memory_bytes_,
          .ranks = ranks_.size()};
}

/// An undirected edge is there only at its smaller end.
edge_list sharded_backend::own_edges() const {
  const coo_arrays arcs = shards_->own_arcs();
  graph_data own{.edges = {.sources = arcs.sources.to_host(), .targets = arcs.targets.to_host()}};
  detail::visit_array(arcs.weights, [&](const auto& all) { own.edges.weights = all.to_host(); });
  if (!shards_->directed()) detail::keep_edges_if(own, std::less_equal<>());
  return std::move(own.edges);
}

graph_data sharded_backend::copy_out(vertex_labels labels) {
  edge_list edges = announced(call::copy_out, [&] {
    edge_list all = own_edges();
    const detail::route way = net_.to_one(0, all.sources.size());
    const auto collect = [&](auto& values) { values = net_.send_to_host(way, values.data()); };
    collect(all.sources);
    collect(all.targets);
    detail::visit_array(all.weights, collect);
    return all;
  });
  if (net_.rank() != 0) return {};
  edges.num_vertices = shards_->id_bound();
  edges.directed = shards_->directed();
  graph_data data{.edges = std::move(edges), .labels = std::move(labels)};
  for (vertex_id v = 0; v < data.edges.num_vertices; ++v) {
    if (!has_vertex(v)) data.erased.push_back(v);
  }
  // No rows repeat, but this puts them in order.
  return merge_repeats(data).data;
}

device_array<std::uint32_t> sharded_backend::degrees() {
  return announced(call::degrees, [&] { return gathered(shards_->degrees()); });
}

void sharded_backend::validate() {
  announced(call::validate, [&] { shards_->validate(); });
}

template <class T>
device_array<T> sharded_backend::gathered(const device_array<T>& by_row) const {
  return {device::cpu(), std::span<const T>(shards_->gather(by_row))};
}

/// By row, from rank 0's. Ids past its end get 0, and if it is empty so is the result.
std::vector<double> sharded_backend::scattered(std::span<const double> by_id) const {
  if (from_first(net_, by_id.empty())) return {};
  const vertex_partition owners = shards_->partition();
  std::vector<double> by_rank;
  std::vector<detail::stretch> out(net_.size());
  for (std::uint32_t rank = 0; net_.rank() == 0 && rank < net_.size(); ++rank) {
    out[rank] = {by_rank.size(), owners.rows(rank, shards_->id_bound())};
    for (vertex_id row = 0; row < out[rank].count; ++row) {
      const vertex_id v = owners.vertex(rank, row);
      by_rank.push_back(v < by_id.size() ? by_id[v] : 0);
    }
  }
  return net_.send_to_host(net_.plan(out), by_rank.data());
}

bfs_result sharded_backend::bfs(vertex_id source, const bfs_options& options) {
  return announced(call::bfs, [&] {
    const bfs_options chosen = from_first(net_, options);
    const bfs_result own = vespid::bfs(*shards_, from_first(net_, source), chosen);
    return bfs_result{gathered(own.depth),
                      chosen.parents ? gathered(own.parent) : device_array<vertex_id>()};
  });
}

shortest_paths_result sharded_backend::shortest_paths(vertex_id source,
                                                      const shortest_paths_options& options) {
  return announced(call::shortest_paths, [&] {
    const shortest_paths_options chosen = from_first(net_, options);
    const auto own = vespid::shortest_paths(*shards_, from_first(net_, source), chosen);
    return shortest_paths_result{gathered(own.distance),
                                 chosen.parents ? gathered(own.parent) : device_array<vertex_id>()};
  });
}

components_result sharded_backend::components() {
  return announced(call::components, [&] {
    const components_result own = connected_components(*shards_);
    return components_result{gathered(own.label), own.count};
  });
}

pagerank_result sharded_backend::pagerank(const pagerank_options& options) {
  return announced(call::pagerank, [&] {
    const std::vector<double> personalization = scattered(options.personalization);
    const std::vector<double> start = scattered(options.start);
    pagerank_options chosen = array_from_first(net_, std::vector{options}).front();
    chosen.personalization = personalization;
    chosen.start = start;
    pagerank_result result = vespid::pagerank(*shards_, chosen);
    result.rank = gathered(result.rank);
    return result;
  });
}

}  // namespace vespid::app
