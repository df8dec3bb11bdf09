#include <vespid/datasets/detail/formats/attributed_edges.hpp>

#include <algorithm>
#include <array>
#include <span>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/columns/times.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/markup.hpp>
#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {
namespace {

// Where the options name no attribute for a role, the first of these that the file has takes it.
std::span<const std::string_view> usual_names(column_role role) {
  static constexpr std::array<std::string_view, 4> weights{"weight", "Weight", "WEIGHT", "value"};
  static constexpr std::array<std::string_view, 4> times{"time", "Time", "timestamp", "Timestamp"};
  return role == column_role::weight ? weights : times;
}

}  // namespace

attributed_edges::attributed_edges(text_file& file, const read_options& options)
    : file_(file), options_(options), origin_{.name = file.source().name()} {
  const auto is_foreign = [](const auto& named) {
    return named.first != column_role::weight && named.first != column_role::time;
  };
  if (!options.columns.empty() || std::ranges::any_of(options.named_columns, is_foreign)) {
    file.fail(0, "its edges have ends already, and attributes by name, as in {}",
              option("columns", "weight=NAME,time=NAME"));
  }
}

std::string_view attributed_edges::attribute::at(std::size_t edge) const {
  return edge < values.size() && !values[edge].empty() ? values[edge] : fallback;
}

attributed_edges::attribute& attributed_edges::attribute_named(std::string_view name,
                                                               declared_type type) {
  auto found = attributes_.find(name);
  if (found == attributes_.end()) {
    if (attributes_.size() == most_columns) {
      file_.fail(0, "its edges may have {} attributes at most", most_columns);
    }
    const auto is_named = [&](const auto& named) { return named.second == name; };
    const auto is_in = [&](const auto& names) { return std::ranges::count(names, name) > 0; };
    const bool is_held = is_in(options_.keep) || is_in(usual_names(column_role::weight)) ||
                         is_in(usual_names(column_role::time)) ||
                         std::ranges::any_of(options_.named_columns, is_named);
    found = attributes_.emplace(name, attribute{.is_held = is_held}).first;
  }
  found->second.type = std::max(found->second.type, type);
  return found->second;
}

void attributed_edges::set(std::string_view name, std::string_view text, declared_type type) {
  if (text.empty()) return;
  attribute& held = attribute_named(name, type);
  if (!held.is_held) return;
  if (held.values.size() > edges_.size()) {
    file_.fail(edges_.empty() ? 0 : edges_.back().line, "the next edge has {} twice", quote(name));
  }
  held.values.ends.resize(edges_.size(), held.values.bytes.size());
  held.values.push_back(text);
}

void attributed_edges::set_default(std::string_view name, std::string_view text,
                                   declared_type type) {
  if (!text.empty()) attribute_named(name, type).fallback = text;
}

void attributed_edges::add(vertex_id source, vertex_id target, std::optional<bool> directed,
                           std::uint64_t line) {
  edges_.push_back({.source = source, .target = target, .line = line, .directed = directed});
}

graph_data attributed_edges::finish(bool directed_by_default) {
  graph_data data;
  add_ends(data.edges, directed_by_default);
  add_weights(data.edges);
  add_times(data);
  for (const std::string& name : options_.keep) {
    const bool has_role = (name == "weight" && has_weights(data.edges)) ||
                          (name == time_column && !data.times.empty());
    if (!has_role) data.columns.push_back(column_named(name));
  }
  if (const std::string unread = names_of(false); !unread.empty()) {
    data.has_unread_columns = true;
    file_.note(0,
               "attributes of its edges left unread: {}. {} gives one a role, and {} keeps others",
               unread, option("columns", "weight=NAME"), option("keep"));
  }
  // Every share has seen every value, so all find the same types and categories.
  keep_edges_if(data, [&](vertex_id u, vertex_id v) { return keeps(options_.share, u, v); });
  return data;
}

void attributed_edges::add_ends(edge_list& list, bool directed_by_default) {
  const auto is_arc = [&](const edge& next) { return next.directed.value_or(directed_by_default); };
  const auto arcs = static_cast<std::size_t>(std::ranges::count_if(edges_, is_arc));
  list.directed = edges_.empty() ? directed_by_default : arcs > 0;
  const bool is_mixed = arcs > 0 && arcs < edges_.size() && options_.directed != false;
  if (is_mixed) {
    file_.note(0, "it has arcs and also undirected edges, each of which is read as two arcs");
  }
  const auto add_row = [&](std::size_t from, vertex_id u, vertex_id v) {
    rows_.push_back(from);
    add_edge(list, u, v, std::nullopt);
  };
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    const edge& next = edges_[i];
    add_row(i, next.source, next.target);
    if (is_mixed && !is_arc(next) && next.source != next.target)
      add_row(i, next.target, next.source);
  }
}

