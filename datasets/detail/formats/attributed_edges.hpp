// The edges of a file that gives each its own direction and named attributes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/labels/text_list.hpp>
#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/graph_data.hpp>
#include <vespid/datasets/read_options.hpp>

namespace vespid::detail {

/// What a file says of an attribute's values, if anything.
enum class declared_type : std::uint8_t { none, real, text };

class attributed_edges {
 public:
  attributed_edges(text_file& file, const read_options& options);

  /// Gives the edge that is added next an attribute. An empty text is no value.
  void set(std::string_view name, std::string_view text, declared_type type = declared_type::none);
  /// For the edges that have no value of their own.
  void set_default(std::string_view name, std::string_view text, declared_type type);
  /// `directed` is unset if the edge follows its graph. `line` is for errors.
  void add(vertex_id source, vertex_id target, std::optional<bool> directed, std::uint64_t line);
  [[nodiscard]] std::size_t size() const { return edges_.size(); }

  /// The graph without its labels, as the options ask for it. In a graph that has both kinds of
  /// edge, an undirected one becomes two arcs.
  graph_data finish(bool directed_by_default);

 private:
  struct edge {
    vertex_id source;
    vertex_id target;
    std::uint64_t line;
    std::optional<bool> directed;
  };

  struct attribute {
    [[nodiscard]] std::string_view at(std::size_t edge) const;

    bool is_held = false;  ///< False if no option can need its values.
    bool is_read = false;
    declared_type type = declared_type::none;
    std::string fallback;
    text_list values;  ///< By edge, up to the last that has one.
  };

  attribute& attribute_named(std::string_view name, declared_type type);
  attribute& demand(std::string_view name);
  attribute* attribute_for(column_role role);
  [[nodiscard]] std::string names_of(bool with_those_read) const;
  /// Where an edge stands in the file, for an error.
  [[nodiscard]] lines place_of(std::size_t edge) const;

  void add_ends(edge_list& list, bool directed_by_default);
  void add_weights(edge_list& list);
  void add_times(graph_data& data);
  edge_column column_named(const std::string& name);

  text_file& file_;
  const read_options& options_;
  text_origin origin_;
  std::vector<edge> edges_;
  std::vector<std::size_t> rows_;  // The edge that each row of the result comes from.
  std::map<std::string, attribute, std::less<>> attributes_;
};

}  // namespace vespid::detail
