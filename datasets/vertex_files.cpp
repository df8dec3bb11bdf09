#include <vespid/datasets/vertex_files.hpp>

#include <cmath>
#include <functional>
#include <unordered_map>

#include <vespid/datasets/detail/text/values.hpp>

namespace vespid {
namespace {

using detail::lines;
using row_reader = std::function<void(const lines&, vertex_id, detail::cell)>;

char separator_in(lines head) {
  for (const char separator : {'\t', ';', ','}) {
    auto first = lines(head).next_row(separator, [](const detail::row& marked) {
      return marked.may_be_data() && marked.fits(2);
    });
    if (first) first->next();
    if (first && !first->empty()) return separator;
  }
  return detail::blanks;
}

vertex_id vertex_in(const lines& in, detail::cell named, const vertex_labels& labels) {
  std::string scratch;
  const std::string_view label = detail::label_from(in, named, scratch);
  const std::optional<vertex_id> v = labels.find(label);
  if (!v) in.fail("{} is not a vertex of the graph", detail::quote(label));
  return *v;
}

// A misspelt first id must not pass for a header, so only the usual names do.
bool is_header(detail::cell first, const vertex_labels& labels) {
  return !labels.find(first.text) &&
         detail::is_one_of(first.text, "vertex node id source src from first");
}

void read_rows(const std::string& name, const vertex_labels& labels, const row_reader& read) {
  detail::byte_source source(name);
  detail::text_file file(source);
  const char separator = separator_in(file.head());
  file.expect_rows(separator);
  const auto starts_with_vertex = [&](detail::row marked) {
    return marked.fits(2) && labels.find(marked.next().text);
  };
  bool is_first = true;
  std::string storage;
  while (auto in = file.next_piece(storage)) {
    while (auto cells = in->next_row(separator, starts_with_vertex)) {
      const detail::cell first = detail::take_cell(*in, *cells);
      if (std::exchange(is_first, false) && is_header(first, labels)) continue;
      const detail::cell second = detail::take_cell(*in, *cells);
      if (second.text.empty() || !cells->empty()) {
        in->fail("expected two columns, but found {}", detail::quote(cells->text()));
      }
      read(*in, vertex_in(*in, first, labels), second);
    }
  }
}

void read_each_once(const std::string& name, const vertex_labels& labels, const row_reader& read) {
  std::vector<bool> seen(labels.size());
  read_rows(name, labels, [&](const lines& in, vertex_id v, detail::cell value) {
    if (seen[v]) in.fail("{} is listed twice", detail::quote(labels[v]));
    seen[v] = true;
    read(in, v, value);
  });
}

}  // namespace

std::vector<double> read_vertex_numbers(const std::string& file, const vertex_labels& labels) {
  std::vector<double> numbers(labels.size());
  read_each_once(file, labels, [&](const lines& in, vertex_id v, detail::cell value) {
    numbers[v] = detail::weight_from(in, value.text);
    if (!std::isfinite(numbers[v])) in.fail("{} is not finite", detail::quote(value.text));
  });
  return numbers;
}

std::vector<vertex_id> read_vertex_groups(const std::string& file, const vertex_labels& labels) {
  std::vector<vertex_id> groups(labels.size(), no_vertex);
  std::unordered_map<std::string, vertex_id> first_with;
  read_each_once(file, labels, [&](const lines& /*in*/, vertex_id v, detail::cell value) {
    groups[v] = first_with.try_emplace(std::string(value.text), v).first->second;
  });
  return groups;
}

edge_list read_vertex_pairs(const std::string& file, const vertex_labels& labels) {
  edge_list pairs;
  read_rows(file, labels, [&](const lines& in, vertex_id v, detail::cell other) {
    pairs.sources.push_back(v);
    pairs.targets.push_back(vertex_in(in, other, labels));
  });
  return pairs;
}

}  // namespace vespid
