#include <vespid/datasets/detail/io/foreign_formats.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view white_space = " \t\r\n";

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(white_space), text.size()));
}

std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : after_space(text.substr(at + mark.size()));
}

bool starts_with_one_of(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) == 0;
}

std::string_view first_line(std::string_view text) {
  return trim(text.substr(0, text.find_first_of("\r\n")));
}

// `lower` is in lower case, and the text in any.
bool opens_with(std::string_view text, std::string_view lower) {
  return is_word(text.substr(0, lower.size()), lower);
}

constexpr std::string_view unseen_root = "?";

// The name of the first element if the text starts as XML or HTML does, else nothing.
std::string_view markup_root(std::string_view head) {
  head = after_space(head);
  const bool declares = head.starts_with("<?xml") || head.starts_with("<!");
  while (head.starts_with("<?") || head.starts_with("<!") || (declares && head.starts_with(']'))) {
    // The declarations inside a document type are passed one by one.
    const std::size_t end = std::min(head.find_first_of("[>"), head.size() - 1);
    head = head.starts_with("<!--") ? after(head, "-->") : after_space(head.substr(end + 1));
  }
  if (!head.starts_with('<')) return declares ? unseen_root : "";
  const std::string_view tag = head.substr(1, head.find('>') - 1);
  const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/"));
  // Ids in angle brackets, as in RDF, have no attributes and are never closed.
  const bool is_element = declares || tag.find("=\"") != std::string_view::npos ||
                          tag.find("='") != std::string_view::npos ||
                          is_one_of(name, "html graphml") ||
                          head.find(fmt::format("</{}>", name)) != std::string_view::npos;
  return is_element ? name.substr(name.find(':') + 1) : "";
}

// Ids such as {GUID} and [[Page]] start as JSON does, but do not go on so.
bool is_json(std::string_view text) {
  if (text.starts_with('{')) {
    text = after_space(text.substr(1));
    return text == "}" || (text.starts_with('"') && after(text.substr(1), "\"").starts_with(':'));
  }
  if (!text.starts_with('[')) return false;
  const std::string_view line = first_line(text);
  if (line == "[" || starts_with_one_of(after_space(text.substr(1)), "{]")) return true;
  if (line.starts_with("[["))
    return line.find(',') < line.find(']') && starts_with_one_of(line.substr(2), "\"-0123456789");
  return line.find(',') != std::string_view::npos && line.find(']') + 1 == line.size();
}

bool is_dot(std::string_view text) {
  while (text.starts_with("//") || text.starts_with("/*") || text.starts_with('#')) {
    text = after(text, text.starts_with("/*") ? "*/" : "\n");
  }
  if (opens_with(text, "strict ")) text = after(text, " ");
  const std::size_t length = std::min(text.find_first_of(" \t\r\n{"), text.size());
  if (!is_one_of(text.substr(0, length), "graph digraph")) return false;
  text = after_space(text.substr(length));
  if (text.starts_with('"')) return after(text.substr(1), "\"").starts_with('{');
  return after_space(text.substr(std::min(text.find_first_of(" \t\r\n{"), text.size())))
      .starts_with('{');
}

bool is_html(std::string_view text) {
  return opens_with(text, "<!doctype html") || is_one_of(markup_root(text), "html head body");
}
bool is_gexf(std::string_view text) { return markup_root(text) == "gexf"; }
bool is_other_xml(std::string_view text) {
  return !markup_root(text).empty() && !starts_graphml(text);
}
bool is_server_error(std::string_view text) {
  return opens_with(text, "404: not found") || opens_with(text, "404 not found") ||
         (opens_with(text, "not found") && after(text, "ound").empty());
}
bool is_turtle(std::string_view text) {
  return text.starts_with("@prefix ") || text.starts_with("@base ");
}
bool is_graph6(std::string_view text) {
  return text.starts_with(">>graph6<<") || text.starts_with(">>sparse6<<") ||
         text.starts_with(">>digraph6<<");
}
bool is_ucinet(std::string_view text) {
  if (!opens_with(text, "dl") || !starts_with_one_of(text.substr(2), " ,\r\n")) return false;
  text = after_space(text.substr(3));
  return opens_with(text, "n=") || opens_with(text, "n =") || opens_with(text, "nr=");
}

struct foreign_format {
  std::string_view name;
  std::string_view extensions;
  std::string_view advice;

  // One of these gives it away. A format without any is known by its extension.
  std::string_view signature;  ///< The first bytes of a file that is not text.
  std::string_view member;     ///< The end of a name in a zip archive.
  std::string_view opening;    ///< The first letters of a text, in lower case.
  bool (*is_text)(std::string_view) = nullptr;
};

constexpr std::string_view parquet = "a Parquet file";
constexpr std::string_view unpack = "unpack it first";
constexpr std::string_view as_csv = "export its edges as CSV";
constexpr std::string_view as_graphml = "export it as GraphML";
constexpr std::string_view as_utf8 = "save it as UTF-8, as iconv -t UTF-8 does";
constexpr std::string_view download = "if a download left it, that failed";
constexpr std::string_view by_feather =
    "in Python, read it with vespid.from_pandas(pandas.read_feather(...))";
