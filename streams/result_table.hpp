// A whole result, in a form that any front end can hand on or write without knowing the algorithm.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <vespid/algorithms/incremental/changed_answers.hpp>
#include <vespid/streams/facts.hpp>
#include <vespid/streams/graph_backend.hpp>

namespace vespid {

using result_values = std::variant<std::span<const std::uint32_t>, std::span<const std::uint64_t>,
                                   std::span<const double>>;

/// A value for each row, in host or device memory that the column does not own. A row has none if
/// its value is no_vertex, `unreached` or an infinite distance, or if there are no values at all.
struct result_column {
  enum class meaning : std::uint8_t { number, distance, vertex };

  std::string_view name;     ///< As the algorithm's result has it, such as "label".
  std::string_view heading;  ///< As a file has it, such as "component".
  result_values values;
  meaning holds = meaning::number;
};

struct vertex_pairs {
  std::span<const vertex_id> sources;
  std::span<const vertex_id> targets;
};

struct result_table {
  std::vector<result_column> columns;
  facts details;  ///< The result's single values, such as a count.
  /// In host memory. If set, there is a row for each of these pairs, and not for each vertex.
  std::optional<vertex_pairs> pairs;

  /// A copy of a column's values. Throws invalid_input if no column has this name.
  template <class T>
  [[nodiscard]] std::vector<T> on_host(std::string_view name) const {
    return detail::copy_to_host(std::get<std::span<const T>>(column(name).values));
  }
  [[nodiscard]] const result_column& column(std::string_view name) const;
};

/// An incremental object's changed_answers, whatever their type. It lasts until the next update.
struct changed_table {
  std::span<const vertex_id> vertex;
  result_values old_values;
  result_values new_values;
  /// Set for components and communities.
  std::function<std::vector<group_event>()> history;
};

/// Writes CSV, with a row for each pair or each vertex that is not erased. But a .graphml or .gml
/// file gets the graph, with the columns as attributes. Returns notices, as write_graph does.
std::vector<message> write_results(const std::filesystem::path& file, const result_table& results,
                                   graph_backend& g, const vertex_labels& labels);
/// Whether write_results gives this file the graph. Throws invalid_input if its name is that of a
/// format which cannot hold results.
bool holds_graph_and_results(const std::filesystem::path& file);

}  // namespace vespid
