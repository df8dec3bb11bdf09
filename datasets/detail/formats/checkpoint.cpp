#include <vespid/datasets/detail/formats/checkpoint.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/stored_time.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>

namespace vespid::detail {
namespace {

constexpr array_format checkpoint_format{
    .name = "a checkpoint", .signature = "\x89VCHECK\n", .version = 2};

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

struct stored_restart {
  word records;
  digest of_records;
  stored_time latest_time;
  stored_time first_time;
};

void write_restart(array_writer& out, const stream_place& place) {
  std::vector<stored_restart> points;
  if (const std::optional<restart_point>& point = place.restart) {
    points.push_back({.records = point->records,
                      .of_records = point->of_records,
                      .latest_time = stored_time::of(point->latest_time),
                      .first_time = stored_time::of(place.first_time)});
  }
  out.write(points);
  out.write(place.restart.value_or(restart_point()).position);
}

void read_restart(array_reader& in, stream_place& place) {
  const auto points = in.read<std::vector<stored_restart>>();
  auto position = in.read<std::string>();
  if (points.empty()) return;
  in.check(points.size() == 1 && points[0].records < place.records, "its position makes no sense");
  place.restart = {.position = std::move(position),
                   .records = points[0].records,
                   .of_records = points[0].of_records,
                   .latest_time = points[0].latest_time.exact()};
  place.first_time = points[0].first_time.exact();
}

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

void write_notes(array_writer& out, const named_texts& texts) {
  out.write_one(std::uint64_t{texts.size()});
  for (const auto& [name, value] : texts) {
    out.write(name);
    out.write(value);
  }
}

named_texts read_notes(array_reader& in) {
  named_texts texts;
  for (auto left = in.read_one<std::uint64_t>(); left > 0; --left) {
    const auto name = in.read<std::string>();
    texts[name] = in.read<std::string>();
  }
  return texts;
}

// Leaves the source at what follows the bookmark.
checkpoint read_opening(byte_source& source) {
  array_reader in(source, checkpoint_format);
  const stored_counts counts = read_counts(in);
  in.check(counts.order <= static_cast<word>(record_order::by_time) &&
               counts.rule <= stored_choice<on_duplicate>(on_duplicate::least),
           "its settings make no sense");
  stream_place place{.batch = counts.batch,
                     .records = counts.records,
                     .late_records = counts.late_records,
                     .order = static_cast<record_order>(counts.order),
                     .of_records = counts.of_records,
                     .milestones = in.read<std::vector<digest>>()};
  bookmark mark{.place = std::move(place),
                .batches = counts.batches,
                .updates = counts.updates,
                .of_start = counts.of_start,
                .settings = read_notes(in),
                .notes = read_notes(in),
                .rule_is_fixed = counts.rule_is_fixed != 0,
                .repeats = counts.repeats,
                .is_version_1 = in.version() == 1};
  if (!mark.is_version_1) read_restart(in, mark.place);
  if (counts.rule > 0) mark.rule = static_cast<on_duplicate>(counts.rule - 1);
  in.check(std::cmp_equal(mark.place.milestones.size(), std::bit_width(counts.records)),
           "its place in the stream makes no sense");
  return {.mark = std::move(mark), .stream_size = counts.stream_size};
}

void write_state(graph_output& out, const checkpoint& saved) {
  const bookmark& mark = saved.mark;
  array_writer arrays(out, checkpoint_format);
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
  write_restart(arrays, mark.place);
  write_native(out, saved.graph);
}

}  // namespace

bool is_checkpoint(byte_source& source) {
  return source.peek(checkpoint_format.signature.size()) == checkpoint_format.signature;
}

checkpoint read_checkpoint(byte_source& source, edge_share share) {
  const auto read_state = [&] {
    checkpoint saved = read_opening(source);
    saved.graph = read_stored_graph(source, share);
    if (const auto& point = saved.mark.place.restart) saved.graph.position = point->position;
    return saved;
  };
  checkpoint saved = read_state();
  if (saved.stream_size > 0) saved.before_last_line = std::make_shared<checkpoint>(read_state());
  expect_end_of_arrays(source);
  return saved;
}

bookmark read_bookmark(byte_source& source) { return read_opening(source).mark; }

void write_checkpoint(const std::filesystem::path& file, const checkpoint& saved) {
  graph_output out(file);
  write_state(out, saved);
  if (saved.before_last_line) write_state(out, *saved.before_last_line);
  out.commit();
}

}  // namespace vespid::detail
