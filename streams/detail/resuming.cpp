#include <vespid/streams/detail/resuming.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/detail/text/utf8.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

namespace fs = std::filesystem;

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

// The same for the same vertices, and the same edges in any order.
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

// Named and written as on the command line. Checkpoints hold these texts, so they never change.
replay_notes settings_of(const replay_options& options) {
  replay_notes settings;
  const auto& [size, step, window, max_wait, position, origin] = options.batches;
  const time_unit plain = options.reading.time_unit.value_or(time_unit::s);
  const auto as_text = [plain](time_length length) {
    return fmt::format("{}", static_cast<double>(length.in(plain, plain)));
  };
  const auto append = [&](const char* name, std::string_view item) {
    std::string& list = settings[name];
    list += fmt::format("{}{}", list.empty() ? "" : ",", item);
  };
  if (step) settings["step"] = as_text(*step);
  if (!step) settings["batch"] = std::to_string(size);
  if (window) settings["window"] = as_text(*window);
  if (!position.empty()) settings["position"] = position;
  if (!origin.empty()) settings["origin"] = origin;
  if (!options.reading.from.empty()) settings["from"] = options.reading.from;
  if (!options.reading.to.empty()) settings["to"] = options.reading.to;
  for (const column_role role : options.reading.columns) append("columns", role_name(role));
  for (const auto& [role, name] : options.reading.named_columns) {
    append("columns", fmt::format("{}={}", role_name(role), name));
  }
  for (const std::string& name : options.reading.keep) append("keep", name);
  if (options.reading.unweighted || options.building.weights == weight_type::none) {
    settings["unweighted"];
  }
  if (options.reading.drop_loops) settings["drop-loops"];
  return settings;
}

// Such as "with step = 2" or "without step".
message phrase_for(const replay_notes& settings, const std::string& setting) {
  std::string name = setting;
  std::ranges::replace(name, '-', '_');
  const auto found = settings.find(setting);
  if (found == settings.end()) return compose("without {}", option(name));
  if (found->second.empty()) return compose("with {}", option(name, true));
  option given(name, found->second);
  if (is_number(found->second) && name != "position") given.type = option::kind::number;
  return compose("with {}", given);
}

void require_same_settings(const checkpoint& saved, const replay_options& options,
                           const std::optional<graph_data>& start) {
  const auto refuse = [&](const message& then, const message& now) {
    throw invalid_input(compose("{} was saved by a replay {}, and cannot be resumed {}",
                                options.checkpoint.string(), then, now));
  };
  const replay_notes settings = settings_of(options);
  for (const std::string name : {"step", "batch", "window", "origin", "from", "to", "position",
                                 "columns", "keep", "unweighted", "drop-loops"}) {
    // Version 1 guessed at headers whose columns must now be named. Its digests show that the
    // records are the same.
    if (name == "columns" && saved.mark.is_version_1 && !saved.mark.settings.contains(name)) {
      continue;
    }
    const message then = phrase_for(saved.mark.settings, name);
    if (then != phrase_for(settings, name)) refuse(then, phrase_for(settings, name));
  }

  const bool directed = saved.graph.edges.directed;
  if (options.building.directed.value_or(options.reading.directed.value_or(directed)) != directed) {
    refuse(directed ? "of a directed graph" : "of an undirected graph",
           compose("with {}", option("directed", !directed)));
  }
  if (!start) return;
  if (saved.mark.of_start == digest()) refuse(compose("without {}", option("graph")), "with one");
  if (saved.mark.of_start != digest_of(*start)) {
    refuse(compose("with another {}", option("graph")), "with this one");
  }
}

// In version 1, Python kept its source under a name of its own, as a number or a string of JSON
// that is all ASCII. A lone surrogate there stands for a byte that was no UTF-8.
std::string source_in_python_note(std::string_view json) {
  if (!json.starts_with('"')) return std::string(json);
  const auto take_unit = [&json] {
    std::uint32_t unit = 0;
    std::from_chars(json.data(), json.data() + std::min<std::size_t>(4, json.size()), unit, 16);
    json.remove_prefix(std::min<std::size_t>(4, json.size()));
    return unit;
  };
  const auto take_char = [&json] { return std::exchange(json, json.substr(1)).front(); };
  std::string label;
  for (json = json.substr(1, json.size() - 2); !json.empty();) {
    if (const char next = take_char(); next != '\\' || json.empty()) {
      label += next;
    } else if (const char kind = take_char(); kind != 'u') {
      const std::size_t control = std::string_view("bfnrt").find(kind);
      label += control == std::string_view::npos ? kind : "\b\f\n\r\t"[control];
    } else if (const std::uint32_t unit = take_unit(); unit >> 10 == 0xDC00 >> 10) {
      label += static_cast<char>(unit);
    } else if (unit >> 10 == 0xD800 >> 10 && json.starts_with("\\u")) {
      json.remove_prefix(2);
      label += utf8_of(0x10000 + ((unit & 0x3FF) << 10) + (take_unit() & 0x3FF));
    } else {
      label += utf8_of(unit);
    }
  }
  return label;
}

