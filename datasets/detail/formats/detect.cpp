// Most formats give themselves away in their first lines. METIS
// files and edge lists are both rows of numbers, and are told apart by whether the first row's
// counts fit the rest.

#include <vespid/datasets/detail/formats/detect.hpp>

#include <array>
#include <optional>

#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/metis_header.hpp>
#include <vespid/datasets/detail/formats/records.hpp>
#include <vespid/datasets/detail/io/foreign_formats.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {
namespace {

constexpr std::size_t sample_lines = 1000;

// What follows a line with an open quote may be the inside of a label, and proves nothing.
bool leaves_quote_open(const fields& line) {
  return !line.is_comment() && std::ranges::count(line.rest(), '"') % 2 == 1;
}

// Below a title such a line gets its own format's error, rather than pass for an edge.
std::optional<file_format> format_announced(lines in) {
  for (std::size_t titles = 0; titles <= most_titles;) {
    std::optional<fields> line = in.next_filled();
    if (!line) break;
    const bool is_title = !line->is_comment() && !is_word(line->rest().substr(0, 2), "c ");
    if (is_title && leaves_quote_open(*line)) break;
    titles += is_title ? 1 : 0;
    const std::string_view first = line->next();
    if (starts_matrix_market(first)) return file_format::mtx;
    if (is_word(first, "p") && is_dimacs_problem(line->next()) && line->count() == 2) {
      return file_format::dimacs;
    }
  }
  return std::nullopt;
}

// A DIMACS file whose problem line is missing, cut short or unknown must not be read as an edge
// list.
bool is_broken_dimacs(lines in, bool named_so) {
  std::optional<fields> line = in.next_data();
  bool has_remarks = false;
  for (; line && is_word(line->rest().substr(0, 1), "c"); line = in.next_data()) {
    has_remarks = has_remarks || is_word(line->next(), "c");
  }
  if (!line) return has_remarks && named_so;
  const std::string_view letter = line->next();
  const std::string_view second = line->next();
  const std::string_view third = line->next();
  if (is_word(letter, "p") && is_dimacs_problem(second)) return true;
  if (is_word(letter, "p") && !is_number(second) && is_number(third) && line->count() == 1) {
    return named_so || has_remarks;
  }
  return is_one_of(letter, "a e") && is_number(second) && is_number(third) &&
         (named_so || has_remarks);
}

bool is_update_stream(lines in) {
  bool any_plus = false;
  bool all_signed = true;
  bool quote_open = false;
  for (std::size_t count = 0; count < sample_lines && !quote_open; ++count) {
    std::optional<fields> line = in.next_data();
    if (!line) break;
    quote_open = leaves_quote_open(*line);
    const std::string_view cell = first_cell(*line);
    const std::string_view first = line->next();
    // A sign in quotes may be a name, so it counts only if every row has one.
    if (is_sign(cell) && !first.starts_with('"')) return true;
    // "+1 2" is an update, but "+4420 +4421" are telephone numbers, and "-1 2" is an edge.
    const bool plus =
        cell == "+" || (first.starts_with('+') && !line->empty() && !line->rest().starts_with('+'));
    any_plus = any_plus || plus;
    all_signed = all_signed && (plus || cell == "-" || first.starts_with('-'));
  }
  return any_plus && all_signed;
}

// As an edge list, these would join each subject to its predicate.
bool is_n_triples(lines in) {
  std::optional<fields> line = in.next_data();
  if (!line || line->count() < 4 || !trim(line->rest()).ends_with('.')) return false;
  return line->next().starts_with('<') && line->next().starts_with('<');
}

void note_member(text_file& file, const read_options& options) {
  const byte_source& source = file.source();
  if (options.member.empty() && source.members().size() > 1) {
    file.note(0, "of the archive's files, this one is taken for the graph; {} names another",
              option("member"));
  }
}

struct shape {
  std::optional<metis_header> header;  // If the first line could be one.
  std::size_t width = 0;               // Of the first line.
  std::uint64_t rows = 0;              // After the first.
  std::uint64_t blank_rows = 0;
  bool whole_file = false;
  bool ragged = false;
  bool ids_fit = true;  // Whether the rows could be lists of the header's vertices.
  bool all_start_with_bit = true;
};

std::optional<metis_header> as_metis_header(const lines& in, fields line) {
  try {
    return parse_metis_header(in, line);
  } catch (const invalid_input&) {
    return std::nullopt;
  }
}

bool could_be_neighbours(fields line, const metis_header& header) {
  for (std::uint64_t i = 0; !line.empty(); ++i) {
    const std::string_view field = line.next();
    if (i < header.vertex_values) continue;
    if (header.edge_weights && (i - header.vertex_values) % 2 == 1) continue;
    if (parse_number<std::uint64_t>(field).value_or(0) - 1 >= header.vertices) return false;
  }
  return true;
}

shape shape_of(const text_file& file) {
  shape seen;
  lines in = file.head();
  std::optional<fields> line = in.next_data();
  if (!line) return seen;
  seen.header = as_metis_header(in, *line);
  seen.width = line->count();
  while (seen.rows < sample_lines && (line = in.next())) {
    seen.blank_rows += line->empty() ? 1 : 0;
    if (line->empty() || line->is_comment()) continue;
    ++seen.rows;
    seen.ragged = seen.ragged || line->count() != seen.width;
    seen.ids_fit = seen.ids_fit && seen.header && could_be_neighbours(*line, *seen.header);
    seen.all_start_with_bit = seen.all_start_with_bit && is_one_of(line->next(), "0 1");
  }
  seen.whole_file = in.rest().empty() && file.head_is_whole_file();
  return seen;
}

// Whether the counts are those of a METIS file whose lines are all as wide as its header.
bool could_be_regular(const shape& seen, const metis_header& header) {
  if (seen.whole_file && seen.rows + seen.blank_rows < header.vertices) return false;
  const std::uint64_t rows = seen.whole_file ? seen.rows : header.vertices;
  const std::uint64_t listed = 2 * header.records * (header.edge_weights ? 2 : 1);
  return header.vertices > 1 && listed + (header.vertex_values * rows) == seen.width * rows;
}

bool is_metis(const shape& seen, std::optional<file_format> named) {
  const bool named_so = named == file_format::metis;
  if (!seen.header) return named_so && (seen.ragged || seen.rows == 0);
  const bool rows_fit = seen.rows <= seen.header->vertices;
  if (seen.ragged) return named_so || (rows_fit && seen.ids_fit);
  const bool regular = rows_fit && could_be_regular(seen, *seen.header);
  if (named_so) return regular || (rows_fit && seen.ids_fit);
  return regular && seen.ids_fit && !named;
}

// A file that fits no other format is read as an edge list. If it resembles another, the user is
// told.
void warn_of_doubts(text_file& file, const shape& seen, std::optional<file_format> named) {
  if (seen.header && seen.ragged) {
    if (seen.rows <= seen.header->vertices) {
      file.set_advice(
          compose(" (read as an edge list; if it is METIS, give {})", option("format", "metis")));
    }
  } else if (seen.header && (named == file_format::metis || is_metis(seen, std::nullopt))) {
    file.note(0, "read as an edge list; if it is METIS, give {}", option("format", "metis"));
  } else if (seen.all_start_with_bit && seen.width == 3 && seen.rows > 3) {
    file.note(0, "read as an edge list; if 1 and 0 mean insert and erase, give {}",
              option("format", "updates"));
  }
}

// In these formats the edges' values have names, which `named_columns` and `keep` may give.
std::optional<file_format> exchange_format(const lines& head, std::optional<file_format> named,
                                           const read_options& options) {
  if (starts_graphml(head.rest())) return file_format::graphml;
  if (starts_pajek(head)) return file_format::pajek;
  const bool is_cut_gml =
      named == file_format::gml && is_one_of(fields(head.rest()).next(), "creator");
  if (starts_gml(head.rest()) || is_cut_gml) return file_format::gml;
  const bool is_table = !options.columns.empty() || options.separator || options.header ||
                        options.named_columns.contains(column_role::source);
  if (!is_table && starts_sif(head, named == file_format::sif)) return file_format::sif;
  return std::nullopt;
}

bool uses_columns(file_format format) {
  using enum file_format;
  return std::ranges::count(std::array{edges, graphalytics, graphml, gml, pajek, sif}, format) > 0;
}

file_format detect_format(text_file& file, const read_options& options) {
  const byte_source& source = file.source();
  const std::optional<file_format> named = format_by_extension(source.path());
  refuse_foreign_text(file.head().rest(), source.path(), source.name());
  if (const auto exchanged = exchange_format(file.head(), named, options)) return *exchanged;
  if (const auto announced = format_announced(file.head())) return *announced;
  if (is_broken_dimacs(file.head(), named == file_format::dimacs)) return file_format::dimacs;
  if (named == file_format::graphalytics &&
      (graphalytics_companion(source, ".v") || !source.can_open_beside())) {
    return *named;
  }
  if (options.mention_columns()) return file_format::edges;
  if (is_n_triples(file.head())) {
    file.fail(0, "it is RDF triples; {} joins their subjects to their objects",
              option("columns", "src,_,dst"));
  }
  if (is_update_stream(file.head())) {
    if (named != file_format::updates) {
      file.set_advice(
          compose(" (read as updates; if it is an edge list, give {})", option("format", "edges")));
    }
    return file_format::updates;
  }
  if (named == file_format::adjacency) return *named;

  const shape seen = shape_of(file);
  if (is_metis(seen, named)) {
    if (named != file_format::metis || !seen.ragged) {
      file.set_advice(compose(" (read as METIS; if it is not, give {} or adjacency)",
                              option("format", "edges")));
    }
    return file_format::metis;
  }
  warn_of_doubts(file, seen, named);
  return file_format::edges;
}

}  // namespace

file_format choose_format(text_file& file, const read_options& options) {
  note_member(file, options);
  const file_format format = options.format ? *options.format : detect_format(file, options);
  if (options.mention_columns() && !uses_columns(format)) {
    file.note(0, "{} is for edge lists, and is not used on this {} file", option("columns"),
              format_name(format));
  }
  return format;
}

}  // namespace vespid::detail
