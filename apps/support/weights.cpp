#include "weights.hpp"

#include <fmt/core.h>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/error.hpp>

#include "graph_home.hpp"

namespace vespid::app {

void naming_bad_weights(const graph& g, const vertex_labels& labels, std::string_view algorithm,
                        const std::function<void()>& run) {
  try {
    run();
  } catch (const invalid_input&) {
    const std::optional<weighted_edge> bad = home().find_bad_weight(g);
    if (!bad) throw;
    throw invalid_input(
        fmt::format("the edge from {} to {} has the weight {}, but {} needs weights that are "
                    "finite and not negative; --unweighted ignores them",
                    detail::quote(labels[bad->source]), detail::quote(labels[bad->target]),
                    bad->weight, algorithm));
  }
}

}  // namespace vespid::app
