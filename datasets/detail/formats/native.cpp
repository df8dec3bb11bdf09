// The .vespid file. docs/storage.md gives the layout of each version.

#include <algorithm>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/checkpoint.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/formats/stored_time.hpp>
#include <vespid/datasets/detail/io/checked_arrays.hpp>
#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/event_data.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

using word = std::uint64_t;

constexpr array_format native{.name = "a .vespid file", .signature = "\x89VESPID\n", .version = 2};

enum class label_form : std::uint8_t { consecutive, numbers, texts };

struct contents {
  word vertices;
  word directed;
  word weight_bytes;
  word labels;  // A label_form.
  word first_label;
  word columns;
};

// What version 2 adds. The rule is a stored_choice.
struct further_contents {
  word duplicates;
  word has_times;
  word lists_numbers;
  word has_events;
  word vertex_columns;
};

struct stored_events {
  word next_event;
  word duplicates;
  word flags;  // Bits 0 to 3: the rule is chosen, the rule is open, there are counts, the times are
               // chosen.
  word window_unit;
  stored_time window;
  stored_time now;
  stored_time whole_from;
  word columns;
};

struct stored_spec {
  word width;
  word type;
  word unit;
};

template <class Choice>
std::optional<Choice> choice_from(const array_reader& in, word stored, Choice last) {
  in.check(stored <= stored_choice<Choice>(last), "its table of contents makes no sense");
  return stored == 0 ? std::nullopt : std::optional(static_cast<Choice>(stored - 1));
}

text_list read_texts(array_reader& in) {
  text_list texts;
  texts.ends = in.read<std::vector<word>>();
  texts.bytes = in.read<std::string>();
  in.check(std::ranges::is_sorted(texts.ends) && texts.start(texts.size()) <= texts.bytes.size(),
           "a text has a wrong length");
  return texts;
}

