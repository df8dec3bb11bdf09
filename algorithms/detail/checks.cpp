#include <vespid/algorithms/detail/checks.hpp>

#include <cmath>
#include <limits>

#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/graph/errors.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct weight_census {
  /// Keeps the exponent and eight more bits, which grow much as the logarithm does.
  static constexpr int dropped_bits = 44;

  std::uint64_t first_bad = weight_survey::no_arc;  ///< The source, then the target.
  std::uint64_t positive = 0;
  std::uint64_t logarithms = 0;
  double greatest = 0;

  VESPID_HOST_DEVICE weight_census operator+(const weight_census& other) const {
    return {minimum{}(first_bad, other.first_bad), positive + other.positive,
            logarithms + other.logarithms, maximum{}(greatest, other.greatest)};
  }
};

weight_census take_census(const graph_ref& graph) {
  return sum_lists<weight_census, weight_census>(
      list_set(graph),
      [graph] VESPID_DEVICE(std::size_t, arc a) {
        const double weight = graph.weight(a.slot);
        weight_census own;
        if (weight < 0 || weight > std::numeric_limits<double>::max()) {
          own.first_bad = std::uint64_t{a.source} << 32 | a.target;
        } else if (weight > 0) {
          own.positive = 1;
          own.greatest = weight;
          own.logarithms = same_bits<std::uint64_t>(weight) >> weight_census::dropped_bits;
        }
        return own;
      },
      [] VESPID_DEVICE(std::size_t, weight_census total) { return total; });
}

weight_survey accepted(const weight_survey& survey, std::string_view algorithm) {
  if (survey.first_bad == weight_survey::no_arc) return survey;
  refuse_weight(static_cast<vertex_id>(survey.first_bad >> 32),
                static_cast<vertex_id>(survey.first_bad), survey.weight, algorithm);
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
  const weight_census census = take_census(graph);
  if (census.first_bad != weight_survey::no_arc) {
    const auto source = static_cast<vertex_id>(census.first_bad >> 32);
    const auto target = static_cast<vertex_id>(census.first_bad);
    const auto weight =
        evaluate<double>([=] VESPID_DEVICE() { return graph.weight(graph.find(source, target)); });
    return {census.first_bad, weight};
  }
  if (census.positive == 0) return {.greatest = 0};
  const std::uint64_t mean = census.logarithms / census.positive << weight_census::dropped_bits;
  return {.weight = same_bits<double>(mean), .greatest = census.greatest};
}

double check_weights(const graph_ref& graph, std::string_view algorithm) {
  return accepted(survey_weights(graph), algorithm).weight;
}

double greatest_weight(const graph_ref& graph, std::string_view algorithm) {
  return accepted(survey_weights(graph), algorithm).greatest;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
