// Refuses to write what a format's own tools do not accept.

#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>

namespace vespid::detail {

void refuse_loops(const graph_output& out, const edge_list& edges, std::string_view format) {
  if (std::ranges::equal(edges.sources, edges.targets, std::not_equal_to<>())) return;
  out.refuse(compose("{} allows no loops; {} leaves them out", format, option("drop_loops", true)));
}

void refuse_infinities(const graph_output& out, const edge_list& edges, std::string_view format) {
  visit_array(edges.weights, [&](const auto& weights) {
    if (std::ranges::none_of(weights, [](double weight) { return std::isinf(weight); })) return;
    out.refuse(fmt::format("{} allows no infinite weights; GraphML and Matrix Market do", format));
  });
}

void refuse_weights(const graph_output& out, const edge_list& edges, std::string_view format,
                    std::int64_t least, std::int64_t most) {
  visit_array(edges.weights, [&](const auto& weights) {
    for (const double weight : weights) {
      const bool in_range =
          weight >= static_cast<double>(least) && weight <= static_cast<double>(most);
      if (in_range && weight == std::trunc(weight)) continue;
      out.refuse(
          compose("{} takes only whole weights from {} to {}, and one is {}; scale them, write "
                  "Matrix Market, or leave them out with {}",
                  format, least, most, weight, option("unweighted", true)));
    }
  });
}

}  // namespace vespid::detail