vertex_labels read_text_labels(array_reader& in) {
  ascending_texts form{.texts = read_texts(in), .all_integers = true};
  const text_list& texts = form.texts;
  in.check(texts.size() <= no_vertex && texts.bytes.find('\0') == std::string::npos,
           "its labels are not text");
  for (std::size_t i = 0; i < texts.size(); ++i) {
    in.check(!texts[i].empty() && texts[i].size() <= longest_label, "a label has a wrong length");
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

column_spec read_spec(array_reader& in) {
  column_spec spec{.name = in.read<std::string>()};
  if (in.version() == 1) {
    spec.width = in.read_one<word>();
  } else {
    const auto stored = in.read_one<stored_spec>();
    in.check(stored.type <= static_cast<word>(column_type::category), "a column has no known type");
    spec.width = stored.width;
    spec.type = static_cast<column_type>(stored.type);
    spec.unit = choice_from(in, stored.unit, time_unit::ns);
    spec.zone = in.read<std::string>();
    const text_list texts = read_texts(in);
    for (std::size_t i = 0; i < texts.size(); ++i) spec.categories.emplace_back(texts[i]);
  }
  in.check((spec.width == 4 || spec.width == 8) && spec.width == width_of(spec),
           "a column has a wrong width");
  return spec;
}

edge_column read_column(array_reader& in, edge_share share) {
  edge_column column = edge_column::empty_of(read_spec(in));
  std::visit([&]<class Vector>(Vector& values) { values = in.read<Vector>(share); }, column.values);
  return column;
}

void read_numbers_among_labels(array_reader& in, vertex_labels& labels) {
  auto numbers = in.read<std::vector<vertex_id>>();
  try {
    labels.set_numbers(std::move(numbers));
  } catch (const invalid_input&) {
    in.check(false, "an id that should be a number is none");
  }
}

edge_column with_type(const edge_column& untyped, column_type type, const byte_source& source) {
  column_spec spec{.name = untyped.spec.name, .type = type};
  if (type == column_type::category || type == column_type::untyped) return untyped;
  if (width_of(spec) != untyped.spec.width) {
    throw invalid_input(compose("{}: its column {} is {} bytes wide, so not {}",
                                message::place{source.name()}, quote(spec.name), untyped.spec.width,
                                type_name(type)));
  }
  edge_column typed = edge_column::empty_of(std::move(spec));
  visit_array(untyped.values, [&](const auto& all) {
    for (const auto bits : all) push_bits(typed, static_cast<word>(bits));
  });
  return typed;
}

// Version 1 holds no types, and nor does a column of structs. A window's times were doubles.
void name_types(graph_data& data, const read_options& options, const byte_source& source) {
  for (edge_column& column : data.columns) {
    const std::string name = column.spec.name;
    if (column.spec.type != column_type::untyped || data.events) continue;
    std::optional<column_type> type = named_type(options, name);
    if (!type && name == time_column && column.spec.width == 8) type = column_type::float64;
    if (type) column = with_type(column, *type, source);
    if (column.spec.type != column_type::untyped) continue;
    data.notices.push_back(compose(
        "{}: it does not say what its column {} holds, so the bits come back as whole numbers; "
        "name the type, as in {}",
        message::place{source.name()}, quote(name),
        option("column_types", name, fmt::format("float{}", 8 * column.spec.width))));
  }
}

template <class Texts>
void write_texts(array_writer& arrays, const Texts& given) {
  text_list texts;
  for (vertex_id i = 0; i < given.size(); ++i) texts.push_back(given[i]);
  arrays.write(texts.ends);
  arrays.write(texts.bytes);
}

void write_column(array_writer& arrays, const edge_column& column) {
  const column_spec& spec = column.spec;
  arrays.write(spec.name);
  arrays.write_one(stored_spec{.width = width_of(spec),
                               .type = static_cast<word>(spec.type),
                               .unit = stored_choice(spec.unit)});
  arrays.write(spec.zone);
  write_texts(arrays, spec.categories);
  visit_array(column.values, [&](const auto& values) { arrays.write(values); });
}

void write_events(array_writer& arrays, const event_data& events) {
  const event_state& state = events.state;
  const graph_data& rows = events.rows;
  word flags = 0;
  for (const bool flag :
       {state.times_are_chosen, state.counts, state.rule_is_open, state.rule_is_chosen}) {
    flags = flags << 1 | (flag ? 1 : 0);
  }
  arrays.write_one(stored_events{
      .next_event = static_cast<word>(state.next_event),
      .duplicates = stored_choice<on_duplicate>(state.duplicates),
      .flags = flags,
      .window_unit = stored_choice(state.window.value_or(0).unit),
      .window = stored_time::of(state.window ? std::optional(state.window->count) : std::nullopt),
      .now = stored_time::of(state.now),
      .whole_from = stored_time::of(state.whole_from),
      .columns = rows.columns.size()});
  arrays.write(events.numbers);
  arrays.write(rows.edges.sources);
  arrays.write(rows.edges.targets);
  const auto* weights = std::get_if<std::vector<double>>(&rows.edges.weights);
  arrays.write(weights == nullptr ? std::span<const double>() : std::span(*weights));
  arrays.write(rows.kinds);
  write_column(arrays, rows.times);
  for (const edge_column& column : rows.columns) write_column(arrays, column);
  arrays.write(events.declared);
}

event_data read_stored_events(array_reader& in) {
  const auto stored = in.read_one<stored_events>();
  const auto flag = [&](int bit) { return (stored.flags >> bit & 1) != 0; };
  event_data events{
      .numbers = in.read<std::vector<event_id>>(),
      .state = {
          .now = stored.now.if_any(),
          .whole_from = stored.whole_from.if_any(),
          .next_event = static_cast<event_id>(stored.next_event),
          .duplicates =
              choice_from(in, stored.duplicates, on_duplicate::least).value_or(on_duplicate::sum),
          .rule_is_chosen = flag(0),
          .rule_is_open = flag(1),
          .counts = flag(2),
          .times_are_chosen = flag(3)}};
  if (const auto count = stored.window.if_any()) {
    events.state.window.emplace(*count).unit = choice_from(in, stored.window_unit, time_unit::ns);
  }
  graph_data& rows = events.rows;
  rows.edges.sources = in.read<std::vector<vertex_id>>();
  rows.edges.targets = in.read<std::vector<vertex_id>>();
  if (auto weights = in.read<std::vector<double>>(); !weights.empty())
    rows.edges.weights = std::move(weights);
  rows.kinds = in.read<std::vector<update_kind>>();
  rows.times = read_column(in, {});
  for (word i = 0; i < stored.columns; ++i) rows.columns.push_back(read_column(in, {}));
  events.declared = in.read<std::vector<vertex_id>>();
  return events;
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

graph_data read_native(byte_source& source, const read_options& options) {
  // Readers that share the file take rows in turn, which would lose the order of a pair's rows
  // where that matters.
  const bool in_turn =
      options.duplicates != on_duplicate::keep && options.duplicates != on_duplicate::replace;
  const edge_share share = in_turn ? options.share : edge_share();
  graph_data data = is_checkpoint(source) ? read_checkpoint(source, share).graph
                                          : read_stored_graph(source, share);
  expect_end_of_arrays(source);
  if (share.count != options.share.count) {
    keep_edges_if(data, [&](vertex_id u, vertex_id v) { return keeps(options.share, u, v); });
  }
  name_types(data, options, source);
  return data;
}

graph_data read_stored_graph(byte_source& source, edge_share share) {
  array_reader in(source, native);
  const auto facts = in.read_one<contents>();
  in.check(facts.vertices <= no_vertex && facts.directed <= 1 && facts.first_label <= no_vertex &&
               facts.weight_bytes <= 8 && facts.weight_bytes % 4 == 0 &&
               facts.labels <= static_cast<word>(label_form::texts),
           "its table of contents makes no sense");
  const further_contents more =
      in.version() == 1
          ? further_contents{.duplicates = stored_choice<on_duplicate>(on_duplicate::least)}
          : in.read_one<further_contents>();

  graph_data data{.edges = {.num_vertices = static_cast<vertex_id>(facts.vertices),
                            .directed = facts.directed == 1,
                            .sources = in.read<std::vector<vertex_id>>(share),
                            .targets = in.read<std::vector<vertex_id>>(share)},
                  .format = file_format::vespid};
  if (facts.weight_bytes == 4) data.edges.weights = in.read<std::vector<float>>(share);
  if (facts.weight_bytes == 8) data.edges.weights = in.read<std::vector<double>>(share);
  data.edges.duplicates = choice_from(in, more.duplicates, on_duplicate::least);
  if (in.version() == 1) {
    auto times = in.read<std::vector<double>>(share);
    if (!times.empty()) data.times = edge_column::of(std::string(time_column), std::move(times));
  } else if (more.has_times != 0) {
    data.times = read_column(in, share);
  }
  data.erased = in.read<std::vector<vertex_id>>();
  data.labels = read_labels(in, facts);
  if (more.lists_numbers != 0) read_numbers_among_labels(in, data.labels);
  for (word i = 0; i < facts.columns; ++i) data.columns.push_back(read_column(in, share));
  for (word i = 0; i < more.vertex_columns; ++i) {
    data.vertex_columns.push_back({in.read<std::vector<vertex_id>>(), read_column(in, {})});
  }
  if (more.has_events != 0)
    data.events = std::make_shared<const event_data>(read_stored_events(in));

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
  arrays.write_one(further_contents{.duplicates = stored_choice(data.edges.duplicates),
                                    .has_times = has_times(data) ? 1U : 0U,
                                    .lists_numbers = data.labels.numbers() ? 1U : 0U,
                                    .has_events = data.events ? 1U : 0U,
                                    .vertex_columns = data.vertex_columns.size()});
  arrays.write(data.edges.sources);
  arrays.write(data.edges.targets);
  visit_array(data.edges.weights, [&](const auto& all) { arrays.write(all); });
  if (has_times(data)) write_column(arrays, data.times);
  arrays.write(data.erased);
  if (numbers != nullptr) arrays.write(numbers->numbers);
  if (form == label_form::texts) write_texts(arrays, data.labels);
  if (const auto& listed = data.labels.numbers()) arrays.write(*listed);
  for (const edge_column& column : data.columns) write_column(arrays, column);
  for (const auto& [vertices, values] : data.vertex_columns) {
    arrays.write(vertices);
    write_column(arrays, values);
  }
  if (data.events) write_events(arrays, *data.events);
}

}  // namespace vespid::detail
