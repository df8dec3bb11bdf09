#include <vespid/datasets/detail/streams/checkpoint.hpp>

#include <bit>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>

namespace vespid::detail {
namespace {

namespace fs = std::filesystem;

constexpr array_format format{.name = "a checkpoint", .signature = "\x89VCHECK\n", .version = 2};

using word = std::uint64_t;

struct version_1_counts {
  word batch;
  word records;
  word late_records;
  double first_time;  // Resuming finds both times again, and exactly.
  double latest_time;
  word sorted;
  word batches;
  word updates;
  digest of_start;
  digest of_records;
};

struct stored_counts {
  word batch;
  word records;
  word late_records;
  word order;
  word batches;
  word updates;
  digest of_start;
  digest of_records;
  word rule;  // A stored_choice of on_duplicate.
  word rule_is_fixed;
  word repeats;
  word stream_size;  // 0 unless an earlier checkpoint follows.
};

stored_counts read_counts(array_reader& in) {
  if (in.version() > 1) return in.read_one<stored_counts>();
  const auto old = in.read_one<version_1_counts>();
  return {.batch = old.batch,
          .records = old.records,
          .late_records = old.late_records,
          .order = static_cast<word>(old.sorted != 0 ? record_order::by_rounded_time
                                                     : record_order::as_given),
          .batches = old.batches,
          .updates = old.updates,
          .of_start = old.of_start,
          .of_records = old.of_records,
          .rule = stored_choice<on_duplicate>(on_duplicate::replace),
          .rule_is_fixed = 1};
}

void write_notes(array_writer& out, const replay_notes& texts) {
  out.write_one(std::uint64_t{texts.size()});
  for (const auto& [name, value] : texts) {
    out.write(name);
    out.write(value);
  }
}

replay_notes read_notes(array_reader& in) {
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

// Leaves the source at what follows the bookmark.
checkpoint read_bookmark(byte_source& source) {
  array_reader in(source, format);
  const stored_counts counts = read_counts(in);
  in.check(counts.order <= static_cast<word>(record_order::by_time) &&
               counts.rule <= stored_choice<on_duplicate>(on_duplicate::least),
           "its settings make no sense");
  bookmark mark{.place = {.batch = counts.batch,
                          .records = counts.records,
                          .late_records = counts.late_records,
                          .order = static_cast<record_order>(counts.order),
                          .of_records = counts.of_records,
                          .milestones = in.read<std::vector<digest>>()},
                .batches = counts.batches,
                .updates = counts.updates,
                .of_start = counts.of_start,
                .settings = read_notes(in),
                .notes = read_notes(in),
                .rule_is_fixed = counts.rule_is_fixed != 0,
                .repeats = counts.repeats,
                .is_version_1 = in.version() == 1};
  if (counts.rule > 0) mark.rule = static_cast<on_duplicate>(counts.rule - 1);
  in.check(std::cmp_equal(mark.place.milestones.size(), std::bit_width(counts.records)),
           "its place in the stream makes no sense");
  return {.mark = std::move(mark), .stream_size = counts.stream_size};
}

void write_state(graph_output& out, const checkpoint& saved) {
  const bookmark& mark = saved.mark;
  array_writer arrays(out, format);
  arrays.write_one(stored_counts{.batch = mark.place.batch,
                                 .records = mark.place.records,
                                 .late_records = mark.place.late_records,
                                 .order = static_cast<word>(mark.place.order),
                                 .batches = mark.batches,
                                 .updates = mark.updates,
                                 .of_start = mark.of_start,
                                 .of_records = mark.place.of_records,
                                 .rule = stored_choice(mark.rule),
                                 .rule_is_fixed = mark.rule_is_fixed ? 1U : 0U,
                                 .repeats = mark.repeats,
                                 .stream_size = saved.before_last_line ? saved.stream_size : 0});
  arrays.write(mark.place.milestones);
  write_notes(arrays, mark.settings);
  write_notes(arrays, mark.notes);
  write_native(out, saved.graph);
}

}  // namespace

bool is_checkpoint(byte_source& source) {
  return source.peek(format.signature.size()) == format.signature;
}

checkpoint read_checkpoint(byte_source& source, edge_share share) {
  const auto read_state = [&] {
    checkpoint saved = read_bookmark(source);
    saved.graph = read_stored_graph(source, share);
    return saved;
  };
  checkpoint saved = read_state();
  if (saved.stream_size > 0) saved.before_last_line = std::make_shared<checkpoint>(read_state());
  expect_end_of_arrays(source);
  return saved;
}

std::optional<checkpoint> read_checkpoint(const fs::path& file) {
  if (!holds_checkpoint(file)) return std::nullopt;
  byte_source source(file);
  return read_checkpoint(source);
}

void require_unused(const fs::path& file) {
  if (!holds_checkpoint(file)) return;
  throw invalid_input(fmt::format(
      "{} holds a checkpoint already; --resume goes on from it, or delete it to begin again",
      file.string()));
}

void write_checkpoint(const fs::path& file, const checkpoint& saved) {
  graph_output out(file);
  write_state(out, saved);
  if (saved.before_last_line) write_state(out, *saved.before_last_line);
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
