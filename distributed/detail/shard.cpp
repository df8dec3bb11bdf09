// A batch's way through the ranks:
//
//   1 check    each rank checks the updates that it brought, and all settle on one form for them
//   2 send     each arc goes to the owner of its source, in one all-to-all
//   3 plan     each store orders, searches and plans as it does alone
//   4 agree    nothing is modified before this step, and nothing can fail after it
//   5 commit
#include <vespid/distributed/detail/shard.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include <vespid/distributed/detail/batch_steps.hpp>
#include <vespid/graph/detail/batch/bad_update.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

/// What a rank tells the others of the updates that it brought.
struct batch_header {
  std::uint64_t count = 0;
  vertex_id id_bound = 0;
  batch_form form;
};

batch_form form_of(const batch_view& batch, const graph_shape& shape) {
  batch_form form{batch.kinds != nullptr, batch.only_kind, batch.duplicates, batch.given_weights};
  for (std::size_t c = 0; c < max_value_columns; ++c) {
    if (batch.columns[c] != nullptr) form.column_widths[c] = shape.columns[c].width;
    form.column_types[c] = batch.column_types[c];
  }
  form.latest = batch.latest;
  return form;
}

/// The header of all ranks' updates together. Ranks that brought none have no say.
batch_header join(const std::vector<batch_header>& headers) {
  batch_header all;
  std::size_t first = 0;
  for (std::size_t rank = 0; rank < headers.size(); ++rank) {
    const auto& [count, id_bound, form] = headers[rank];
    if (count == 0) continue;
    if (all.count == 0) all.form = headers[first = rank].form;
    const auto require = [&](bool holds, const char* what) {
      if (holds) return;
      throw invalid_input(
          fmt::format("the batches of ranks {} and {} differ in {}", first, rank, what));
    };
    require(form.duplicates == all.form.duplicates, "`duplicates`");
    require((form.weights == weight_type::none) == (all.form.weights == weight_type::none),
            "whether they have weights");
    require(std::ranges::equal(form.column_widths, all.form.column_widths), "their columns");
    require(std::ranges::equal(form.column_types, all.form.column_types), "their columns' types");
    all.form.has_kinds |= form.has_kinds || form.only_kind != all.form.only_kind;
    all.form.weights = std::max(all.form.weights, form.weights);
    all.count += count;
    all.id_bound = std::max(all.id_bound, id_bound);
  }
  return all;
}

// A lone rank has nothing to send, and so its store is an ordinary graph's.
graph_shape shape_of_shard(const network& net, const sharded_graph_options& options) {
  graph_shape shape = shape_of({.directed = options.directed || net.size() > 1,
                                .weights = options.weights,
                                .columns = options.columns,
                                .max_memory = options.max_memory,
                                .device = net.device()});
  shape.foreign_targets = net.size() > 1;
  return shape;
}

std::uint64_t fingerprint(std::span<const std::string> texts) {
  std::uint64_t hash = 0;
  for (const std::string& text : texts) hash = mix(hash + std::hash<std::string>{}(text));
  return hash;
}

template <class Run>
auto on_device(const network& net, Run run) {
  return dispatch(net.device(), nullptr, run);
}

// The store numbers an update by its place among those that arrived, which means nothing to a user.
[[noreturn]] void name_edge(const bad_update& problem, const shard_ref& own,
                            const batch_view& arrived) {
  const auto read = [&](const vertex_id* ids) {
    return copy_to_host(std::span(ids + problem.index, 1)).front();
  };
  throw invalid_input(compose("the update from {} to {} {}",
                              message::vertex{.id = own.vertex(read(arrived.sources))},
                              message::vertex{.id = read(arrived.targets)}, problem.reason));
}

}  // namespace

erased_set erased_set::with(std::span<const vertex_id> vertices, bool erased, vertex_id id_bound,
                            device where) const {
  erased_set changed{.words = words, .bound = id_bound, .count = count};
  changed.words.resize(divide_up(id_bound, 32U));
  for (const vertex_id v : vertices) {
    if (changed.contains(v) == erased) continue;
    changed.words[v / 32] ^= 1U << v % 32;
    erased ? ++changed.count : --changed.count;
  }
  changed.device_words = {where, std::span<const std::uint32_t>(changed.words)};
  return changed;
}

shard::shard(std::shared_ptr<network> net, const sharded_graph_options& options)
    : net_(std::move(net)), directed_(options.directed) {
  std::vector<std::uint64_t> facts{options.directed, options.num_vertices,
                                   options.weights.has_value(),
                                   std::uint64_t(options.weights.value_or(weight_type::none))};
  for (const column_spec& column : checked_columns(options.columns)) {
    facts.insert(facts.end(), {column.width, std::uint64_t(column.type),
                               column.unit ? std::uint64_t(*column.unit) + 1 : 0,
                               fingerprint(std::array{column.name, column.zone}),
                               fingerprint(column.categories)});
  }
  net_->require_same("a graph's direction, weights, columns and number of vertices", facts);
  store_ =
      on_device(*net_, [&](auto on) { return make_engine(on, shape_of_shard(*net_, options)); });
  apply({}, options.num_vertices);
}

shard_ref shard::ref() const {
  return {.view = store_->view(),
          .partition = vertex_partition(net_->size()),
          .rank = net_->rank(),
          .id_bound = id_bound_,
          .num_vertices = id_bound_ - erased_.count,
          .num_arcs = arcs_,
          .directed = directed_,
          .erased = erased_.view()};
}