void attributed_edges::add_weights(edge_list& list) {
  attribute* const weights = attribute_for(column_role::weight);
  if (weights == nullptr) return;
  // An attribute called "value" is the weight only if it holds numbers.
  const auto value = attributes_.find("value");
  if (value != attributes_.end() && weights == &value->second &&
      !options_.named_columns.contains(column_role::weight)) {
    const auto is_text = [&](std::size_t edge) {
      const std::string_view text = without_space(weights->at(edge));
      return !text.empty() && !is_number(text);
    };
    if (std::ranges::any_of(rows_, is_text)) return;
  }
  weights->is_read = true;
  if (options_.unweighted) return;

  edge_list weighted;
  std::size_t missing = 0;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::string_view text = without_space(weights->at(rows_[row]));
    missing += text.empty() ? 1 : 0;
    add_edge(weighted, list.sources[row], list.targets[row],
             text.empty() ? 1 : weight_from(place_of(rows_[row]), text));
  }
  if (missing > 0) file_.note(0, "edges without a weight get 1; there are {}", missing);
  list.weights = std::move(weighted.weights);
}

void attributed_edges::add_times(graph_data& data) {
  attribute* const times = attribute_for(column_role::time);
  if (times == nullptr) return;
  time_syntax syntax(options_);
  for (const std::size_t edge : rows_) syntax.learn(without_space(times->at(edge)));
  time_builder built(syntax);
  try {
    for (const std::size_t edge : rows_) {
      built.add(syntax.parse(place_of(edge), without_space(times->at(edge))).ticks);
    }
  } catch (const invalid_input&) {
    // Times that nobody has asked for must not keep the graph from being read.
    if (options_.named_columns.contains(column_role::time) || !options_.time_format.empty()) throw;
    return;
  }
  times->is_read = true;
  data.times = std::move(built).finish(file_);
}

edge_column attributed_edges::column_named(const std::string& name) {
  attribute& kept = demand(name);
  kept.is_read = true;
  column_builder cells;
  for (const std::size_t edge : rows_) {
    cells.add(kept.type == declared_type::text ? kept.at(edge) : without_space(kept.at(edge)));
  }
  std::optional<column_type> type = named_type(options_, name);
  if (!type && kept.type == declared_type::real) type = column_type::float64;
  edge_column column = cells.finish(name, type, file_);
  // These formats store dates as strings, so a string may become a date, but never a number.
  const bool is_numeric =
      column.spec.type != column_type::date && column.spec.type != column_type::category;
  if (type || kept.type != declared_type::text || !is_numeric) return column;
  return cells.finish(name, column_type::category, file_);
}

attributed_edges::attribute& attributed_edges::demand(std::string_view name) {
  const auto found = attributes_.find(name);
  if (found != attributes_.end()) return found->second;
  if (attributes_.empty())
    file_.fail(0, "its edges have no attributes, so none is called {}", quote(name));
  file_.fail(0, "its edges have no attribute {}, but {}", quote(name), names_of(true));
}

// Null if there is none, or the options turn the role down.
attributed_edges::attribute* attributed_edges::attribute_for(column_role role) {
  if (const auto named = options_.named_columns.find(role); named != options_.named_columns.end()) {
    return named->second == "_" ? nullptr : &demand(named->second);
  }
  for (const std::string_view name : usual_names(role)) {
    const bool is_taken = std::ranges::any_of(
        options_.named_columns, [&](const auto& named) { return named.second == name; });
    const auto found = attributes_.find(name);
    if (found != attributes_.end() && !is_taken) return &found->second;
  }
  return nullptr;
}

std::string attributed_edges::names_of(bool with_those_read) const {
  constexpr std::size_t longest_list = 300;
  std::string list;
  for (const auto& [name, held] : attributes_) {
    if (held.is_read && !with_those_read) continue;
    if (list.size() > longest_list) return list + " and more";
    list += (list.empty() ? "" : ", ") + quote(name);
  }
  return list;
}

lines attributed_edges::place_of(std::size_t edge) const {
  return {"", edges_[edge].line, origin_};
}

}  // namespace vespid::detail
