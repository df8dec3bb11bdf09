#include <vespid/algorithms/detail/checks.hpp>

#include <limits>
#include <type_traits>

#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/change_log.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/errors.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

/// Works on the weights' bits. Those of valid weights are in the weights' own order, and those of
/// infinite and negative ones come after them all.
template <class Weight>
struct weight_census {
  using bits = std::conditional_t<sizeof(Weight) == 4, std::uint32_t, std::uint64_t>;
  /// Keeps the exponent and eight more bits, which grow much as the logarithm does.
  static constexpr int dropped_bits = std::numeric_limits<Weight>::digits - 9;

  std::uint64_t positive = 0;
  std::uint64_t logarithms = 0;
  bits greatest = 0;

  VESPID_DEVICE static weight_census of(Weight weight) {
    const bits own = weight == 0 ? 0 : same_bits<bits>(weight);
    return {own != 0, own >> dropped_bits, own};
  }

  VESPID_HOST_DEVICE weight_census operator+(const weight_census& other) const {
    return {positive + other.positive, logarithms + other.logarithms,
            maximum{}(greatest, other.greatest)};
  }
};

weight_survey find_first_bad(const graph_ref& graph) {
  auto least = make_filled(1, weight_survey::no_arc);
  std::uint64_t* const first = least.data();
  for_each_arc(graph, [=] VESPID_DEVICE(arc a) {
    const double weight = graph.weight(a.slot);
    const bool is_valid = weight >= 0 && weight <= std::numeric_limits<double>::max();
    if (!is_valid) lower_to(*first, key_of(a.source, a.target));
  });
  return evaluate<weight_survey>([=] VESPID_DEVICE() {
    return weight_survey{*first, graph.weight(graph.find(source_of(*first), target_of(*first)))};
  });
}

template <class Weight>
weight_survey survey_as(const graph_ref& graph) {
  using census = weight_census<Weight>;
  using bits = typename census::bits;
  const census all = sum_lists<census, census>(
      list_set(graph),
      [weight = static_cast<const Weight*>(view_of(graph).out.values[0])]
      VESPID_DEVICE(std::size_t, arc a) { return census::of(weight[a.slot]); },
      [] VESPID_DEVICE(std::size_t, census total) { return total; });
  if (all.greatest > same_bits<bits>(std::numeric_limits<Weight>::max())) {
    return find_first_bad(graph);
  }
  if (all.positive == 0) return {.greatest = 0};
  const auto mean = static_cast<bits>(all.logarithms / all.positive << census::dropped_bits);
  return {.weight = same_bits<Weight>(mean), .greatest = same_bits<Weight>(all.greatest)};
}

weight_survey accepted(const weight_survey& survey, std::string_view algorithm) {
  if (survey.first_bad == weight_survey::no_arc) return survey;
  refuse_weight(source_of(survey.first_bad), target_of(survey.first_bad), survey.weight, algorithm);
}

}  // namespace

void check_vertices(const graph_ref& graph, std::span<const vertex_id> vertices,
                    std::string_view role) {
  const std::size_t count = vertices.size();
  const std::size_t first_bad = reduce(
      count, count,
      [=, vertex = vertices.data()]
      VESPID_DEVICE(std::size_t i) { return graph.contains(vertex[i]) ? count : i; },
      minimum{});
  if (first_bad != count) refuse_vertex(role, read_back(&vertices[first_bad]));
}

device_array<std::uint8_t> vertex_marks_of(const graph& g, std::span<const vertex_id> vertices,
                                           std::string_view role) {
  staging copies(g.device());
  vertices = copies.bring(vertices);
  check_vertices(g.ref(), vertices, role);
  auto marks = make_zeros<std::uint8_t>(g.id_bound());
  for_each(vertices.size(), [vertex = vertices.data(), mark = marks.data()]
           VESPID_DEVICE(std::size_t i) { atomic_store(mark[vertex[i]], 1); });
  return marks;
}

device_array<vertex_id> chosen_vertices(const graph& g,
                                        std::optional<std::span<const vertex_id>> chosen) {
  const auto marks = chosen ? vertex_marks_of(g, *chosen, "the id") : device_array<std::uint8_t>();
  return select<vertex_id>(
      g.id_bound(),
      [graph = g.ref(), all = !chosen, mark = marks.data()] VESPID_DEVICE(std::size_t v) {
        return all ? graph.contains(static_cast<vertex_id>(v)) : mark[v] != 0;
      },
      [] VESPID_DEVICE(std::size_t v) { return static_cast<vertex_id>(v); });
}

void check_labels(const graph_ref& graph, const vertex_id* label) {
  const auto label_in_use = [=] VESPID_DEVICE(std::size_t v) {
    return graph.contains(static_cast<vertex_id>(v)) ? label[v] : 0;
  };
  const vertex_id greatest = reduce(graph.id_bound(), vertex_id{0}, label_in_use, maximum{});
  require(greatest < graph.id_bound(), "a label", greatest, "below id_bound()");
}

weight_survey survey_weights(const graph_ref& graph) {
  if (graph.weights() == weight_type::none) return {};
  return graph.weights() == weight_type::float32 ? survey_as<float>(graph)
                                                 : survey_as<double>(graph);
}

double check_weights(const graph_ref& graph, std::string_view algorithm) {
  return accepted(survey_weights(graph), algorithm).weight;
}

double greatest_weight(const graph_ref& graph, std::string_view algorithm) {
  return accepted(survey_weights(graph), algorithm).greatest;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