void migrate_notes(bookmark& mark) {
  if (!mark.is_version_1) return;
  if (const auto note = mark.notes.extract("python"); note && !note.mapped().empty()) {
    mark.notes["source"] = source_in_python_note(note.mapped());
  }
}

std::uint64_t size_to_read_again(const stream_source& stream, const replay_options& options) {
  std::error_code no_size;
  const std::uint64_t size = fs::file_size(stream.file, no_size);
  return no_size || !options.batches.position.empty() ? 0 : size;
}

}  // namespace

beginning find_beginning(const stream_source& stream, const replay_options& options,
                         std::optional<graph_data> start) {
  if (options.building.directed && start) start->edges.directed = *options.building.directed;
  if (start && start->labels.size() == 0) start->labels = {0, start->edges.num_vertices};
  if (start && start->labels.size() != start->edges.num_vertices) {
    throw invalid_input(fmt::format("the start has {} labels for {} vertices", start->labels.size(),
                                    start->edges.num_vertices));
  }
  const std::uint64_t stream_size = size_to_read_again(stream, options);
  if (options.checkpoint.empty()) {
    if (options.resume) throw invalid_input("resuming needs a checkpoint");
    return {.graph = std::move(start), .stream_size = stream_size};
  }
  if (!holds_checkpoint(options.checkpoint)) {
    const digest of_start = start ? digest_of(*start) : digest();
    return {.graph = std::move(start),
            .mark = {.of_start = of_start, .settings = settings_of(options)},
            .stream_size = stream_size};
  }
  if (!options.resume) {
    throw invalid_input(
        compose("{} holds a checkpoint already; {} goes on from it, or delete it to begin again",
                options.checkpoint.string(), option("resume", true)));
  }
  byte_source source(options.checkpoint);
  checkpoint saved = read_checkpoint(source);
  require_same_settings(saved, options, start);
  if (saved.before_last_line && saved.stream_size != stream_size) {
    saved = checkpoint(*saved.before_last_line);
  }
  migrate_notes(saved.mark);
  const vertex_id all = saved.mark.of_start == digest() ? 0 : saved.graph.labels.size();
  return {.graph = std::move(saved.graph),
          .mark = std::move(saved.mark),
          .resumed = true,
          .start_vertices = start ? start->labels.size() : all,
          .before_last_line = saved.before_last_line,
          .stream_size = stream_size};
}

void settle_rule(bookmark& mark, bool resumed, const replay_options& options,
                 std::optional<on_duplicate> of_stream) {
  const std::optional<on_duplicate> given = options.reading.duplicates;
  const std::optional<on_duplicate> of_tracked = rule_for(options.weights);
  const auto refuse = [&](const message& cause) {
    const std::string saved(rule_name(mark.rule.value_or(on_duplicate::replace)));
    throw invalid_input(compose("{} was saved by a replay with {}, {}", options.checkpoint.string(),
                                option("duplicates", saved), cause));
  };
  if (resumed && mark.rule && given && given != mark.rule) {
    refuse(compose("and cannot be resumed with {}",
                   option("duplicates", std::string(rule_name(*given)))));
  }
  if (mark.rule_is_fixed) return;
  mark.rule_is_fixed = given || of_stream;
  if (mark.rule_is_fixed) {
    mark.rule = given ? given : of_stream;
  } else if (mark.repeats == 0) {
    mark.rule = of_tracked;
  } else if (options.weights != weight_meaning::unknown && of_tracked != mark.rule) {
    refuse("which does not suit what is tracked now; give that option to go on all the same");
  }
}

}  // namespace vespid::detail

namespace vespid {

std::optional<std::string> saved_position(const std::filesystem::path& checkpoint) {
  std::error_code absent;
  if (std::filesystem::is_empty(checkpoint, absent) || absent) return std::nullopt;
  detail::byte_source source(checkpoint);
  if (!detail::is_checkpoint(source)) {
    throw invalid_input(fmt::format("{} is not a checkpoint", checkpoint.string()));
  }
  const std::optional<detail::restart_point> point = detail::read_bookmark(source).place.restart;
  return point ? std::optional(point->position) : std::nullopt;
}

}  // namespace vespid
