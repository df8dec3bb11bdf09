// Reads GraphML through Expat, which holds neither the document nor a stack frame for each element.
// Boost.Graph's reader would not do: it withholds the nodes' ids, and passes over nested graphs and
// hyperedges without a word.

#include <expat.h>

#include <exception>
#include <map>
#include <memory>
#include <new>
#include <vector>

#include <vespid/datasets/detail/formats/attributed_edges.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/markup.hpp>
#include <vespid/datasets/detail/formats/named_vertices.hpp>
#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

// Empty if the element does not have it.
std::string_view xml_attribute(const char** pairs, std::string_view name) {
  for (; *pairs != nullptr; pairs += 2) {
    if (pairs[0] == name) return pairs[1];
  }
  return {};
}

// igraph and yEd number their nodes n0, n1 and so on, and yEd those in a group n0::n0.
bool is_generated_id(std::string_view id) {
  return id.size() > 1 && id[0] == 'n' && is_digit(id[1]) &&
         id.find_first_not_of("n:0123456789") == npos;
}

class graphml_reader {
 public:
  graphml_reader(text_file& file, const read_options& options)
      : file_(file), edges_(file, options) {
    XML_Parser parser = parser_.get();
    if (parser == nullptr) throw std::bad_alloc();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, handler<&graphml_reader::open>, handler<&graphml_reader::close>);
    XML_SetCharacterDataHandler(parser, handler<&graphml_reader::add_text>);
    XML_SetEntityDeclHandler(parser, handler<&graphml_reader::refuse_entities>);
    XML_SetSkippedEntityHandler(parser, handler<&graphml_reader::refuse_entities>);
  }

  graph_data read() {
    for (std::string storage; const auto piece = file_.next_piece(storage);) parse(piece->rest());
    parse("");
    if (!directed_) file_.fail(0, "it has no <graph>");
    if (has_nested_graphs_) {
      file_.note(0, "its nested graphs are read as one, with the nodes that hold them as vertices");
    }
    graph_data data = edges_.finish(*directed_);
    if (has_cytoscape_ids_ || has_only_generated_ids()) {
      label_vertices(data, {&names_, &labels_}, numbers_, file_);
    } else {
      label_vertices(data, numbers_.ids());
    }
    return data;
  }

 private:
  enum class tag : std::uint8_t { graphml, key, fallback, graph, node, edge, data, label, other };

  struct element {
    tag kind = tag::other;
    vertex_id vertex = no_vertex;  // The node that it is or lies in, or an edge's source.
    vertex_id target = no_vertex;
    bool directed = false;  // An edge's direction, and else that of the edges inside.
  };

  struct key {
    std::string name;  // Empty for yEd's drawings.
    declared_type type = declared_type::none;
    bool is_for_edges = false;
  };

  // An exception must not pass through C, so it waits until Expat has returned.
  template <auto Method, class... Values>
  static void handler(void* reader, Values... values) noexcept {
    auto& self = *static_cast<graphml_reader*>(reader);
    if (self.failure_) return;
    try {
      if constexpr (std::is_invocable_v<decltype(Method), graphml_reader&, Values...>) {
        (self.*Method)(values...);
      } else {
        (self.*Method)();
      }
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  // An empty text tells Expat that the document has ended.
  void parse(std::string_view text) {
    const auto size = static_cast<int>(text.size());
    if (XML_Parse(parser_.get(), text.data(), size, text.empty() ? 1 : 0) == XML_STATUS_OK) return;
    if (failure_) std::rethrow_exception(failure_);
    const XML_Error code = XML_GetErrorCode(parser_.get());
    if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    if (code == XML_ERROR_UNKNOWN_ENCODING)
      file_.fail(0, "its encoding is unknown; save it as UTF-8");
    if (text.empty()) file_.fail(line(), "the file ends before </graphml>; is it cut off?");
    file_.fail(line(), "an error in its XML: {}", XML_ErrorString(code));
  }

  void refuse_entities() const {
    file_.fail(line(),
               "it has XML entities of its own, which GraphML does not need; xmllint --noent "
               "--dropdtd expands them");
  }

  void open(const char* full_name, const char** attributes) {
    if (open_.size() == deepest_nesting) {
      file_.fail(line(), "its elements are nested more than {} deep", deepest_nesting);
    }
    const std::string_view name = without_prefix(full_name);
    if (open_.empty() && name != "graphml") {
      file_.fail(line(), "expected <graphml>, but found {}", quote(name));
    }
    open_.push_back(open_.empty() ? element{.kind = tag::graphml} : enter(name, attributes));
  }

  element enter(std::string_view name, const char** attributes) {
    const tag parent = open_.back().kind;
    element found = open_.back();
    found.kind = tag::other;
    if (parent == tag::graphml && name == "key") {
      found.kind = tag::key;
      declare_key(attributes);
    } else if (parent == tag::key && name == "default") {
      found.kind = tag::fallback;
    } else if (name == "graph" &&
               (parent == tag::graphml || parent == tag::node || parent == tag::edge)) {
      found = enter_graph(parent, attributes);
    } else if (parent == tag::graph && name == "node") {
      found.kind = tag::node;
      found.vertex = numbers_.add(xml_attribute(attributes, "id"), file_, line());
    } else if (parent == tag::graph && name == "edge") {
      found = enter_edge(attributes);
    } else if ((parent == tag::node || parent == tag::edge) && name == "data") {
      found.kind = tag::data;
      key_ = &key_with_id(xml_attribute(attributes, "key"));
    } else if (name == "NodeLabel" && found.vertex != no_vertex) {
      found.kind = tag::label;
    } else if (parent == tag::graph && name == "hyperedge") {
      file_.fail(line(), "it has a hyperedge, and an edge here has just two ends");
    } else if ((parent == tag::graph || parent == tag::node) && name == "locator") {
      file_.fail(line(), "it points to another file for a part of the graph");
    }
    if (has_text(found.kind)) text_.clear();
    return found;
  }

  element enter_graph(tag parent, const char** attributes) {
    if (parent == tag::edge) file_.fail(line(), "it has a graph inside an edge");
    if (parent == tag::graphml && directed_) {
      file_.fail(line(), "it has more than one graph; give each a file of its own");
    }
    const std::string_view given = xml_attribute(attributes, "edgedefault");
    if (!given.empty() && !is_one_of(given, "directed undirected")) {
      file_.fail(line(), "edgedefault must be directed or undirected, not {}", quote(given));
    }
    const bool directed = given.empty() ? open_.back().directed : is_word(given, "directed");
    has_nested_graphs_ = directed_.has_value();
    if (!directed_) directed_ = directed;
    return {.kind = tag::graph, .directed = directed};
  }

  element enter_edge(const char** attributes) {
    const std::string_view given = xml_attribute(attributes, "directed");
    if (!given.empty() && !is_one_of(given, "true false 1 0")) {
      file_.fail(line(), "directed must be true or false, not {}", quote(given));
    }
    return {.kind = tag::edge,
            .vertex = numbers_.add(xml_attribute(attributes, "source"), file_, line()),
            .target = numbers_.add(xml_attribute(attributes, "target"), file_, line()),
            .directed = given.empty() ? open_.back().directed : is_one_of(given, "true 1")};
  }

  void declare_key(const char** attributes) {
    const std::string_view id = xml_attribute(attributes, "id");
    const std::string_view name = xml_attribute(attributes, "attr.name");
    const std::string_view type = xml_attribute(attributes, "attr.type");
    const std::string_view owner = xml_attribute(attributes, "for");
    key found{.is_for_edges = owner.empty() || is_one_of(owner, "edge all")};
    if (xml_attribute(attributes, "yfiles.type").empty()) found.name = name.empty() ? id : name;
    if (is_one_of(type, "float double")) found.type = declared_type::real;
    if (type == "string") found.type = declared_type::text;
    has_cytoscape_ids_ = has_cytoscape_ids_ || (name == "SUID" && owner == "node");
    key_ = &keys_.insert_or_assign(std::string(id), std::move(found)).first->second;
  }

  // Gephi has written data for keys that it never declared.
  const key& key_with_id(std::string_view id) {
    const auto found = keys_.find(id);
    if (found != keys_.end()) return found->second;
    return keys_.emplace(id, key{.name = std::string(id)}).first->second;
  }

  static bool has_text(tag kind) {
    return kind == tag::fallback || kind == tag::data || kind == tag::label;
  }

  void add_text(const char* text, int length) {
    if (!has_text(open_.back().kind)) return;
    text_.append(text, static_cast<std::size_t>(length));
    if (text_.size() > longest_line) {
      file_.fail(line(), "a value may take {} MiB at most", longest_line >> 20);
    }
  }

  void close() {
    const element closed = open_.back();
    open_.pop_back();
    if (closed.kind == tag::edge) {
      edges_.add(closed.vertex, closed.target, closed.directed, line());
    } else if (closed.kind == tag::label && closed.target == no_vertex) {
      labels_.set(closed.vertex, without_space(text_));
    } else if (closed.kind == tag::fallback && key_->is_for_edges && !key_->name.empty()) {
      edges_.set_default(key_->name, text_, key_->type);
    } else if (closed.kind == tag::data && !key_->name.empty()) {
      if (closed.target != no_vertex) return edges_.set(key_->name, text_, key_->type);
      if (key_->name == "name") names_.set(closed.vertex, text_);
      if (key_->name == "label") labels_.set(closed.vertex, text_);
    }
  }

  [[nodiscard]] bool has_only_generated_ids() const {
    for (vertex_id v = 0; v < numbers_.size(); ++v) {
      if (!is_generated_id(numbers_.ids()[v])) return false;
    }
    return true;
  }

  [[nodiscard]] std::uint64_t line() const { return XML_GetCurrentLineNumber(parser_.get()); }

  text_file& file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
  std::exception_ptr failure_;
  std::vector<element> open_;
  std::map<std::string, key, std::less<>> keys_;
  const key* key_ = nullptr;  // Of the last <key> or <data>.
  std::string text_;

  std::optional<bool> directed_;  // Set by the outermost graph.
  bool has_nested_graphs_ = false;
  bool has_cytoscape_ids_ = false;
  vertex_numbers numbers_;
  vertex_names names_;
  vertex_names labels_;
  attributed_edges edges_;
};

}  // namespace

graph_data read_graphml(text_file& file, const read_options& options) {
  return graphml_reader(file, options).read();
}

}  // namespace vespid::detail
