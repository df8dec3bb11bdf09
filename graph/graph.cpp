#include <vespid/graph/graph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <utility>

#include <vespid/graph/detail/building.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/graph/detail/graph_engine.hpp>
#include <vespid/graph/detail/queries.hpp>
#include <vespid/graph/detail/row_checks.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using detail::dispatch;
using detail::graph_access;

std::atomic<std::uint64_t> graphs_made = 0;

// The options of the empty graph that takes these edges. Its vertices come with them.
graph_options with_first_edges(graph_options options, const edge_batch& edges) {
  options.num_vertices = 0;
  const weight_type first = detail::first_weights(edges);
  if (!options.weights && first != weight_type::none) options.weights = first;
  return options;
}

changes apply_batch(detail::graph_engine& engine, const edge_batch& batch, update_kind only_kind,
                    stream work, vertex_id id_limit = no_vertex) {
  const std::size_t count = batch.sources.size();
  if (count > max_batch_size) {
    throw invalid_input(
        fmt::format("a batch holds at most {} updates, not {}", max_batch_size, count));
  }
  // dispatch would wait for the device a second time, which a small batch would notice.
  const detail::device_scope scope(engine.shape().where);
  scope->wait_for(work);
  detail::staging copies(engine.shape().where);
  detail::batch_view view = stage_batch(copies, engine.shape(), batch, 0, count);
  view.only_kind = only_kind;
  view.id_limit = id_limit;
  view.logs_values = true;
  return engine.apply(view);
}

// Calls visit(backend, part) for each part of the rows in turn, and at least once.
template <class Visit>
void for_each_part(const detail::graph_shape& shape, const edge_batch& rows, stream work,
                   Visit visit) {
  const std::size_t count = rows.sources.size();
  for (std::size_t first = 0; first == 0 || first < count; first += detail::part_rows) {
    dispatch(shape.where, work, [&](auto on) {
      detail::staging copies(shape.where);
      visit(on,
            stage_batch(copies, shape, rows, first, std::min(detail::part_rows, count - first)));
    });
  }
}

void require_distinct_pairs(const graph& g, const edge_batch& edges, std::uint64_t kept_rows) {
  const auto mark_arcs = [&](bool both_ways) {
    detail::arc_marks marks;
    detail::arc_key least = detail::no_key;
    for_each_part(detail::graph_access::shape(g), {edges.sources, edges.targets, edges.weights},
                  nullptr, [&](auto on, const detail::batch_view& part) {
                    least = std::min(least, run_mark_arcs(on, g.ref(), marks, part, both_ways));
                  });
    return least;
  };
  const auto repeat = detail::find_repeated_edge(
      {kept_rows, g.num_edges(), g.num_arcs(), detail::has_times(edges), mark_arcs}, g.directed());
  if (repeat) throw repeated_edge(*repeat);
}

// An array for a graph's weights, and what an export needs in order to fill it.
weight_array room_for_weights(const graph& g, const detail::graph_view& view,
                              detail::arc_outputs& outputs) {
  const auto make = [&]<class T>(T) {
    device_array<T> weights(g.device(), g.num_arcs());
    outputs.values = weights.data();
    outputs.column = view.out.values[0];
    outputs.width = sizeof(T);
    return weight_array(std::move(weights));
  };
  if (g.weights() == weight_type::none) return {};
  return g.weights() == weight_type::float32 ? make(float{}) : make(double{});
}

device_array<std::uint64_t> export_arcs(const graph& g, const detail::arc_outputs& outputs) {
  return dispatch(g.device(), nullptr, [&](auto on) { return run_export(on, g.ref(), outputs); });
}

edge_pairs list_changes(const detail::change_log* log, change_kind kind) {
  if (log == nullptr) return {};
  return dispatch(log->keys.device(), nullptr,
                  [&](auto on) { return run_list_changes(on, *log, kind); });
}

}  // namespace

detail::graph_shape detail::shape_of(const graph_options& options) {
  const bool directed = options.directed.value_or(false);
  return {.where = options.device,
          .directed = directed,
          .in_edges = directed && options.in_edges,
          .weights = options.weights.value_or(weight_type::none),
          .weights_chosen = options.weights.has_value(),
          .columns = checked_columns(options.columns),
          .max_memory = options.max_memory.value_or(std::numeric_limits<std::size_t>::max())};
}

const detail::graph_shape& detail::graph_access::shape(const graph& g) {
  return g.engine_->shape();
}

