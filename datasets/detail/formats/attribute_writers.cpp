// Writes GraphML and GML, the two formats whose vertices and edges have typed attributes.

#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/markup.hpp>

namespace vespid::detail {
namespace {

struct written_attribute {
  std::string name;
  std::string_view type;                          ///< As GraphML calls it.
  std::function<std::string(std::size_t)> value;  ///< Empty where it is missing.
};
using written_attributes = std::vector<written_attribute>;

// GraphML's types are Java's, which has no unsigned numbers and no dates.
std::string_view graphml_type(const edge_column& column) {
  if (column.spec.type == column_type::date || column.spec.type == column_type::category)
    return "string";
  return std::visit(
      []<class T>(const std::vector<T>& all) -> std::string_view {
        if constexpr (std::is_floating_point_v<T>) {
          return sizeof(T) == 4 ? "float" : "double";
        } else {
          const auto fits = [](T value) { return std::in_range<std::int64_t>(value); };
          if (std::is_same_v<T, std::int32_t>) return "int";
          return std::ranges::all_of(all, fits) ? "long" : "string";
        }
      },
      column.values);
}

written_attribute attribute_for(const edge_column& column, std::string name) {
  return {std::move(name), graphml_type(column),
          [&column](std::size_t row) { return cell_text(column, row); }};
}

written_attributes attributes_of_edges(const graph_data& data) {
  written_attributes all;
  if (has_weights(data.edges)) {
    all.push_back({"weight", "double", [&data](std::size_t row) {
                     return fmt::format("{}", weight_at(data.edges, row).value_or(1));
                   }});
  }
  if (has_times(data)) all.push_back(attribute_for(data.times, std::string(time_column)));
  for (const edge_column& column : data.columns)
    all.push_back(attribute_for(column, column.spec.name));
  return all;
}

written_attributes attributes_of_vertices(std::span<const vertex_attribute> given) {
  written_attributes all;
  for (const vertex_attribute& next : given) {
    all.push_back(attribute_for(next.values, next.values.spec.name));
    all.back().value = [&next](std::size_t v) {
      return !next.missing.empty() && next.missing[v] ? "" : cell_text(next.values, v);
    };
  }
  return all;
}

void expect_own_names(const graph_output& out, const written_attributes& all,
                      std::set<std::string> taken) {
  for (const written_attribute& next : all) {
    if (next.name.empty()) out.refuse("an attribute has no name");
    if (!taken.insert(next.name).second) {
      out.refuse(
          fmt::format("the name {} is taken, so no attribute can have it", quote(next.name)));
    }
  }
}

// Escapes users' text, and tells of any that the format cannot hold as it is.
class text_escaper {
 public:
  text_escaper(graph_output& out, std::string (*escape)(std::string_view))
      : out_(out), escape_(escape) {}

  std::string operator()(std::string_view text) {
    const std::string fit = as_xml_characters(text);
    if (fit != text && !std::exchange(has_noted_, true)) {
      out_.note(fmt::format(
          "control characters and bytes that are not UTF-8 are spelt out, as in {}", quote(text)));
    }
    return escape_(fit);
  }

  /// Escaping must not give two vertices the same id.
  text_list labels(const vertex_labels& given) {
    text_list all;
    std::set<std::string> spelt_out;
    for (vertex_id v = 0; v < given.size(); ++v) {
      const std::string label = given[v];
      const std::string fit = as_xml_characters(label);
      if (fit != label && (given.find(fit) || !spelt_out.insert(fit).second)) {
        out_.refuse(fmt::format("two ids would both be written as {}", quote(fit)));
      }
      all.push_back((*this)(label));
    }
    return all;
  }

