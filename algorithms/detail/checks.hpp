// Checks on what is in device memory. Each throws invalid_input, naming the first fault.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/graph/graph.hpp>

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Each of `vertices` must be in the graph. `role` is what the message calls one.
void check_vertices(const graph_ref& graph, std::span<const vertex_id> vertices,
                    std::string_view role);

/// Makes the same check of vertices in any memory, and gives a byte for each id: 1 for those
/// listed.
device_array<std::uint8_t> vertex_marks_of(const graph& g, std::span<const vertex_id> vertices,
                                           std::string_view role);
/// The vertices that a caller has chosen, or else all: checked, ascending, and each once.
device_array<vertex_id> chosen_vertices(const graph& g,
                                        std::optional<std::span<const vertex_id>> chosen);

/// Each vertex's label, in device memory, must be below id_bound().
void check_labels(const graph_ref& graph, const vertex_id* label);

struct weight_survey {
  static constexpr std::uint64_t no_arc = ~std::uint64_t{0};

  std::uint64_t first_bad = no_arc;  ///< The source, then the target.
  double weight = 1;                 ///< That arc's; if there is none, what check_weights returns.
  double greatest = 1;
};

/// check_weights without the throw.
weight_survey survey_weights(const graph_ref& graph);

/// No weight may be negative or infinite. Returns about the geometric mean of the positive ones, or
/// 1 if there are none.
double check_weights(const graph_ref& graph, std::string_view algorithm);

/// Makes the same check. Returns 1 without weights, and 0 if none is positive.
double greatest_weight(const graph_ref& graph, std::string_view algorithm);

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
