// LDBC Graphalytics: the edges in NAME.e, the vertices in NAME.v, and facts in NAME.properties.

#include <algorithm>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/records.hpp>

namespace vespid::detail {
namespace {

namespace fs = std::filesystem;

struct properties {
  bool directed = false;
  std::optional<std::uint64_t> vertices;
  std::optional<std::uint64_t> edges;
};

properties read_properties(byte_source source) {
  const text_file file(source);
  properties found;
  for (lines in = file.head(); const auto line = in.next_data();) {
    const std::size_t sign = line->rest().find_first_of("=:");
    const std::string_view key = trim(line->rest().substr(0, sign));
    fields value(line->rest().substr(sign + 1));
    if (key.ends_with(".meta.vertices")) {
      found.vertices = take_number<std::uint64_t>(in, value, "the number of vertices");
    } else if (key.ends_with(".meta.edges")) {
      found.edges = take_number<std::uint64_t>(in, value, "the number of edges");
    } else if (key.ends_with(".directed")) {
      const std::string_view answer = value.next();
      if (!is_one_of(answer, "true false"))
        in.fail("expected true or false, not {}", quote(answer));
      found.directed = is_word(answer, "true");
    }
  }
  return found;
}

void read_vertices(byte_source source, labelled_edges& all) {
  text_file file(source);
  file.expect_rows(blanks);
  label_interner::batch labels;
  std::vector<vertex_id> tokens;
  std::string scratch;
  for (std::string storage; auto in = file.next_piece(storage);) {
    while (auto cells = in->next_row(blanks)) {
      labels.add(label_from(*in, take_cell(*in, *cells), scratch));
    }
    labels.resolve(all.labels, tokens);
    move_to_end(tokens, all.mentioned, 0);
  }
}

// Reads the edges again, since their lines' numbers were not kept.
[[noreturn]] void fail_on_unlisted(const text_file& edges, const read_options& options,
                                   const std::string& label, const fs::path& vertex_file) {
  std::uint64_t line = 0;
  if (!edges.source().is_pipe()) {
    byte_source source = edges.source().open_beside(edges.source().path());
    text_file file(source);
    const record_layout layout = find_table_layout(file, options);
    record_parser parser(layout);
    std::string storage;
    for (auto in = file.next_piece(storage); in && line == 0; in = file.next_piece(storage)) {
      for (record found; line == 0 && parser.next(*in, found);) {
        if (found.source == label || found.target == label) line = in->line_number();
      }
    }
  }
  edges.fail(line, "vertex {} is not in {}; {} reads the edges alone", quote(label),
             vertex_file.string(), option("format", "edges"));
}

void check_count(const text_file& file, std::optional<std::uint64_t> declared, std::uint64_t found,
                 std::string_view what) {
  if (!declared || *declared == found) return;
  file.fail(0, "its .properties file declares {} {}, but there are {}; is a file cut off?",
            *declared, what, found);
}

fs::path companion_name(const fs::path& edges, std::string_view extension) {
  return without_codec_extension(edges).replace_extension(extension);
}

// Graphalytics' programs hold an id in 64 bits, with or without a sign.
text_list graphalytics_ids(graph_output& out, const vertex_labels& labels) {
  for (vertex_id v = 0; v < labels.size(); ++v) {
    if (labels.numeric() && parse_number<std::int64_t>(labels[v]).value_or(-1) >= 0) continue;
    out.note_renumbering(labels);
    return cells_for({1, labels.size()});
  }
  return cells_for(labels);
}

}  // namespace

std::optional<fs::path> graphalytics_companion(const byte_source& edges,
                                               std::string_view extension) {
  fs::path plain = companion_name(edges.path(), extension);
  if (edges.has_beside(plain)) return plain;
  for (const codec& known : codecs) {
    fs::path packed = fs::path(plain).concat(known.extension);
    if (edges.has_beside(packed)) return packed;
  }
  return std::nullopt;
}

graph_data read_graphalytics(text_file& file, const read_options& options) {
  const byte_source& source = file.source();
  const std::optional<fs::path> vertex_file = graphalytics_companion(source, ".v");
  if (!vertex_file && source.is_member() && !source.can_open_beside()) {
    file.fail(0,
              "its .v file can be read only if the archive is given by its name; {} "
              "reads it alone",
              option("format", "edges"));
  }
  if (!vertex_file)
    file.fail(0, "it has no .v file beside it; {} reads it alone", option("format", "edges"));
  const std::optional<fs::path> facts_file = graphalytics_companion(source, ".properties");
  const properties facts =
      facts_file ? read_properties(source.open_beside(*facts_file)) : properties{};

  labelled_edges all{.share = options.share};
  read_vertices(source.open_beside(*vertex_file), all);
  const record_layout layout = find_table_layout(
      file, options, {column_role::source, column_role::target, column_role::weight});
  if (layout.can_erase())
    file.fail(0, "its rows cannot erase edges; {} lets them", option("format", "edges"));
  parse_records(file, layout, options, all);
  all.number_vertices(file);

  std::vector<bool> listed(all.data.labels.size());
  for (const vertex_id v : all.mentioned) listed[v] = true;
  for (vertex_id v = 0; v < listed.size(); ++v) {
    if (!listed[v]) fail_on_unlisted(file, options, all.data.labels[v], *vertex_file);
  }
  check_count(file, facts.vertices, listed.size(), "vertices");
  check_count(file, facts.edges, all.listed, "edges");
  all.data.edges.directed = facts.directed;
  return std::move(all.data);
}

void write_graphalytics(graph_output& out, const edge_list& edges, const vertex_labels& labels) {
  if (out.path().extension() != ".e") {
    out.refuse("Graphalytics is three plain files, so the name must end in .e");
  }
  refuse_loops(out, edges, "Graphalytics");
  refuse_infinities(out, edges, "Graphalytics");
  const text_list cells = graphalytics_ids(out, labels);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("{} {}", cells[edges.sources[i]], cells[edges.targets[i]]);
    out.print_value(' ', weight_at(edges, i));
    out.write("\n");
  }

  output_file vertices(companion_name(out.path(), ".v"));
  for (std::size_t v = 0; v < cells.size(); ++v) vertices.print("{}\n", cells[v]);

  output_file facts(companion_name(out.path(), ".properties"));
  const std::string name = out.path().stem();
  std::string key = name;
  std::ranges::replace_if(key, [](char c) { return c <= ' ' || c == '=' || c == ':'; }, '_');
  const auto print_fact = [&](std::string_view fact, const auto& value) {
    facts.print("graph.{}.{} = {}\n", key, fact, value);
  };
  print_fact("vertex-file", name + ".v");
  print_fact("edge-file", name + ".e");
  print_fact("meta.vertices", edges.num_vertices);
  print_fact("meta.edges", edges.sources.size());
  print_fact("directed", edges.directed);
  if (has_weights(edges)) {
    print_fact("edge-properties.names", "weight");
    print_fact("edge-properties.types", "real");
  }

  for (output_file* part : {static_cast<output_file*>(&out), &vertices, &facts}) part->finish();
  vertices.commit();
  facts.commit();
}

}  // namespace vespid::detail
