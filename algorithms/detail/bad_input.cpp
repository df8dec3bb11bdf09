#include <vespid/algorithms/detail/bad_input.hpp>

#include <fmt/core.h>

#include <vespid/graph/errors.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {

void require(bool holds, std::string_view name, double value, std::string_view rule) {
  if (!holds) throw invalid_input(fmt::format("{} is {}, but it must be {}", name, value, rule));
}

void require_entries(std::string_view name, std::size_t entries, std::size_t expected,
                     std::string_view each) {
  if (entries == expected) return;
  throw invalid_input(fmt::format("{} must have one entry for each {}, which makes {}, not {}",
                                  name, each, expected, entries));
}

void require_directed(bool directed, std::string_view algorithm) {
  if (directed) return;
  throw invalid_input(
      compose("{} needs a directed graph; see {}", algorithm, option("directed", true)));
}

void require_along_arcs(bool directed, arc_direction direction, std::string_view search) {
  if (!directed || direction == arc_direction::out) return;
  throw invalid_input(
      compose("{} only follows the arcs, so it needs {}", search, option("direction", "out")));
}

void refuse_edge(vertex_id source, vertex_id target, std::string_view fault) {
  throw invalid_input(compose("the edge from {} to {} {}", message::vertex{.id = source},
                              message::vertex{.id = target}, fault));
}

void refuse_weight(vertex_id source, vertex_id target, double weight, std::string_view algorithm) {
  throw bad_weight(
      source, target, weight,
      compose("the edge from {} to {} has the weight {}, but {} needs weights that are "
              "finite and not negative",
              message::vertex{.id = source}, message::vertex{.id = target}, weight, algorithm));
}

}  // namespace vespid::detail
