// The vertices of a file that declares them, and may give each a name beside its id.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/labels/label_table.hpp>
#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/graph_data.hpp>

namespace vespid::detail {

/// Numbers a file's ids from 0, as they are first met.
class vertex_numbers {
 public:
  /// Fails, about this line, unless the id can be a label.
  vertex_id add(std::string_view id, const text_file& file, std::uint64_t line);
  [[nodiscard]] const text_list& ids() const { return table_.texts(); }
  [[nodiscard]] vertex_id size() const { return static_cast<vertex_id>(ids().size()); }

 private:
  label_table table_;
};

/// The values of one attribute, such as `label`, that might serve as the vertices' labels.
class vertex_names {
 public:
  /// An empty name is none.
  void set(vertex_id v, std::string_view name);
  [[nodiscard]] bool empty() const { return owners_.empty(); }
  /// By vertex. One that has no name gets an empty one.
  [[nodiscard]] text_list in_order(vertex_id vertices) const;

 private:
  text_list names_;
  std::vector<vertex_id> owners_;
};

/// Makes names[v] the label of v, and renumbers the vertices in the order of their labels. It
/// returns false, and changes nothing, unless all the names are labels and no two are alike.
bool label_vertices(graph_data& data, const text_list& names);

/// Labels them by the first of `choices` that will do, and else by their ids, with a notice.
void label_vertices(graph_data& data, std::initializer_list<const vertex_names*> choices,
                    const vertex_numbers& numbers, text_file& file);

void note_unfit_names(text_file& file);

}  // namespace vespid::detail
