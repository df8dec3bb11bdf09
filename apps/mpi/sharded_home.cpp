#include "sharded_home.hpp"

#include <omp.h>

#include <algorithm>
#include <thread>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/distributed/algorithms.hpp>
#include <vespid/parallel/error.hpp>

#include "../support/settings.hpp"
#include "../support/stop_signals.hpp"
#include "orders.hpp"
#include "read_share.hpp"

namespace vespid::app {

enum class sharded_home::call : std::uint8_t {
  open,
  read,
  build,
  apply,
  copy_out,
  degrees,
  find_bad_weight,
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
    if (name != "bfs" && name != "sssp" && name != "components" && name != "pagerank") {
      given.refuse("track", "any of bfs, sssp, components and pagerank");
    }
  }
  if (given.has("keep")) throw usage_error("vespid-mpi keeps no columns, so it takes no --keep");
  const graph_options options = graph_options_from(given);
  settings chosen{.uses_gpu = options.device.kind() == device_kind::cuda,
                  .max_memory = options.max_memory};
  if (given.text("device").value_or("").starts_with("cuda:")) chosen.gpu = options.device.index();
  if (given.has("threads")) chosen.threads = omp_get_max_threads();
  return chosen;
}

std::optional<device> device_for(const settings& chosen) {
  if (!chosen.uses_gpu) return device::cpu();
  const device named = device::cuda(chosen.gpu.value_or(0));
  return chosen.gpu ? std::optional(named) : std::nullopt;
}

}  // namespace

sharded_home::sharded_home(const communicator& ranks)
    : ranks_(ranks), net_(*detail::network_access::of(ranks)) {}

template <class Work>
auto sharded_home::announced(call which, Work work) {
  if (net_.rank() == 0) net_.together([&] { from_first(net_, which); });
  if constexpr (std::is_void_v<decltype(work())>) {
    net_.together(work);
  } else {
    return together(net_, work);
  }
}

int sharded_home::serve() {
  graph nothing({.device = device::cpu()});
  while (true) {
    const call next = together(net_, [&] { return from_first(net_, call{}); });
    if (next == call::dismiss) return together(net_, [&] { return from_first(net_, 0); });
    try {
      join(next, nothing);
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): rank 0 has it too, and reports it.
    }
  }
}

void sharded_home::join(call which, graph& nothing) {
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
      return void(apply(nothing, {}));
    case call::copy_out:
      return void(copy_out(nothing, {}));
    case call::degrees:
      return void(degrees(nothing));
    case call::find_bad_weight:
      return void(find_bad_weight(nothing));
    case call::validate:
      return validate(nothing);
    case call::bfs:
      return void(bfs(nothing, 0, {}));
    case call::shortest_paths:
      return void(shortest_paths(nothing, 0, {}));
    case call::components:
      return void(components(nothing));
    case call::pagerank:
      return void(pagerank(nothing, {}));
    case call::dismiss:
      return;
  }
}

void sharded_home::dismiss(int status) {
  announced(call::dismiss, [&] { from_first(net_, status); });
}

void sharded_home::open(const arguments& given) {
  const settings own = net_.rank() == 0 ? settings_from(given) : settings();
  // Both compare or save all the edges in one place.
  needs_whole_list_ = given.has("verify") || given.has("checkpoint");
  announced(call::open, [&] {
    const settings chosen = from_first(net_, own);
    max_memory_ = chosen.max_memory;
    net_.take_device(device_for(chosen));
    const int cores = static_cast<int>(std::thread::hardware_concurrency() / net_.neighbors());
    set_cpu_threads(chosen.threads.value_or(std::clamp(cores, 1, omp_get_max_threads())));
  });
}

graph_data sharded_home::read(const std::string& file, const read_options& options) {
  if (needs_whole_list_) {
    graph_data whole = read_graph(file, options);
    edges_listed_ = whole.edges.sources.size();
    survey_ = graph_home::survey(whole);
    return whole;
  }
  return announced(call::read, [&] {
    graph_data share = read_share(net_, file, options);
    net_.require_same("the file",
                      std::array<std::uint64_t, 2>{share.edges.num_vertices, share.edges.directed});
    edges_listed_ = net_.sum(share.edges.sources.size());
    survey_ = survey_shares(net_, share);
    if (net_.rank() != 0) return graph_data{.edges = std::move(share.edges)};
    return share;
  });
}

graph sharded_home::build(const graph_data& start, const graph_options& options) {
  const bool directed = options.directed.value_or(start.edges.directed);
  const vertex_id count = std::max(options.num_vertices, start.edges.num_vertices);
  // An error that is thrown while the ranks are together would lose its fields.
  const std::optional<repeated_edge> repeat = announced(call::build, [&] {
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
    try {
      shards_ = std::make_unique<sharded_graph>(detail::build_narrowly(
          rows, chosen.weights, net_.sum(rows.sources.size()),
          [&](const edge_batch& batch) { return sharded_graph(ranks_, batch, chosen); }));
    } catch (const repeated_edge& pair) {
      return std::optional(pair);
    }
    shards_->erase_vertices(start.erased);
    count_memory();
    return std::optional<repeated_edge>();
  });
  if (repeat) {
    throw repeated_edge(repeat->source, repeat->target,
                        with_labels(repeat->message(), start.labels));
  }
  if (net_.rank() != 0) return graph({.device = device::cpu()});
  graph vertices({.directed = directed,
                  .weights = shards_->weights(),
                  .num_vertices = count,
                  .device = device::cpu()});
  vertices.erase_vertices(start.erased);
  return vertices;
}

