#include <vespid/algorithms/detail/many_searches.hpp>

#include <algorithm>

#include <vespid/algorithms/detail/serial/host_copy.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// A CPU does best with a batch whose arrays fit its cache. A GPU needs a wide frontier.
constexpr std::size_t most_visits = this_backend::kind == device_kind::cpu ? 1 << 18 : 1 << 26;
/// This bounds the queue of slices, which has room for all the arcs of all the copies.
constexpr std::uint64_t most_copied_arcs = std::uint64_t{1} << 32;

/// Returns false if patience runs out.
template <class Rule>
bool spread_in_copies(const disjoint_copies& graph, const Rule& rule, const vertex_id* source,
                      float host_time) {
  const patience left = run_patiently(
      graph, rule, patience(graph, host_time),
      [source] VESPID_DEVICE(traversal<Rule, disjoint_copies> & walk, patience & own) {
        own.spread(walk, walk.graph.copies, [&](std::size_t copy) {
          const auto visit = static_cast<vertex_id>(copy * walk.graph.stride + source[copy]);
          return labelled<typename Rule::label_type>{visit, 0};
        });
      });
  return !left.ran_out();
}

/// Overwrites the labels of each copy with the results of search(lists, source), on the host.
template <class Label, class Search>
void search_on_host(const disjoint_copies& graph, std::span<const vertex_id> sources, Label* labels,
                    const Search& search) {
  const host_copy copy(graph.one, true);
  for (const vertex_id& source : copy.places_of(sources)) {
    copy.write_by_id(search(copy.lists(), std::span(&source, 1)), labels);
    labels += graph.stride;
  }
}

void place_by_id(const search_batch& batch, search_totals* by_id) {
  const auto totals = batch.totals();
  for_each(totals.size(), [=, source = batch.sources.data(), total = totals.data()]
           VESPID_DEVICE(std::size_t i) { by_id[source[i]] = total[i]; });
}

}  // namespace

device_array<search_totals> search_batch::totals() const {
  constexpr std::size_t part_length = 4096;
  const std::size_t parts = divide_up(table.graph.stride, part_length);
  auto by_part = make_array<search_totals>(sources.size() * parts);
  search_totals* const part_total = by_part.data();
  for_each_group(by_part.size(), [=, found = table] VESPID_DEVICE(group lanes, std::size_t i) {
    const std::size_t first = i / parts * found.graph.stride;
    const std::size_t begin = i % parts * part_length;
    const std::size_t end = minimum{}(begin + part_length, std::size_t{found.graph.stride});
    search_totals own;
    for (std::size_t v = begin + lanes.rank(); v < end; v += group::size) {
      const double far = found[static_cast<vertex_id>(first + v)];
      if (far == no_distance) continue;
      own = own + search_totals{far, far > 0 ? 1 / far : 0, far, static_cast<vertex_id>(v), 1};
    }
    own = reduce_lanes(lanes, own);
    if (lanes.rank() == 0) part_total[i] = own;
  });
  return tabulate<search_totals>(sources.size(), [=] VESPID_DEVICE(std::size_t search) {
    search_totals all;
    for (std::size_t part = 0; part < parts; ++part) all = all + part_total[search * parts + part];
    return all;
  });
}

many_searches::many_searches(const graph& g, arc_direction direction, bool use_weights)
    : lists_(g, direction, use_weights), stride_(round_up(std::max(g.id_bound(), 1U), 32U)) {
  require(stride_ > 0, "the number of ids", g.id_bound(), "below 2^32 - 32 for many searches");
  batch_size_ = std::max<std::size_t>(
      std::min(most_visits / stride_, most_copied_arcs / (lists_.ref().num_arcs() + 1)), 1);
  if (lists_.ref().weights() != weight_type::none) step_ = distance_step(g, lists_.ref());
}

search_batch many_searches::search(std::span<const vertex_id> sources) const {
  const disjoint_copies graph{lists_.ref(), stride_, static_cast<std::uint32_t>(sources.size())};
  search_batch batch{sources, {graph, nullptr, nullptr}};
  if (graph.one.weights() == weight_type::none) {
    batch.depths = make_filled(graph.id_bound(), unreached);
    batch.table.depth = batch.depths.data();
    if (!spread_in_copies(graph, depth_rule{{batch.depths.data()}, unreached}, sources.data(),
                          patience::plain_search)) {
      search_on_host(graph, sources, batch.depths.data(), [](const host_lists& lists, auto source) {
        return serial::depths(lists, source, unreached);
      });
    }
  } else {
    batch.distances = make_filled(graph.id_bound(), distance_rule::no_path);
    batch.table.distance = batch.distances.data();
    if (!spread_in_copies(graph, distance_rule{batch.distances.data(), graph.one, step_},
                          sources.data(), patience::heap_search)) {
      search_on_host(
          graph, sources, batch.distances.data(),
          [](const host_lists& lists, auto source) { return serial::distances(lists, source); });
    }
  }
  return batch;
}

void many_searches::for_each_batch(std::span<const vertex_id> sources,
                                   const std::function<void(const search_batch&)>& consume) {
  std::size_t done = 0;
  const progress_counter counter("sources", done, sources.size());
  while (done < sources.size()) {
    const std::size_t count = std::min(batch_size_, sources.size() - done);
    try {
      consume(search(sources.subspan(done, count)));
      done += count;
    } catch (const out_of_memory&) {
      if (count == 1) throw;
      batch_size_ = count / 2;
    }
  }
}

device_array<search_totals> many_searches::totals_by_id(std::span<const vertex_id> sources) {
  auto all = make_filled(lists_.ref().id_bound(), search_totals{});
  for_each_batch(sources, [&](const search_batch& batch) { place_by_id(batch, all.data()); });
  return all;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
