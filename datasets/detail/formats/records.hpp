// Gathers the edges of a file whose vertices have any labels, such as an edge list or an update
// stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/labels/label_interner.hpp>
#include <vespid/datasets/detail/tables/record_parser.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/graph_data.hpp>

namespace vespid::detail {

/// Edges whose ends are still tokens.
struct labelled_edges {
  edge_share share;
  label_interner labels;
  graph_data data;
  std::vector<vertex_id> mentioned;  ///< Vertices that exist even if no edge names them.
  std::vector<update_kind> kinds;    ///< Empty unless the layout can erase.

  std::uint64_t listed = 0;  ///< How many edges there are, with those of other shares.
  /// By token, whether an edge of any share names that small number. The interner knows the rest.
  std::vector<bool> named;
  std::uint64_t first_comment_among_numbers = 0;  ///< Its line, or 0.

  /// For a parser, as it meets each edge. `chosen` stays empty if there is only one share.
  void choose(std::string_view source, std::string_view target, edge_choice& chosen) const {
    if (share.count > 1) chosen.push_back(keeps(share, source, target) ? 1 : 0);
  }
  /// Moves the piece's chosen edges here, and keeps the vertices of the others.
  void take(edge_list& piece, const edge_choice& chosen, double pieces);
  /// Turns the tokens into vertex ids.
  void number_vertices(text_file& file, bool bipartite = false);
};

/// Adds the file's records.
void parse_records(text_file& file, const record_layout& layout, const read_options& options,
                   labelled_edges& all);
/// The whole graph; with erasures, the one that it ends with.
graph_data read_records(text_file& file, const record_layout& layout, const read_options& options);

}  // namespace vespid::detail