changes shard::apply(const batch_view& batch, vertex_id least_bound) {
  const shard_ref own = ref();
  const vertex_id own_bound = on_device(*net_, [&](auto on) { return run_check_batch(on, batch); });
  const batch_header all =
      join(net_->all_gather(batch_header{batch.count, own_bound, form_of(batch, store_->shape())}));
  const vertex_id id_bound = std::max({id_bound_, least_bound, all.id_bound});

  std::optional<erased_set> erased;
  if (erased_.count > 0) {
    const auto ends =
        on_device(*net_, [&](auto on) { return run_find_revived(on, batch, own.erased); });
    const std::vector<vertex_id> revived = net_->concatenate<vertex_id>(ends);
    if (!revived.empty()) erased = erased_.with(revived, false, erased_.bound, net_->device());
  }

  arc_buffer arrived;
  batch_view updates = batch;
  if (net_->size() > 1) {
    const packed_arcs packed = on_device(*net_, [&](auto on) {
      return run_pack_arcs(on, batch, all.form, own.partition, !directed_);
    });
    arrived = packed.arcs.send(*net_, packed.out);
    updates = arrived.view();
  }
  if (updates.count > 2 * max_batch_size) {
    throw invalid_input(fmt::format("a batch brings one rank at most {} arcs, not {}",
                                    2 * max_batch_size, updates.count));
  }

  std::unique_ptr<graph_engine> weighted =
      store_for_first_weights(first_weights(all.form.weights, all.form.duplicates));
  std::shared_ptr<change_log> log;
  try {
    log = (weighted ? weighted : store_)
              ->apply_if_agreed(updates, own.partition.rows(own.rank, id_bound),
                                [this] { net_->agree(); });
  } catch (const bad_update& problem) {
    name_edge(problem, own, updates);
  }
  if (weighted) store_ = std::move(weighted);
  adopt_types(store_->columns(), all.form.column_types);
  if (erased) erased_ = std::move(*erased);
  id_bound_ = id_bound;
  return record(std::move(log));
}

/// A new store with weights, if the batch brings the graph its first; else null. All ranks must
/// change type, whether or not arcs reach them.
std::unique_ptr<graph_engine> shard::store_for_first_weights(weight_type weights) const {
  if (!store_->shape().gains_weights(weights)) return nullptr;
  if (arcs_ > 0) {
    throw invalid_input(
        "the batch has weights or counts its rows, but the graph's edges have none; set "
        "sharded_graph_options::weights");
  }
  graph_shape shape = store_->shape();
  shape.weights = weights;
  return on_device(*net_, [&](auto on) { return make_engine(on, shape); });
}

changes shard::record(std::shared_ptr<change_log> log) {
  const auto [arcs, loops] =
      net_->sum(log ? on_device(*net_, [&](auto on) { return run_close_log(on, ref(), *log); })
                    : arc_changes{});
  arcs_ = arcs_ + arcs.inserted - arcs.erased;
  loops_ = loops_ + loops.inserted - loops.erased;
  const auto edges_of = [&](std::uint64_t arc_count, std::uint64_t loop_count) {
    return directed_ ? arc_count : (arc_count + loop_count) / 2;
  };
  return {{edges_of(arcs.inserted, loops.inserted), edges_of(arcs.erased, loops.erased),
           edges_of(arcs.changed, loops.changed)},
          std::move(log)};
}

void shard::add_categories(std::string_view name, std::span<const std::string> texts) {
  net_->require_same("a column's name and its new categories",
                     std::array{fingerprint(std::array{std::string(name)}), fingerprint(texts)});
  column_spec& column = store_->columns()[find_column(store_->shape().columns, name)];
  column_spec longer = column;
  append_categories(longer, texts);
  net_->agree();
  column = std::move(longer);
}

arc_key shard::mark_arcs(arc_marks& marks, const batch_view& rows, bool both_ways) const {
  const shard_ref own = ref();
  const batch_form form{.weights = own.view.weights};
  return on_device(*net_, [&](auto on) {
    const packed_arcs packed = run_pack_arcs(on, rows, form, own.partition, both_ways);
    const arc_buffer arrived = packed.arcs.send(*net_, packed.out);
    const arc_key key = run_mark_arcs(on, own.lists(), marks, arrived.view(), false);
    return key == no_key ? key : key_of(own.vertex(source_of(key)), target_of(key));
  });
}

changes shard::erase_vertices(std::span<const vertex_id> vertices) {
  const std::vector<vertex_id> all = net_->concatenate<vertex_id>(copy_to_host(vertices));
  if (all.empty()) return {};
  if (const vertex_id greatest = std::ranges::max(all); greatest >= id_bound_) {
    refuse_to_erase(greatest, id_bound_);
  }
  erased_set erased = erased_.with(all, true, id_bound_, net_->device());
  const edge_pairs edges =
      on_device(*net_, [&](auto on) { return run_edges_at(on, ref(), erased.view()); });
  if (edges.sources.size() > max_batch_size) {
    throw invalid_input(
        fmt::format("those vertices have {} edges here, and a rank erases at most {}",
                    edges.sources.size(), max_batch_size));
  }
  changes made = apply({.count = edges.sources.size(),
                        .sources = edges.sources.data(),
                        .targets = edges.targets.data(),
                        .only_kind = update_kind::erase});
  erased_ = std::move(erased);
  return made;
}

}  // namespace vespid::detail