 private:
  graph_output& out_;
  std::string (*escape_)(std::string_view);
  bool has_noted_ = false;
};

// Gephi knows the label and the weight by their keys' ids.
std::string graphml_key(const written_attributes& all, std::size_t index, char owner) {
  const bool is_known = all[index].name == (owner == 'n' ? "label" : "weight");
  return is_known ? all[index].name : fmt::format("{}{}", owner, index);
}

void print_graphml_keys(graph_output& out, text_escaper& escaped, const written_attributes& all,
                        std::string_view owner) {
  expect_own_names(out, all, {});
  for (std::size_t i = 0; i < all.size(); ++i) {
    out.print("  <key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n",
              graphml_key(all, i, owner[0]), owner, escaped(all[i].name), all[i].type);
  }
}

void print_graphml_data(graph_output& out, text_escaper& escaped, const written_attributes& all,
                        std::string_view owner, std::size_t row) {
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::string text = all[i].value(row);
    if (text.empty()) continue;
    // Java, which Gephi is written in, knows only this spelling.
    if (all[i].type != "string" && text.ends_with("inf"))
      text.replace(text.size() - 3, 3, "Infinity");
    out.print("<data key=\"{}\">{}</data>", graphml_key(all, i, owner[0]), escaped(text));
  }
  out.print("</{}>\n", owner);
}

// A key is a letter, and then letters, digits and underscores.
void make_gml_keys(graph_output& out, written_attributes& all, std::set<std::string> taken) {
  for (written_attribute& next : all) {
    std::string key = next.name;
    std::ranges::replace_if(key, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
    if (!key.empty() && !is_letter(key[0])) key.insert(key.begin(), 'x');
    if (key != next.name)
      out.note(fmt::format("the attribute {} is named {}", quote(next.name), key));
    next.name = key;
  }
  expect_own_names(out, all, std::move(taken));
}

// NetworkX takes a number without a point for a whole one, even if it has an exponent.
std::string gml_real(std::string text) {
  if (text.ends_with("inf")) return text.starts_with('-') ? "-INF" : "+INF";
  if (text.find('.') == npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

void print_gml_values(graph_output& out, text_escaper& escaped, const written_attributes& all,
                      std::size_t row) {
  for (const written_attribute& next : all) {
    std::string text = next.value(row);
    if (text.empty()) continue;
    if (next.type == "string") text = '"' + escaped(text) + '"';
    if (next.type == "float" || next.type == "double") text = gml_real(text);
    out.print(" {} {}", next.name, text);
  }
  out.write(" ]\n");
}

bool has_parallel_edges(const edge_list& edges) {
  std::vector<std::uint64_t> keys(edges.sources.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = edge_key(edges.sources[i], edges.targets[i], edges.directed);
  }
  sort_distinct(keys);
  return keys.size() < edges.sources.size();
}

}  // namespace

void write_graphml(graph_output& out, const graph_data& data,
                   std::span<const vertex_attribute> attributes) {
  const edge_list& edges = data.edges;
  written_attributes of_nodes = attributes_of_vertices(attributes);
  if (std::ranges::count(of_nodes, "label", &written_attribute::name) == 0) {
    of_nodes.insert(of_nodes.begin(),
                    {"label", "string", [&data](std::size_t v) { return data.labels[v]; }});
  }
  const written_attributes of_edges = attributes_of_edges(data);
  text_escaper escaped(out, xml_escaped);
  const text_list ids = escaped.labels(data.labels);

  out.write(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
  print_graphml_keys(out, escaped, of_nodes, "node");
  print_graphml_keys(out, escaped, of_edges, "edge");
  out.print("  <graph edgedefault=\"{}\">\n", edges.directed ? "directed" : "undirected");
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    if (std::ranges::binary_search(data.erased, v)) continue;
    out.print("    <node id=\"{}\">", ids[v]);
    print_graphml_data(out, escaped, of_nodes, "node", v);
  }
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print(R"(    <edge source="{}" target="{}">)", ids[edges.sources[i]],
              ids[edges.targets[i]]);
    print_graphml_data(out, escaped, of_edges, "edge", i);
  }
  out.write("  </graph>\n</graphml>\n");
}

void write_gml(graph_output& out, const graph_data& data,
               std::span<const vertex_attribute> attributes) {
  const edge_list& edges = data.edges;
  written_attributes of_nodes = attributes_of_vertices(attributes);
  written_attributes of_edges = attributes_of_edges(data);
  make_gml_keys(out, of_nodes, {"id", "label"});
  make_gml_keys(out, of_edges, {"source", "target", "directed", "id", "key"});
  text_escaper escaped(out, gml_escaped);
  const text_list labels = escaped.labels(data.labels);

  out.print("graph [\n  directed {:d}\n", edges.directed);
  if (has_parallel_edges(edges)) out.write("  multigraph 1\n");
  for (vertex_id v = 0; v < edges.num_vertices; ++v) {
    if (std::ranges::binary_search(data.erased, v)) continue;
    out.print("  node [ id {} label \"{}\"", v, labels[v]);
    print_gml_values(out, escaped, of_nodes, v);
  }
  for (std::size_t i = 0; i < edges.sources.size(); ++i) {
    out.print("  edge [ source {} target {}", edges.sources[i], edges.targets[i]);
    print_gml_values(out, escaped, of_edges, i);
  }
  out.write("]\n");
}

}  // namespace vespid::detail
