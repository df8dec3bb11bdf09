// The .vespid file. docs/formats.md gives the layout, which version 1 files keep for ever.

#include <algorithm>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/detail/streams/checkpoint.hpp>

namespace vespid::detail {
namespace {

using word = std::uint64_t;

constexpr array_format native{.name = "a .vespid file", .signature = "\x89VESPID\n", .version = 1};

enum class label_form : std::uint8_t { consecutive, numbers, texts };

struct contents {
  word vertices;
  word directed;
  word weight_bytes;
  word labels;  // A label_form.
  word first_label;
  word columns;
};

vertex_labels read_text_labels(array_reader& in) {
  ascending_texts form{.all_integers = true};
  text_list& texts = form.texts;
  texts.ends = in.read<std::vector<word>>();
  texts.bytes = in.read<std::string>();
  in.check(texts.size() <= no_vertex && texts.bytes.find('\0') == std::string::npos,
           "its labels are not text");
  for (std::size_t i = 0; i < texts.size(); ++i) {
    in.check(texts.start(i) < texts.ends[i] && texts.ends[i] <= texts.bytes.size() &&
                 texts[i].size() <= longest_label,
             "a label has a wrong length");
    form.all_integers = form.all_integers && is_integer(texts[i]);
  }
  bool ascending = true;
  for (std::size_t i = 1; ascending && i < texts.size(); ++i) {
    ascending = label_precedes(texts[i - 1], texts[i], form.all_integers);
  }
  if (ascending) return label_access::make(std::move(form));

  vertex_labels labels;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    in.check(labels.add(texts[i]) == i, "two vertices have one label");
  }
  return labels;
}

vertex_labels read_labels(array_reader& in, const contents& facts) {
  if (facts.labels == static_cast<word>(label_form::texts)) return read_text_labels(in);
  if (facts.labels == static_cast<word>(label_form::consecutive)) {
    return {static_cast<std::uint32_t>(facts.first_label), static_cast<vertex_id>(facts.vertices)};
  }
  ascending_numbers form{in.read<std::vector<std::uint32_t>>()};
  in.check(std::ranges::adjacent_find(form.numbers, std::greater_equal<>()) == form.numbers.end(),
           "its labels are out of order");
  return label_access::make(std::move(form));
}

edge_column read_column(array_reader& in, edge_share share) {
  edge_column column{.name = in.read<std::string>()};
  const auto width = in.read_one<word>();
  in.check(width == 4 || width == 8, "a column has a wrong width");
  if (width == 4) {
    column.values = in.read<std::vector<std::uint32_t>>(share);
  } else {
    column.values = in.read<std::vector<std::uint64_t>>(share);
  }
  return column;
}

void write_text_labels(array_writer& arrays, const vertex_labels& labels) {
  text_list texts;
  for (vertex_id v = 0; v < labels.size(); ++v) texts.push_back(labels[v]);
  arrays.write(texts.ends);
  arrays.write(texts.bytes);
}

}  // namespace

bool is_native(byte_source& source) {
  if (is_checkpoint(source)) return true;
  const std::string_view signature = native.signature;
  const std::string_view start = source.peek(signature.size());
  if (start.empty()) return format_by_extension(source.path()) == file_format::vespid;
  if (start.size() < signature.size()) return signature.starts_with(start);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < start.size(); ++i) wrong += start[i] == signature[i] ? 0 : 1;
  return wrong <= 1;
}

graph_data read_native(byte_source& source, edge_share share) {
  if (is_checkpoint(source)) read_bookmark(source);
  array_reader in(source, native);
  const auto facts = in.read_one<contents>();
  in.check(facts.vertices <= no_vertex && facts.directed <= 1 && facts.first_label <= no_vertex &&
               facts.weight_bytes <= 8 && facts.weight_bytes % 4 == 0 &&
               facts.labels <= static_cast<word>(label_form::texts),
           "its table of contents makes no sense");

  graph_data data{.edges = {.num_vertices = static_cast<vertex_id>(facts.vertices),
                            .directed = facts.directed == 1,
                            .sources = in.read<std::vector<vertex_id>>(share),
                            .targets = in.read<std::vector<vertex_id>>(share)},
                  .format = file_format::vespid};
  if (facts.weight_bytes == 4) data.edges.weights = in.read<std::vector<float>>(share);
  if (facts.weight_bytes == 8) data.edges.weights = in.read<std::vector<double>>(share);
  data.times = in.read<std::vector<double>>(share);
  data.erased = in.read<std::vector<vertex_id>>();
  data.labels = read_labels(in, facts);
  for (word i = 0; i < facts.columns; ++i) data.columns.push_back(read_column(in, share));
  in.expect_end();

  const std::string flaw = flaw_in(data);
  in.check(flaw.empty(), flaw);
  return data;
}

void write_native(graph_output& out, const graph_data& data) {
  const auto* consecutive = label_access::as<consecutive_labels>(data.labels);
  const auto* numbers = label_access::as<ascending_numbers>(data.labels);
  label_form form = label_form::texts;
  if (consecutive != nullptr) form = label_form::consecutive;
  if (numbers != nullptr) form = label_form::numbers;
  contents facts{.vertices = data.edges.num_vertices,
                 .directed = data.edges.directed ? 1U : 0U,
                 .weight_bytes = 0,
                 .labels = static_cast<word>(form),
                 .first_label = consecutive != nullptr ? consecutive->first : 0,
                 .columns = data.columns.size()};
  visit_array(data.edges.weights, [&](const auto& all) { facts.weight_bytes = sizeof(all[0]); });

  array_writer arrays(out, native);
  arrays.write_one(facts);
  arrays.write(data.edges.sources);
  arrays.write(data.edges.targets);
  visit_array(data.edges.weights, [&](const auto& all) { arrays.write(all); });
  arrays.write(data.times);
  arrays.write(data.erased);
  if (numbers != nullptr) arrays.write(numbers->numbers);
  if (form == label_form::texts) write_text_labels(arrays, data.labels);
  for (const edge_column& column : data.columns) {
    arrays.write(column.name);
    visit_array(column.values, [&](const auto& values) {
      arrays.write_one(word{sizeof(values[0])});
      arrays.write(values);
    });
  }
}

}  // namespace vespid::detail
