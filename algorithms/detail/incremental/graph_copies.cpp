#include <vespid/algorithms/detail/incremental/graph_copies.hpp>

#include <cstddef>
#include <mutex>
#include <variant>

#include <vespid/graph/detail/graph_access.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct transposed_copy {
  std::optional<graph> lists;
  std::optional<std::uint64_t> batch;  ///< The original's last that it has. Unset after a failure.
};

graph transpose_of(const graph& original) {
  const coo_arrays arcs = original.to_coo();
  edge_batch all{.sources = arcs.targets, .targets = arcs.sources};
  if (const auto* narrow = std::get_if<device_array<float>>(&arcs.weights)) all.weights = *narrow;
  if (const auto* wide = std::get_if<device_array<double>>(&arcs.weights)) all.weights = *wide;
  return graph(all, {.directed = true,
                     .weights = original.weights(),
                     .num_vertices = original.id_bound(),
                     .device = original.device()});
}

void apply_reversed(graph& copy, const graph_step& step) {
  auto sources = make_array<vertex_id>(step.arcs);
  auto targets = make_array<vertex_id>(step.arcs);
  auto weights = make_array<double>(step.arcs);
  const auto kinds =
      tabulate<update_kind>(step.arcs, [step, source = sources.data(), target = targets.data(),
                                        weight = weights.data()] VESPID_DEVICE(std::size_t i) {
        source[i] = target_of(step.keys[i]);
        target[i] = source_of(step.keys[i]);
        weight[i] = step.weight_after(i);
        return step.kinds[i] == change_kind::erased ? update_kind::erase : update_kind::insert;
      });
  copy.apply({.sources = sources, .targets = targets, .weights = weights, .kinds = kinds});
}

void catch_up(transposed_copy& copy, const graph& original, const graph_step& step) {
  const std::uint64_t batch = graph_access::version(original).batch;
  const std::optional<std::uint64_t> known = std::exchange(copy.batch, std::nullopt);
  if (!known || *known + 1 < batch || !copy.lists || copy.lists->weights() != original.weights()) {
    copy.lists.reset();
    copy.lists = transpose_of(original);
  } else {
    copy.lists->add_vertices(original.id_bound() - copy.lists->id_bound());
    if (*known < batch && step.arcs > 0) apply_reversed(*copy.lists, step);
  }
  copy.batch = batch;
}

graph without_directions(const graph& original) {
  const coo_arrays arcs = original.to_coo();
  return graph(edge_batch{.sources = arcs.sources, .targets = arcs.targets},
               {.directed = false,
                .weights = weight_type::none,
                .num_vertices = original.id_bound(),
                .device = original.device()});
}

}  // namespace

std::optional<graph_ref> in_edge_supply::after(const graph& g, const graph_step& step) {
  graph_view view = graph_access::view(g);
  if (view.has_in_edges) return graph_ref(view);

  graph_attachments& shared = graph_access::attachments(g);
  const std::scoped_lock lock(shared.mutex);
  if (!copy_) copy_ = shared.transposed_copy.lock();
  if (!copy_) shared.transposed_copy = copy_ = std::make_shared<transposed_copy>();
  auto& copy = *static_cast<transposed_copy*>(copy_.get());
  const bool is_current =
      copy.batch == graph_access::version(g).batch && copy.lists.value().id_bound() == g.id_bound();
  try {
    if (!is_current) catch_up(copy, g, step);
  } catch (const out_of_memory&) {
    copy.lists.reset();
    return std::nullopt;
  }
  view.in = graph_access::view(copy.lists.value()).out;
  view.has_in_edges = true;
  return graph_ref(view);
}

undirected_copy::undirected_copy(const graph& original) : copy_(without_directions(original)) {}

graph_step undirected_copy::follow(const graph_ref& original, const graph_step& step) {
  copy_.add_vertices(original.id_bound() - copy_.id_bound());
  auto sources = make_array<vertex_id>(step.arcs);
  auto targets = make_array<vertex_id>(step.arcs);
  const auto kinds = tabulate<update_kind>(
      step.arcs,
      [=, source = sources.data(), target = targets.data()] VESPID_DEVICE(std::size_t i) {
        const vertex_id u = source[i] = source_of(step.keys[i]);
        const vertex_id v = target[i] = target_of(step.keys[i]);
        const bool joined = step.kinds[i] != change_kind::erased || original.find(v, u) != no_slot;
        return joined ? update_kind::insert : update_kind::erase;
      });
  last_ = copy_.apply({.sources = sources, .targets = targets, .kinds = kinds});
  return graph_step::of(last_);
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