detail::graph_engine& detail::graph_access::engine(graph& g) {
  g.attachments_->copies.clear();
  return *g.engine_;
}

std::uint64_t detail::graph_access::vertex_edits(const graph& g) {
  return g.engine_->counts().vertex_edits;
}

detail::graph_view detail::graph_access::view(const graph& g) { return g.engine_->view(); }

detail::graph_attachments& detail::graph_access::attachments(const graph& g) {
  return *g.attachments_;
}

std::span<column_spec> detail::graph_access::columns(graph& g) { return g.engine_->columns(); }

void detail::graph_access::retype(graph& g, const edge_batch& every_edge) {
  const column_span& values = every_edge.columns.front();
  column_type& type = columns(g)[g.column_index(values.name())].type;
  const column_type old_type = std::exchange(type, values.type());
  try {
    apply_batch(*g.engine_, every_edge, update_kind::insert, nullptr);
  } catch (...) {
    type = old_type;
    throw;
  }
}

changes detail::graph_access::apply(graph& g, const batch_view& batch) {
  return g.numbered(engine(g).apply(batch));
}

changes detail::graph_access::apply(graph& g, const edge_batch& batch, update_kind only_kind,
                                    vertex_id id_limit) {
  return g.numbered(apply_batch(engine(g), batch, only_kind, nullptr, id_limit));
}

edge_pairs changes::inserted_edges() const {
  return list_changes(log_.get(), change_kind::inserted);
}
edge_pairs changes::erased_edges() const { return list_changes(log_.get(), change_kind::erased); }
edge_pairs changes::changed_edges() const { return list_changes(log_.get(), change_kind::changed); }

change_table changes::table() const {
  if (log_ == nullptr) return {};
  return dispatch(log_->keys.device(), nullptr,
                  [&](auto on) { return run_tabulate_changes(on, *log_); });
}

graph::graph(const graph_options& options)
    : engine_(dispatch(options.device, nullptr,
                       [&](auto on) { return make_engine(on, detail::shape_of(options)); })),
      attachments_(std::make_unique<detail::graph_attachments>()),
      version_{.graph = ++graphs_made} {
  engine_->share_budget([engine = engine_.get(), attached = attachments_.get()] {
    return engine->memory().held + attached->bytes();
  });
  add_vertices(options.num_vertices);
}

graph graph::from_list(const edge_list& edges, graph_options options) {
  options.directed = options.directed.value_or(edges.directed);
  options.num_vertices = std::max(options.num_vertices, edges.num_vertices);
  return graph(edge_batch{.sources = edges.sources,
                          .targets = edges.targets,
                          .weights = edges.weights,
                          .duplicates = edges.duplicates},
               options);
}

graph::graph(const edge_batch& edges, const graph_options& options, stream work)
    : graph(with_first_edges(options, edges)) {
  const detail::graph_shape& shape = engine_->shape();
  const bool refuses_repeats = needs_distinct_pairs(edges, shape);
  std::uint64_t kept_rows = edges.sources.size();
  for_each_part(shape, edges, work, [&](auto on, detail::batch_view part) {
    keep_latest_times(part, shape);
    part.least_id_bound = options.num_vertices;
    if (part.first_number == 0) {
      engine_->build(part);
    } else {
      engine_->apply(part);
    }
    if (refuses_repeats && edges.drop_loops) kept_rows -= run_count_loops(on, part);
  });
  engine_->release_scratch();
  if (refuses_repeats) require_distinct_pairs(*this, edges, kept_rows);
}

graph::graph(const graph& original, std::unique_ptr<detail::graph_engine> frozen)
    : engine_(std::move(frozen)),
      attachments_(std::make_unique<detail::graph_attachments>()),
      version_(original.version_) {
  attachments_->vertex_columns = original.attachments_->vertex_columns;
}

graph::graph(graph&&) noexcept = default;
graph& graph::operator=(graph&&) noexcept = default;
graph::~graph() = default;

changes graph::apply(const edge_batch& batch, stream work) {
  return numbered(apply_batch(graph_access::engine(*this), batch, update_kind::insert, work));
}

changes graph::insert_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                            weight_span weights, stream work) {
  return apply({.sources = sources, .targets = targets, .weights = weights}, work);
}

changes graph::erase_edges(std::span<const vertex_id> sources, std::span<const vertex_id> targets,
                           stream work) {
  return numbered(apply_batch(graph_access::engine(*this), {.sources = sources, .targets = targets},
                              update_kind::erase, work));
}

