#include <vespid/graph/events/detail/presence.hpp>

#include <algorithm>
#include <memory>

#include <vespid/graph/detail/erased_vertices.hpp>
#include <vespid/graph/detail/graph_access.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

struct flips {
  vertex_id went = 0;
  vertex_id came = 0;

  VESPID_HOST_DEVICE flips operator+(const flips& other) const {
    return {went + other.went, came + other.came};
  }
};

struct presence_bits {
  index_view indexes[index_count];
  vertex_set_view declared;
  std::uint32_t* absent;

  presence_bits(const store& own, std::uint32_t* bits)
      : declared(own.declared->view()), absent(bits) {
    const events_view events = own.view();
    for (std::size_t i = 0; i < index_count; ++i) indexes[i] = events.indexes[i];
  }

  /// Any number of threads may settle one vertex. Only one of them counts its flip.
  [[nodiscard]] VESPID_DEVICE flips settle(vertex_id v) const {
    bool is_present = declared.contains(v);
    for (const index_view& index : indexes) is_present = is_present || index.row(v).degree > 0;
    std::uint32_t& word = absent[v / 32];
    const std::uint32_t bit = 1U << v % 32;
    if (((atomic_load(word) & bit) == 0) == is_present) return {};
    if (is_present) return {.came = (atomic_and(word, ~bit) & bit) != 0 ? 1U : 0U};
    return {.went = (atomic_or(word, bit) & bit) == 0 ? 1U : 0U};
  }
};

/// Settles the ends of some events, and the ids from `first` up to `bound`.
flips settle_vertices(const presence_bits& bits, const log_view& log,
                      std::span<const log_slot> slots, vertex_id first, vertex_id bound) {
  const std::size_t events = slots.size();
  return detail::reduce(
      events + (bound - first), flips{}, [=, slot = slots.data()] VESPID_DEVICE(std::size_t i) {
        if (i >= events) return bits.settle(static_cast<vertex_id>(first + (i - events)));
        return bits.settle(log.sources[slot[i]]) + bits.settle(log.targets[slot[i]]);
      });
}

void count_flips(store& own, vertex_id old_absent, flips found) {
  if (found.went == 0 && found.came == 0) return;
  graph_access::engine(own.pairs).count_erased(old_absent + found.went - found.came);
}

}  // namespace

presence_update::presence_update(store& own, vertex_id id_bound)
    : own_(own),
      absent_(graph_access::engine(own.pairs).erased_bits(id_bound)),
      old_bound_(own.pairs.id_bound()),
      old_absent_(old_bound_ - own.pairs.num_vertices()) {}

void presence_update::settle(std::span<const log_slot> slots) const {
  count_flips(
      own_, old_absent_,
      settle_vertices({own_, absent_}, own_.log.view, slots, old_bound_, own_.pairs.id_bound()));
}

void presence_update::settle_all() const {
  count_flips(own_, old_absent_,
              settle_vertices({own_, absent_}, own_.log.view, {}, 0, own_.pairs.id_bound()));
}

}  // namespace VESPID_BACKEND

template <>
void run_declare(this_backend /*on*/, store& own, std::span<const vertex_id> vertices,
                 vertex_id count, vertex_id least_bound) {
  const vertex_id old_bound = own.pairs.id_bound();
  const std::size_t given = vertices.size();
  const auto listed = tabulate<vertex_id>(
      given + count, [=, vertex = vertices.data()] VESPID_DEVICE(std::size_t i) {
        return i < given ? vertex[i] : static_cast<vertex_id>(old_bound + (i - given));
      });
  if (listed.empty() && least_bound <= old_bound) return;
  const vertex_id* const vertex = listed.data();
  const vertex_id greatest = detail::reduce(
      listed.size(), vertex_id{0}, [=] VESPID_DEVICE(std::size_t i) { return vertex[i]; },
      maximum{});
  if (greatest == no_vertex) refuse_vertex("the vertex", greatest);
  const vertex_id bound = std::max({old_bound, least_bound, greatest + 1});

  auto declared = std::make_shared<const vertex_set>(with_vertices(*own.declared, listed, bound));
  graph_engine& engine = graph_access::engine(own.pairs);
  std::uint32_t* const absent = engine.erased_bits(bound);
  const vertex_id old_absent = old_bound - own.pairs.num_vertices();
  engine.cover_vertices(bound);
  own.declared = std::move(declared);
  const presence_bits bits(own, absent);
  count_flips(own, old_absent,
              settle_vertices(bits, own.log.view, {}, old_bound, bound) +
                  detail::reduce(given, flips{}, [=] VESPID_DEVICE(std::size_t i) {
                    return bits.settle(vertex[i]);
                  }));
}

template <>
device_array<vertex_id> run_absent_vertices(this_backend /*on*/, const graph_ref& graph,
                                            std::span<const vertex_id> left_out) {
  const vertex_set excepted =
      left_out.empty() ? vertex_set{} : with_vertices({}, left_out, graph.id_bound());
  return select<vertex_id>(
      graph.id_bound(),
      [graph, set = excepted.view()] VESPID_DEVICE(std::size_t i) {
        const auto v = static_cast<vertex_id>(i);
        return !graph.contains(v) && !set.contains(v);
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
}

}  // namespace vespid::detail::events