changes sharded_home::apply(graph& vertices, const update_batch& batch) {
  // mpirun signals every rank, and rank 0 may still need the others to save a checkpoint.
  if (net_.rank() != 0) catch_stop_signals();
  changes made = announced(call::apply, [&] {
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
  if (net_.rank() != 0) return made;
  vertices.add_vertices(shards_->id_bound() - vertices.id_bound());
  if (vertices.num_vertices() < shards_->num_vertices()) {
    // A dropped loop brings its vertex back, and no edge.
    for (const auto* ends : {&batch.sources, &batch.targets}) {
      vertices.apply(
          {.sources = *ends, .targets = *ends, .kinds = batch.kinds, .drop_loops = true});
    }
  }
  return made;
}

void sharded_home::count_memory() { memory_bytes_ = net_.sum(shards_->memory().held); }

edge_counts sharded_home::counts(const graph& /*vertices*/) {
  return {shards_->num_edges(), shards_->num_loops(), memory_bytes_};
}

/// An undirected edge is there only at its smaller end.
edge_list sharded_home::own_edges() const {
  const coo_arrays arcs = shards_->own_arcs();
  graph_data own{.edges = {.sources = arcs.sources.to_host(), .targets = arcs.targets.to_host()}};
  detail::visit_array(arcs.weights, [&](const auto& all) { own.edges.weights = all.to_host(); });
  if (!shards_->directed()) detail::keep_edges_if(own, std::less_equal<>());
  return std::move(own.edges);
}

graph_data sharded_home::copy_out(const graph& vertices, vertex_labels labels) {
  edge_list edges = announced(call::copy_out, [&] {
    edge_list all = own_edges();
    const detail::route way = net_.to_one(0, all.sources.size());
    const auto collect = [&](auto& values) { values = net_.send_to_host(way, values.data()); };
    collect(all.sources);
    collect(all.targets);
    detail::visit_array(all.weights, collect);
    return all;
  });
  graph_data data = export_graph(vertices, std::move(labels));
  edges.num_vertices = data.edges.num_vertices;
  edges.directed = data.edges.directed;
  data.edges = detail::merge_repeats({.edges = std::move(edges)}).data.edges;
  return data;
}

std::vector<std::uint32_t> sharded_home::degrees(const graph& /*vertices*/) {
  return announced(call::degrees, [&] { return shards_->gather(shards_->degrees()); });
}

std::optional<weighted_edge> sharded_home::find_bad_weight(const graph& /*vertices*/) {
  const auto found = announced(call::find_bad_weight,
                               [&] { return net_.all_gather(first_bad_weight(own_edges())); });
  return std::ranges::min(found, {}, [](const std::optional<weighted_edge>& edge) {
    return edge ? std::pair(edge->source, edge->target) : std::pair(no_vertex, no_vertex);
  });
}

void sharded_home::validate(const graph& /*vertices*/) {
  announced(call::validate, [&] { shards_->validate(); });
}

template <class T>
device_array<T> sharded_home::gathered(const device_array<T>& by_row) const {
  return {device::cpu(), std::span<const T>(shards_->gather(by_row))};
}

/// By row, from rank 0's. Ids past its end get 0, and if it is empty so is the result.
std::vector<double> sharded_home::scattered(std::span<const double> by_id) const {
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

bfs_result sharded_home::bfs(const graph& /*vertices*/, vertex_id source,
                             const bfs_options& options) {
  return announced(call::bfs, [&] {
    const bfs_options chosen = from_first(net_, options);
    const bfs_result own = vespid::bfs(*shards_, from_first(net_, source), chosen);
    return bfs_result{gathered(own.depth),
                      chosen.parents ? gathered(own.parent) : device_array<vertex_id>()};
  });
}

shortest_paths_result sharded_home::shortest_paths(const graph& /*vertices*/, vertex_id source,
                                                   const shortest_paths_options& options) {
  return announced(call::shortest_paths, [&] {
    const shortest_paths_options chosen = from_first(net_, options);
    const auto own = vespid::shortest_paths(*shards_, from_first(net_, source), chosen);
    return shortest_paths_result{gathered(own.distance),
                                 chosen.parents ? gathered(own.parent) : device_array<vertex_id>()};
  });
}

components_result sharded_home::components(const graph& /*vertices*/) {
  return announced(call::components, [&] {
    const components_result own = connected_components(*shards_);
    return components_result{gathered(own.label), own.count};
  });
}

pagerank_result sharded_home::pagerank(const graph& /*vertices*/, const pagerank_options& options) {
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
