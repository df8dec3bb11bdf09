#include <vespid/algorithms/detail/checks.hpp>

#include <cmath>
#include <limits>
#include <string>

#include <vespid/algorithms/detail/reduce_lists.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {
namespace {

struct weight_census {
  static constexpr std::uint64_t no_arc = ~std::uint64_t{0};
  /// Keeps the exponent and eight more bits, which grow much as the logarithm does.
  static constexpr int dropped_bits = 44;

  std::uint64_t first_bad = no_arc;  ///< The source, then the target.
  std::uint64_t positive = 0;
  std::uint64_t logarithms = 0;
  double greatest = 0;

  VESPID_HOST_DEVICE weight_census operator+(const weight_census& other) const {
    return {minimum{}(first_bad, other.first_bad), positive + other.positive,
            logarithms + other.logarithms, maximum{}(greatest, other.greatest)};
  }
};

weight_census checked_census(const graph_ref& graph, std::string_view algorithm) {
  const auto census = sum_lists<weight_census, weight_census>(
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

  if (census.first_bad != weight_census::no_arc) {
    const auto source = static_cast<vertex_id>(census.first_bad >> 32);
    const auto target = static_cast<vertex_id>(census.first_bad);
    const auto weight =
        evaluate<double>([=] VESPID_DEVICE() { return graph.weight(graph.find(source, target)); });
    refuse_weight(source, target, weight, algorithm);
  }
  return census;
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
  if (first_bad == count) return;
  throw invalid_input(std::string(role) + " " + std::to_string(read_back(&vertices[first_bad])) +
                      " is not a vertex of the graph");
}

double check_weights(const graph_ref& graph, std::string_view algorithm) {
  if (graph.weights() == weight_type::none) return 1;
  const weight_census census = checked_census(graph, algorithm);
  if (census.positive == 0) return 1;
  return same_bits<double>(census.logarithms / census.positive << weight_census::dropped_bits);
}

double greatest_weight(const graph_ref& graph, std::string_view algorithm) {
  return checked_census(graph, algorithm).greatest;
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
