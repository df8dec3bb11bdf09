// What --verify does with a tracker's result. These checks are serial, start from the edges as they
// were read, and share no code with the algorithms.
#pragma once

#include <string_view>

#include <vespid/streams/tracker.hpp>

namespace vespid::app {

struct tracked_result {
  const tracked_graph& graph;
  const named_options& options;
  const result_table& table;
  const edge_list& edges;  ///< The graph's, each once and in order.

  template <class T>
  [[nodiscard]] T detail(std::string_view key) const {
    return std::get<T>(value_of(table.details, key));
  }
};

/// Throws error, saying what is wrong.
using verifier = void (*)(const tracked_result&);

/// Throws bad_option if there is no serial method for this tracker.
verifier verifier_for(std::string_view tracker);

}  // namespace vespid::app
