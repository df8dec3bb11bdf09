// Update streams: `+ u v [weight]` inserts an edge, and `- u v` erases one.

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/records.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {
namespace {

// The m of a first line `# n m` is not checked: published streams differ on what it counts.
vertex_id declared_vertices(const text_file& file, const read_options& options) {
  lines in = file.head();
  std::optional<fields> line = in.next_filled();
  if (!line || !line->rest().starts_with('#')) return 0;
  fields counts(line->rest().substr(1));
  fields rest = counts;
  if (!is_integer(rest.next()) || !is_integer(rest.next()) || !rest.empty()) return 0;

  const declared_size size{.line = in.line_number(),
                           .vertices = take_vertex_count(in, counts),
                           .records = file.source().stored_size().value_or(0) / 2};
  check_vertices(file, size, options);
  return size.vertices;
}

// A stream that has been through a spreadsheet has commas or the like after its signs.
char separator_after_sign(lines in) {
  const std::optional<fields> line = in.next_data();
  if (!line) return blanks;
  const std::size_t at = line->rest().find_first_not_of("+-10\"");
  const bool is_punctuation =
      at <= 3 && std::string_view(",;|").find(line->rest()[at]) != std::string_view::npos;
  return is_punctuation ? line->rest()[at] : blanks;
}

bool heads_updates(const sampled_row& header) {
  using enum column_role;
  column_roles roles;
  for (const std::string_view name : header.cells) roles.push_back(role_of(name));
  const auto may_be = [&](std::size_t column, column_role role) {
    return roles[column] == role || roles[column] == skip;
  };
  // Another fourth column is as likely a time.
  const bool ends_well = roles.size() == 3 || (roles.size() == 4 && roles[3] == weight);
  // In a signed network, - stands for distrust and erases nothing.
  const bool starts_well = roles[0] == skip && !is_word(header.cells[0], "sign");
  return starts_well && ends_well && may_be(1, source) && may_be(2, target);
}

void take_header(const sampled_row& header, record_layout& layout) {
  if (!heads_updates(header)) {
    header.after.fail(
        "an update is '+ u v [weight]' or '- u v', but the header is {}; {} gives each "
        "column a role, as in {}",
        quote(header.whole.text()), option("columns"), option("columns", "sign,src,dst,time"));
  }
  layout.header = header.whole.text();
  layout.erasures_have_weights = header.cells.size() == 4;
}

// Leaves the file below the stream's titles and header, if it has any.
void pass_headings(text_file& file, const read_options& options, record_layout& layout) {
  const std::optional<fields> first = file.head().next_data();
  if (!first || starts_with_sign(first_cell(*first)) || is_number(first_cell(*first))) return;
  const table_head table = read_table_head(file.head(), options, 0);
  if (table.header) take_header(*table.header, layout);
  note_guesses(file, table);
  layout.separator = table.separator;
  file.start_at(table.start);
}

bool has_whole_ids(lines in, char separator) {
  for (std::size_t count = 0; count < deciding_rows; ++count) {
    std::optional<row> cells = in.next_row(separator);
    if (!cells) break;
    const std::string_view sign = cells->next().text;
    const std::string_view source = sign.size() > 1 ? sign.substr(1) : cells->next().text;
    if (!as_whole_id(source) || !as_whole_id(cells->next().text)) return false;
  }
  return true;
}

}  // namespace

record_layout find_stream_layout(text_file& file, const read_options& options) {
  // Only if the format is named do 1, 0 and `# n m` mean something: an edge list could hold them.
  const bool named = options.format.has_value();
  record_layout layout{.separator = options.separator.value_or(separator_after_sign(file.head())),
                       .directed = says_directed(file.head(), options),
                       .unweighted = options.unweighted,
                       .bipartite = options.bipartite,
                       .duplicates = on_duplicate::replace,
                       .is_stream = true,
                       .allows_bits = named,
                       .declared_vertices = named ? declared_vertices(file, options) : 0};
  pass_headings(file, options, layout);
  layout.has_whole_ids = has_whole_ids(file.head(), layout.separator);
  file.expect_rows(layout.separator);
  return layout;
}

graph_data read_updates(text_file& file, const read_options& options) {
  return read_records(file, find_stream_layout(file, options), options);
}

void write_updates(graph_output& out, const edge_list& edges, const vertex_labels& labels) {
  const text_list cells = cells_for(labels);
  print_direction(out, edges.directed);
  // A vertex exists from its first mention, and erasing an absent edge does nothing else.
  for (const vertex_id v : isolated_vertices(edges)) out.print("- {0} {0}\n", cells[v]);
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("+ {} {}", cells[edges.sources[i]], cells[edges.targets[i]]);
    out.print_value(' ', weight_at(edges, i));
    out.write("\n");
  }
}

}  // namespace vespid::detail