vertex_id graph::add_vertices(vertex_id count) {
  const vertex_id first = id_bound();
  if (count > no_vertex - first) {
    throw invalid_input(fmt::format("cannot add {} vertices to {}: a graph has at most {}", count,
                                    first, no_vertex));
  }
  dispatch(device(), nullptr,
           [&](auto) { graph_access::engine(*this).cover_vertices(first + count); });
  return first;
}

changes graph::erase_vertices(std::span<const vertex_id> vertices, stream work) {
  return numbered(dispatch(device(), work, [&](auto) {
    detail::staging copies(device());
    auto columns_left = attachments_->columns_without(vertices);
    changes made = graph_access::engine(*this).erase_vertices(copies.bring(vertices));
    attachments_->vertex_columns = std::move(columns_left);
    return made;
  }));
}

void graph::add_categories(std::string_view name, std::span<const std::string> texts) {
  detail::append_categories(engine_->columns()[column_index(name)], texts);
}

changes graph::numbered(changes made) {
  ++version_.batch;
  made.version_ = version_;
  return made;
}

void graph::compact() {
  dispatch(device(), nullptr, [&](auto) { graph_access::engine(*this).compact(); });
}

graph graph::snapshot() const {
  return {*this, dispatch(device(), nullptr, [&](auto) { return engine_->snapshot(); })};
}

void graph::validate() const {
  dispatch(device(), nullptr, [&](auto) { engine_->validate(); });
}

device graph::device() const noexcept { return engine_->shape().where; }
bool graph::is_snapshot() const noexcept { return engine_->is_snapshot(); }
bool graph::directed() const noexcept { return engine_->shape().directed; }
weight_type graph::weights() const noexcept { return engine_->shape().weights; }
const std::vector<column_spec>& graph::columns() const noexcept { return engine_->shape().columns; }
vertex_id graph::id_bound() const noexcept { return engine_->counts().id_bound; }
std::uint64_t graph::num_arcs() const noexcept { return engine_->counts().arcs; }
std::uint64_t graph::num_loops() const noexcept { return engine_->counts().loops; }
graph_ref graph::ref() const noexcept { return graph_ref(engine_->view()); }

memory_usage graph::memory() const noexcept {
  memory_usage usage = engine_->memory();
  usage.held += attachments_->bytes();
  return usage;
}

std::size_t graph::column_index(std::string_view name) const {
  return detail::find_column(columns(), name);
}

vertex_id graph::num_vertices() const noexcept {
  return id_bound() - engine_->counts().erased_vertices;
}

std::uint64_t graph::num_edges() const noexcept {
  return directed() ? num_arcs() : (num_arcs() + num_loops()) / 2;
}

bool graph::has_vertex(vertex_id v) const {
  if (num_vertices() == id_bound()) return v < id_bound();
  return dispatch(device(), nullptr, [&](auto on) { return run_has_vertex(on, ref(), v); });
}

device_array<std::uint8_t> graph::has_edges(std::span<const vertex_id> sources,
                                            std::span<const vertex_id> targets, stream work) const {
  detail::require_length("targets", targets.size(), sources.size());
  return dispatch(device(), work, [&](auto on) {
    detail::staging copies(device());
    return run_has_edges(on, ref(), copies.bring(sources), copies.bring(targets));
  });
}

device_array<std::uint32_t> graph::degrees() const {
  return dispatch(device(), nullptr, [&](auto on) { return run_degrees(on, ref()); });
}

csr_arrays graph::to_csr() const {
  csr_arrays csr{.targets = {device(), num_arcs()}};
  detail::arc_outputs outputs{.targets = csr.targets.data()};
  csr.weights = room_for_weights(*this, engine_->view(), outputs);
  csr.offsets = export_arcs(*this, outputs);
  return csr;
}

coo_arrays graph::to_coo() const {
  coo_arrays coo{.sources = {device(), num_arcs()}, .targets = {device(), num_arcs()}};
  detail::arc_outputs outputs{.sources = coo.sources.data(), .targets = coo.targets.data()};
  coo.weights = room_for_weights(*this, engine_->view(), outputs);
  export_arcs(*this, outputs);
  return coo;
}

void graph::export_column(std::string_view name, std::size_t width, column_type type,
                          void* values) const {
  const std::size_t index = detail::find_column(columns(), name, width, type);
  export_arcs(*this, {.values = values,
                      .column = ref().column<std::byte>(index),
                      .width = static_cast<std::uint32_t>(width)});
}

}  // namespace vespid
