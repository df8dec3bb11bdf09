#include <vespid/datasets/detail/formats/named_vertices.hpp>

#include <algorithm>

#include <vespid/datasets/detail/labels/label_interner.hpp>
#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {

vertex_id vertex_numbers::add(std::string_view id, const text_file& file, std::uint64_t line) {
  if (id.empty()) file.fail(line, "a vertex id is missing");
  if (id.size() > longest_label) {
    file.fail(line, "the id {} is longer than the limit of {} bytes", quote(id), longest_label);
  }
  if (size() == no_vertex) file.fail(line, "it passes the limit of {} vertices", no_vertex);
  return table_.add(id, label_table::hash_of(id));
}

void vertex_names::set(vertex_id v, std::string_view name) {
  if (name.empty()) return;
  names_.push_back(name);
  owners_.push_back(v);
}

text_list vertex_names::in_order(vertex_id vertices) const {
  std::vector<std::string_view> by_vertex(vertices);
  for (std::size_t i = 0; i < owners_.size(); ++i) by_vertex[owners_[i]] = names_[i];
  text_list names;
  for (const std::string_view name : by_vertex) names.push_back(name);
  return names;
}

bool label_vertices(graph_data& data, const text_list& names) {
  constexpr std::size_t batch_size = std::size_t{1} << 14;
  label_interner interner;
  label_interner::batch batch;
  std::vector<vertex_id> tokens;
  std::vector<vertex_id> renumbered;
  for (std::size_t v = 0; v < names.size(); ++v) {
    if (names[v].empty() || names[v].size() > longest_label) return false;
    batch.add(names[v]);
    if ((v + 1) % batch_size != 0 && v + 1 != names.size()) continue;
    batch.resolve(interner, tokens);
    renumbered.insert(renumbered.end(), tokens.begin(), tokens.end());
    tokens.clear();
  }
  vertex_labels labels = std::move(interner).finish({renumbered});
  if (labels.size() != names.size()) return false;

  data.labels = std::move(labels);
  for (auto* ends : {&data.edges.sources, &data.edges.targets}) {
    for (vertex_id& v : *ends) v = renumbered[v];
  }
  return true;
}

void label_vertices(graph_data& data, std::initializer_list<const vertex_names*> choices,
                    const vertex_numbers& numbers, text_file& file) {
  for (const vertex_names* names : choices) {
    if (!names->empty() && label_vertices(data, names->in_order(numbers.size()))) return;
  }
  if (!std::ranges::all_of(choices, &vertex_names::empty)) note_unfit_names(file);
  label_vertices(data, numbers.ids());
}

void note_unfit_names(text_file& file) {
  file.note(0, "not every vertex has a label of its own, so the vertices keep the file's ids");
}

}  // namespace vespid::detail
