// A libFuzzer target, for the parser that the program's name ends with. Whatever the bytes are,
// reading them must give a sound graph or throw vespid::error. The first byte chooses options, and
// for a table the second does too.

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/read_graph.hpp>
#include <vespid/datasets/read_table.hpp>
#include <vespid/datasets/write_graph.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/error.hpp>
#include <vespid/streams/update_reader.hpp>

#include "../archives.hpp"
#include "scratch_folder.hpp"

namespace vespid::test {
namespace {

const std::string_view program = program_invocation_short_name;
const std::string_view parser = program.substr(program.rfind('-') + 1);

bool reads_tables() { return parser == "edges" || parser == "detection" || parser == "replay"; }

void add_table_options(unsigned bits, read_options& options) {
  if ((bits & 1) != 0) options.header = (bits & 2) != 0;
  if ((bits & 4) != 0) options.keep = {"x", "3"};
  if ((bits & 8) != 0)
    options.named_columns = {{column_role::source, "a"}, {column_role::time, "t"}};
  if ((bits & 16) != 0)
    options.duplicates = (bits & 2) != 0 ? on_duplicate::sum : on_duplicate::least;
  options.bipartite = (bits & 32) != 0;
  if ((bits & 64) != 0) options.time_unit = time_unit::ms;
  if ((bits & 128) != 0) options.time_format = "%d/%m/%y %H:%M:%S.%f%z";
}

read_options options_from(unsigned bits) {
  read_options options{
      .unweighted = (bits & 1) != 0, .drop_loops = (bits & 2) != 0, .max_isolated = 1000};
  if ((bits & 4) != 0) options.directed = (bits & 8) != 0;
  if ((bits & 16) != 0)
    options.columns = {column_role::source, column_role::target, column_role::time};
  if ((bits & 128) != 0 && !options.columns.empty()) {
    options.columns.insert(options.columns.begin(), column_role::sign);
  }
  add_table_options(bits >> 8, options);
  const bool is_format =
      parser != "detection" && parser != "replay" && parser != "checkpoint" && parser != "archive";
  if (is_format) options.format = format_named(parser);
  if (options.format >= file_format::graphml && !options.columns.empty()) {
    options.columns.clear();
    options.keep = {(bits & 128) != 0 ? "value" : "time"};
  }
  return options;
}

// Up to the next 0xFE, which no UTF-8 text has.
std::string_view take_part(std::string_view& bytes) {
  const std::string_view part = bytes.substr(0, bytes.find('\xFE'));
  bytes.remove_prefix(std::min(part.size() + 1, bytes.size()));
  return part;
}

// No fuzzer would hit on a checksum, so each part becomes an array with the right one.
std::string with_checksums(std::string file, std::string_view bytes) {
  const auto append = [&](std::uint64_t word) { file.append(reinterpret_cast<char*>(&word), 8); };
  for (std::uint64_t array = 0; !bytes.empty(); ++array) {
    const std::string_view part = take_part(bytes);
    std::uint64_t sum = 0;
    for (std::size_t i = 0; 8 * i < part.size(); ++i) {
      std::uint64_t word = 0;
      part.copy(reinterpret_cast<char*>(&word), 8, 8 * i);
      sum += detail::mix(word ^ (detail::mix(array) + (i * 0x9E3779B97F4A7C15ULL)));
    }
    append(part.size());
    append(~part.size());
    file += part;
    append(sum);
  }
  return file;
}

// A checkpoint ends in a native file. The first 0xFD parts the two.
std::string binary_file(std::string_view bytes) {
  if (parser == "vespid") return with_checksums("\x89VESPID\n", bytes);
  const std::size_t end = std::min(bytes.find('\xFD'), bytes.size());
  return with_checksums("\x89VCHECK\n", bytes.substr(0, end)) +
         with_checksums("\x89VESPID\n", bytes.substr(std::min(end + 1, bytes.size())));
}

// The parts are names and contents in turn. The last one, if alone, overwrites the archive's end.
std::string archive_file(unsigned bits, std::string_view bytes) {
  members files;
  while (bytes.find('\xFE') != std::string_view::npos) {
    const std::string_view name = take_part(bytes);
    files.emplace_back(name, take_part(bytes));
  }
  std::string archive = (bits & 64) != 0 ? zip_of(files) : tar_of(files);
  const std::size_t damaged = std::min(bytes.size(), archive.size());
  return archive.replace(archive.size() - damaged, damaged, bytes);
}

// Whatever text the ids hold, what is written must read back with as many vertices and edges.
void write_back(const graph_data& data, const scratch_folder& folder) {
  write_graph(folder / "output", data, {.format = data.format});
  // A SIF file starts with an id, which may be some other format's signature.
  if (data.format == file_format::sif)
    folder.write("output", '\n' + contents_of(folder / "output"));
  try {
    const graph_data back = read_graph(folder / "output", {.format = data.format});
    if (back.labels.size() != data.labels.size()) std::abort();
    if (back.edges.sources.size() != data.edges.sources.size()) std::abort();
  } catch (const invalid_input& problem) {
    // Spelling out an id's control characters can take it past the limit.
    if (std::string_view(problem.what()).find("limit") == std::string_view::npos) std::abort();
  }
}

void read_numbers(const std::string& file, unsigned bits) {
  table_options options;
  if ((bits & 1) != 0) options.header = (bits & 2) != 0;
  if ((bits & 4) != 0) options.separator = (bits & 8) != 0 ? ' ' : ';';
  if ((bits & 16) != 0) options.columns = {"2", "x"};
  const table_data table = read_table(file, options);
  if (table.names.empty() || table.values.size() % table.names.size() != 0) std::abort();
}

void replay(const std::string& file, unsigned bits) {
  batching_options batches{.size = 3};
  if ((bits & 32) != 0) batches.step = 2.5;
  if ((bits & 64) != 0) batches.window = time_length(7, time_unit::s);
  update_reader reader(file, options_from(bits), batches);
  vertex_labels labels;
  std::uint64_t last = 0;
  for (update_batch batch; reader.read(batch, labels); last = batch.number) {
    if (batch.number <= last) std::abort();
  }
}

void read(unsigned bits, std::string_view bytes) {
  static const scratch_folder folder;
  if (reads_tables() && !bytes.empty()) {
    bits |= static_cast<unsigned char>(bytes[0]) << 8U;
    bytes.remove_prefix(1);
  }
  if (parser == "graphalytics") {
    folder.write("input.v", take_part(bytes));
    folder.write("input.properties", take_part(bytes));
  }
  const bool frame = (parser == "vespid" || parser == "checkpoint") && (bits & 32) == 0;
  std::string contents = frame ? binary_file(bytes) : std::string(bytes);
  if (parser == "archive" && (bits & 32) == 0) contents = archive_file(bits, bytes);
  const std::string file = folder.write("input.e", contents);
  if (parser == "replay") return replay(file, bits);
  if (parser == "table") return read_numbers(file, bits);

  const graph_data data = read_graph(file, options_from(bits));
  if (!detail::flaw_in(data).empty()) std::abort();
  for (vertex_id v = 0; v < std::min<vertex_id>(data.labels.size(), 100); ++v) {
    if (data.labels.find(data.labels[v]) != v) std::abort();
  }
  if (data.format >= file_format::graphml) write_back(data, folder);
}

}  // namespace
}  // namespace vespid::test

extern "C" int LLVMFuzzerTestOneInput(const unsigned char* bytes, std::size_t size) {
  if (size == 0) return 0;
  try {
    vespid::test::read(bytes[0], {reinterpret_cast<const char*>(bytes) + 1, size - 1});
  } catch (const vespid::error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
