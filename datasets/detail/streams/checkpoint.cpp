#include <vespid/datasets/detail/streams/checkpoint.hpp>

#include <cmath>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>

namespace vespid::detail {
namespace {

namespace fs = std::filesystem;

constexpr array_format format{.name = "a checkpoint", .signature = "\x89VCHECK\n", .version = 1};

struct stored_counts {
  std::uint64_t batch;
  std::uint64_t records;
  std::uint64_t late_records;
  double first_time;
  double latest_time;
  std::uint64_t sorted;
  std::uint64_t batches;
  std::uint64_t updates;
  digest of_start;
  digest of_records;
};

void write_texts(array_writer& out, const replay_notes& texts) {
  out.write_one(std::uint64_t{texts.size()});
  for (const auto& [name, value] : texts) {
    out.write(name);
    out.write(value);
  }
}

replay_notes read_texts(array_reader& in) {
  replay_notes texts;
  for (auto left = in.read_one<std::uint64_t>(); left > 0; --left) {
    const auto name = in.read<std::string>();
    texts[name] = in.read<std::string>();
  }
  return texts;
}

// Throws unless the file can be written, and holds a checkpoint or nothing.
bool holds_checkpoint(const fs::path& file) {
  std::error_code absent;
  if (is_standard_output(file) || fs::is_other(file, absent)) {
    throw invalid_input(fmt::format("a checkpoint needs a regular file, not {}", file.string()));
  }
  output_file::check(file);
  if (fs::is_empty(file, absent) || absent) return false;
  if (byte_source source(file); !is_checkpoint(source)) {
    throw invalid_input(
        fmt::format("{} is not a checkpoint, and would be written over", file.string()));
  }
  return true;
}

}  // namespace

bool is_checkpoint(byte_source& source) {
  return source.peek(format.signature.size()) == format.signature;
}

bookmark read_bookmark(byte_source& source) {
  array_reader in(source, format);
  const auto counts = in.read_one<stored_counts>();
  bookmark mark{.place = {.batch = counts.batch,
                          .records = counts.records,
                          .late_records = counts.late_records,
                          .first_time = counts.first_time,
                          .latest_time = counts.latest_time,
                          .sorted = counts.sorted != 0,
                          .of_records = counts.of_records,
                          .milestones = in.read<std::vector<digest>>()},
                .batches = counts.batches,
                .updates = counts.updates,
                .of_start = counts.of_start,
                .settings = read_texts(in),
                .notes = read_texts(in)};
  in.check(std::cmp_equal(mark.place.milestones.size(), std::bit_width(counts.records)) &&
               std::isfinite(counts.first_time) && std::isfinite(counts.latest_time),
           "its place in the stream makes no sense");
  return mark;
}

std::optional<checkpoint> read_checkpoint(const fs::path& file) {
  if (!holds_checkpoint(file)) return std::nullopt;
  byte_source source(file);
  return checkpoint{.mark = read_bookmark(source), .graph = read_native(source)};
}

void require_unused(const fs::path& file) {
  if (!holds_checkpoint(file)) return;
  throw invalid_input(fmt::format(
      "{} holds a checkpoint already; --resume goes on from it, or delete it to begin again",
      file.string()));
}

void write_checkpoint(const fs::path& file, const bookmark& mark, const graph_data& graph) {
  graph_output out(file);
  array_writer arrays(out, format);
  arrays.write_one(stored_counts{.batch = mark.place.batch,
                                 .records = mark.place.records,
                                 .late_records = mark.place.late_records,
                                 .first_time = mark.place.first_time,
                                 .latest_time = mark.place.latest_time,
                                 .sorted = mark.place.sorted ? 1U : 0U,
                                 .batches = mark.batches,
                                 .updates = mark.updates,
                                 .of_start = mark.of_start,
                                 .of_records = mark.place.of_records});
  arrays.write(mark.place.milestones);
  write_texts(arrays, mark.settings);
  write_texts(arrays, mark.notes);
  write_native(out, graph);
  out.commit();
}

digest digest_of(const graph_data& graph) {
  const edge_list& edges = graph.edges;
  digest all;
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    digest own;
    own.add_word(edge_key(edges.sources[i], edges.targets[i], edges.directed));
    own.add_number(weight_at(edges, i).value_or(1));
    all.value += own.value;
  }
  all.add_word(graph.labels.size());
  for (vertex_id v = 0; v < graph.labels.size(); ++v) all.add_text(graph.labels[v]);
  return all;
}

}  // namespace vespid::detail
