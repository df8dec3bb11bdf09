// The formats that have a record a row, under any labels: edge lists and update streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/labels/label_interner.hpp>
#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/datasets/graph_data.hpp>

namespace vespid::detail {

/// What a file's opening says about its rows.
struct record_layout {
  char separator = blanks;
  bool directed = false;
  bool unweighted = false;

  // An update stream's.
  bool is_stream = false;
  bool allows_bits = false;            ///< Whether 1 and 0 stand for + and -.
  bool erasures_have_weights = false;  ///< They may, under a header that names one.
  vertex_id declared_vertices = 0;     ///< Those from 0 up to this exist from the start.

  // An edge list's.
  std::vector<column_role> columns;
  std::size_t least_columns = 0;  ///< That a row must have.
  bool allows_more_columns = false;
  bool has_unread_columns = false;
  bool decimal_commas = false;
  bool bipartite = false;
  bool negative_weight_erases = false;
  std::string header;  ///< Rows like it are passed over, since files get joined end to end.
  std::optional<std::uint64_t> stated_records;  ///< As a comment has it.
  std::optional<std::uint64_t> second_number;   ///< Of a first row that may really be `n m`.

  [[nodiscard]] bool has(column_role role) const {
    return std::ranges::find(columns, role) != columns.end();
  }
  [[nodiscard]] bool can_erase() const {
    return is_stream || negative_weight_erases || has(column_role::sign);
  }
};

// Both leave the file at its first record. `unnamed` gives the roles of columns without a header.
record_layout find_table_layout(text_file& file, const read_options& options,
                                std::vector<column_role> unnamed = {});
record_layout find_stream_layout(text_file& file, const read_options& options);

/// Whether one of the opening comments starts with the word "directed", as SNAP's do.
bool says_directed(lines head);

/// The role of a column that a header calls so. "sign" gives none, since it may stand for trust.
std::optional<column_role> role_named(std::string_view name);
/// Whether there are one source, one target, and no other role twice.
bool describes_an_edge(const std::vector<column_role>& columns);

/// A line's first cell, before its separator is known.
inline std::string_view first_cell(const fields& line) {
  const std::string_view text = line.rest().substr(line.rest().starts_with('"') ? 1 : 0);
  return text.substr(0, text.find_first_of(line.rest().starts_with('"') ? "\"" : " \t,;|"));
}
inline bool is_sign(std::string_view cell) { return cell == "+" || cell == "-"; }
/// People also type "+1 2".
inline bool starts_with_sign(std::string_view cell) { return is_sign(cell.substr(0, 1)); }

struct record {
  update_kind kind = update_kind::insert;
  std::string_view source;
  std::string_view target;
  std::optional<double> weight;
  double time = 0;
};

class record_parser {
 public:
  explicit record_parser(const record_layout& layout) : layout_(layout) {}

  /// False if the lines hold no more. The labels last until the next call.
  bool next(lines& in, record& found);

 private:
  void parse_columns(const lines& in, row cells, record& found);
  void parse_update(const lines& in, row cells, record& found);
  [[noreturn]] void fail_on_width(const lines& in, const row& cells) const;

  const record_layout& layout_;
  std::string source_;
  std::string target_;
};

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

  /// For a parser, as it meets each edge. `chosen` stays empty if there is only one share.
  void choose(std::string_view source, std::string_view target, edge_choice& chosen) const {
    if (share.count > 1) chosen.push_back(keeps(share, source, target) ? 1 : 0);
  }
  /// Moves the piece's chosen edges here, and keeps the vertices of the others.
  void take(edge_list& piece, const edge_choice& chosen, double pieces);
  /// Turns the tokens into vertex ids.
  void number_vertices(text_file& file);
};

/// Adds the file's records.
void parse_records(text_file& file, const record_layout& layout, labelled_edges& all);
/// The whole graph; with erasures, the one that it ends with.
graph_data read_records(text_file& file, const record_layout& layout, const read_options& options);

}  // namespace vespid::detail