constexpr std::string_view by_numpy =
    "in Python, give the arrays from numpy.load(...) to vespid.Graph";
constexpr std::string_view by_loader = "load it in Python, and give its edges to vespid.Graph";
constexpr std::string_view sheet_as_csv = "save the sheet as CSV in UTF-8";

// The first row that fits is named.
constexpr auto foreign_formats = std::to_array<foreign_format>({
    // clang-format off
    {parquet, ".parquet .pq",
     "in Python, vespid.write_graph(vespid.read_graph(FILE), 'g.vespid') converts the unpacked file; "
     "for rows with times, use read_events",
     "PAR1"},
    {"an Arrow (Feather) file", ".arrow .feather .ipc", by_feather, "ARROW1"},
    {"an Arrow (Feather) file", "", by_feather, "FEA1"},
    {"an Arrow stream", ".arrows",
     "in Python, give vespid.from_pandas the frame from pyarrow.ipc.open_stream(...).read_pandas()",
     "\xFF\xFF\xFF\xFF"},
    {"an ORC file", ".orc", "in Python, read it with vespid.from_pandas(pandas.read_orc(...))", "ORC"},
    {"an Avro file", ".avro", as_csv, "Obj\x01"},
    {"an HDF5 file", ".h5 .hdf5 .h5ad", by_loader, "\x89HDF"},
    {"a NumPy array", ".npy", by_numpy, "\x93NUMPY"},
    {"a NumPy archive", ".npz", by_numpy, "", ".npy"},
    {"a PyTorch file", ".pt .pth", by_loader, "", "/data.pkl"},
    {"a Python pickle", ".pkl .pickle .gpickle", by_loader, "\x80\x02"},
    {"a Python pickle", "", by_loader, "\x80\x03"},
    {"a Python pickle", "", by_loader, "\x80\x04"},
    {"a Python pickle", "", by_loader, "\x80\x05"},
    {"a Python pickle", "", by_loader, "", "", "ccopy_reg\n"},
    {"an SQLite database", ".sqlite .sqlite3", "export its edges with sqlite3 -header -csv",
     "SQLite format 3"},
    {"an Excel workbook", ".xlsx .xlsm", sheet_as_csv, "", "xl/workbook.xml"},
    {"an Excel workbook", ".xlsb", sheet_as_csv, "", "xl/workbook.bin"},
    {"an Excel workbook, or another Office file", ".xls", sheet_as_csv, "\xD0\xCF\x11\xE0"},
    {"an OpenDocument file", ".ods", sheet_as_csv, "", "META-INF/manifest.xml"},
    {"a Word document", ".docx", as_csv, "", "word/document.xml"},
    {"a Gephi project", ".gephi", as_graphml, "", "Project_xml"},
    {"a Cytoscape session", ".cys", as_graphml, "", ".xgmml"},
    {"a MATLAB file", ".mat", "in Python, give the matrix from scipy.io.loadmat(...) to vespid.from_scipy",
     "MATLAB "},
    {"a file of R's", ".rdata .rda", as_csv, "RDX"},
    {"a file of R's", ".rds", as_csv, "X\n\0\0\0"sv},
    {"a graph-tool file", ".gt", as_graphml, "\xE2\x9B\xBE gt"},
    {"a 7z archive", ".7z", unpack, "7z\xBC\xAF"},
    {"a RAR archive", ".rar", unpack, "Rar!\x1A"},
    {"an LZ4 file", ".lz4", "unpack it with lz4 -d", "\x04\x22\x4D\x18"},
    {"an lzip file", ".lz", "unpack it with lzip -d", "LZIP"},
    {"an LZMA file", ".lzma", "unpack it with xz -d", "]\0\0"sv},
    {"a Unix compress file", "", "unpack it with gzip -d", "\x1F\x9D"},
    {"a PNG image", ".png", "give the data that it shows", "\x89PNG"},
    {"a JPEG image", ".jpg .jpeg", "give the data that it shows", "\xFF\xD8\xFF"},
    {"UTF-32 text", "", as_utf8, "\xFF\xFE\0\0"sv},
    {"UTF-32 text", "", as_utf8, "\0\0\xFE\xFF"sv},
    {"UTF-16 text", "", as_utf8, "\xFF\xFE"},
    {"UTF-16 text", "", as_utf8, "\xFE\xFF"},
    {"a PDF document", ".pdf", "give the data that it shows", "%PDF-", "", "%pdf-"},
    {"a Git LFS pointer", "", "fetch the file itself with git lfs pull", "", "", "version https://git-lfs"},
    {"an HTML page", ".html .htm", download, "", "", "", is_html},
    {"a web server's error message", "", download, "", "", "", is_server_error},
    {"a GEXF file", ".gexf", as_graphml, "", "", "", is_gexf},
    {"an XML file that is not GraphML", ".xgmml", as_graphml, "", "", "", is_other_xml},
    {"a JSON file", ".json .jsonl .ndjson .cyjs",
     "in Python, read its records with vespid.from_pandas(pandas.read_json(...)), or its nodes and "
     "links with networkx.node_link_graph", "", "", "", is_json},
    {"a Graphviz DOT file", ".dot .gv", "convert it with Graphviz's gv2gml", "", "", "", is_dot},
    {"an RDF Turtle file", ".ttl", as_csv, "", "", "", is_turtle},
    {"a graph6 or sparse6 file", "", as_graphml, "", "", "", is_graph6},
    {"a graph6 or sparse6 file", ".g6 .s6 .d6", as_graphml},
    {"a UCINET DL file", ".dl", "export it for Pajek", "", "", "", is_ucinet},
    {"a GDF file", ".gdf", as_graphml, "", "", "nodedef>"},
    {"a NetDraw VNA file", ".vna", "export it for Pajek", "", "", "*node data"},
    {"a LEDA file", ".gw .leda", as_graphml, "", "", "leda.graph"},
    {"a Tulip file", ".tlp", "export it as GML", "", "", "(tlp "},
    {"an LGL file", ".lgl", as_graphml},
    {"a Trivial Graph Format file", ".tgf", as_graphml},
    {"a Harwell-Boeing matrix", ".rb .hb .rua .rsa .pua .psa", "convert it to Matrix Market"},
    // clang-format on
});

template <class Fits>
void refuse_first_that(std::string_view name, Fits fits) {
  const auto found = std::ranges::find_if(foreign_formats, fits);
  if (found == foreign_formats.end()) return;
  throw invalid_input(compose(
      "{}: it is {}, which {}; {}", message::place{std::string(name)}, found->name,
      found->name == parquet ? "only Vespid's Python package reads" : "Vespid does not read",
      found->advice));
}

}  // namespace

void refuse_foreign_bytes(std::string_view start, std::string_view name) {
  // PAR1 and ORC1 are also genes, so a signature of letters needs a byte that text does not have.
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  // UTF-16 without its byte-order mark has a zero beside each letter of ASCII.
  const auto is_wide = [&](std::size_t letter) {
    return start.size() >= 6 && std::ranges::all_of(std::array{0, 2, 4}, [&](std::size_t at) {
             return is_printable(start[at + letter]) && start[at + 1 - letter] == '\0';
           });
  };
  if (is_wide(0) || is_wide(1)) start = "\xFF\xFE";
  const bool is_binary = std::ranges::any_of(start, is_control);
  refuse_first_that(name, [&](const foreign_format& format) {
    return !format.signature.empty() && start.starts_with(format.signature) &&
           (is_binary || !std::ranges::all_of(format.signature, is_printable));
  });
}

void refuse_foreign_archive(std::span<const std::string> members, std::string_view name) {
  refuse_first_that(name, [&](const foreign_format& format) {
    const auto has_mark = [&](const std::string& member) {
      return member.ends_with(format.member);
    };
    if (format.member.empty() || members.empty()) return false;
    // An archive of edge lists may hold an array too.
    return format.member == ".npy" ? std::ranges::all_of(members, has_mark)
                                   : std::ranges::any_of(members, has_mark);
  });
}

void refuse_foreign_text(std::string_view head, const std::filesystem::path& file,
                         std::string_view name) {
  head = after_space(head);
  const std::string extension = without_codec_extension(file).extension();
  refuse_first_that(name, [&](const foreign_format& format) {
    if (format.is_text != nullptr) return format.is_text(head);
    if (!format.opening.empty()) return opens_with(head, format.opening);
    return format.signature.empty() && format.member.empty() &&
           is_one_of(extension, format.extensions);
  });
}

void refuse_foreign_output(const std::filesystem::path& file) {
  const auto refuse = [&](std::string_view what, std::string_view advice) {
    if (what == parquet) {
      throw invalid_input(
          compose("cannot write {}: a Parquet file is written only by Python's vespid.write_graph, "
                  "and is not compressed again; write .vespid, and convert that",
                  message::place{file.string()}));
    }
    throw invalid_input(
        compose("cannot write {}: its name is that of {}, which Vespid does not "
                "write; {}",
                message::place{file.string()}, what, advice));
  };
  const std::string extension = without_codec_extension(file).extension();
  if (is_one_of(extension, ".zip .tar .tgz .tbz .tbz2 .txz .tzst")) {
    refuse("an archive", "a name that ends in .gz, .bz2, .xz or .zst is compressed");
  }
  for (const foreign_format& format : foreign_formats) {
    if (is_one_of(extension, format.extensions)) {
      refuse(format.name, "write .csv or .graphml, and convert that");
    }
  }
}

bool starts_graphml(std::string_view head) {
  const std::string_view root = markup_root(head);
  return root == "graphml" || root == unseen_root;
}

}  // namespace vespid::detail
