// Reads GML: pairs of a key and a value, where a value is a number, a string or a list of pairs.

#include <vespid/datasets/detail/formats/attributed_edges.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/markup.hpp>
#include <vespid/datasets/detail/formats/named_vertices.hpp>
#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {
namespace {

constexpr std::string_view gml_space = " \t\r\n";

// Takes a bracket, a word, or a string with its quotes, which is left open if the text ends first.
// Empty at the end of the text.
std::string_view take_gml_token(std::string_view& text) {
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  skip_to(text.find_first_not_of(gml_space));
  while (text.starts_with('#')) {
    skip_to(text.find_first_of("\r\n"));
    skip_to(text.find_first_not_of(gml_space));
  }
  const auto ends_word = [](char c) {
    return c == '[' || c == ']' || c == '"' || (c >= 0 && c <= ' ');
  };
  std::size_t length =
      std::max<std::size_t>(1, std::ranges::find_if(text, ends_word) - text.begin());
  if (text.starts_with('"')) length = std::min(text.find('"', 1), text.size()) + 1;
  const std::string_view token = text.substr(0, length);
  skip_to(length);
  return token;
}

class gml_tokens {
 public:
  explicit gml_tokens(text_file& file) : file_(file) {}

  /// Empty at the end of the file.
  std::string next() {
    std::string token = take();
    while (token.empty() && refill()) token = take();
    while (token.starts_with('"') && (token.size() == 1 || !token.ends_with('"'))) {
      if (token.size() > longest_quoted_field || !refill())
        file_.fail(line_, "a quote is not closed");
      const std::string_view more = rest_.substr(0, std::min(rest_.find('"'), rest_.size()) + 1);
      token += more;
      rest_.remove_prefix(more.size());
    }
    return token;
  }

  /// Where the last token began.
  [[nodiscard]] std::uint64_t line() const { return line_; }

 private:
  bool refill() {
    const std::optional<lines> piece = file_.next_piece(storage_);
    if (!piece) return false;
    rest_ = piece->rest();
    counted_to_ = rest_.data();
    lines_counted_ = piece->lines_passed();
    return true;
  }

  std::string take() {
    const std::string_view token = take_gml_token(rest_);
    if (token.empty()) return {};
    lines_counted_ += std::count(std::exchange(counted_to_, token.data()), token.data(), '\n');
    line_ = lines_counted_ + 1;
    return std::string(token);
  }

  text_file& file_;
  std::string storage_;
  std::string_view rest_;
  const char* counted_to_ = nullptr;
  std::uint64_t lines_counted_ = 0;
  std::uint64_t line_ = 0;
};

class gml_reader {
 public:
  gml_reader(text_file& file, const read_options& options)
      : file_(file), tokens_(file), edges_(file, options) {}

  graph_data read() {
    bool has_graph = false;
    read_pairs("", [&](const std::string& key, const std::string& value) {
      if (!is_word(key, "graph") || value != "[") return skip_value(value);
      if (has_graph) fail("it has more than one graph; give each a file of its own");
      has_graph = true;
      read_graph_list();
    });
    if (!has_graph) file_.fail(0, "it has no 'graph ['");
    if (const auto missing = std::ranges::find(declared_, false); missing != declared_.end()) {
      file_.fail(0, "an edge names the id {}, which no node has",
                 quote(numbers_.ids()[missing - declared_.begin()]));
    }
    graph_data data = edges_.finish(directed_);
    label_vertices(data, {&labels_, &names_}, numbers_, file_);
    return data;
  }

 private:
  // Up to `end`, which is a bracket or the end of the file. `use` must read or skip a list.
  template <class Use>
  void read_pairs(std::string_view end, Use use) {
    for (std::string key; (key = tokens_.next()) != end;) {
      if (key.empty()) fail_as_cut_off();
      // A no-break space from a web page would make `edge` an unknown key, and lose the edge.
      if (key.find_first_of("[]\"") == 0 || is_digit(key[0]) || key.find("\xC2\xA0") != npos) {
        fail(fmt::format("expected a key, but found {}", quote(key)));
      }
      const std::string value = tokens_.next();
      if (value.empty()) fail_as_cut_off();
      if (value == "]") fail(fmt::format("the key {} has no value", quote(key)));
      use(key, value);
    }
  }

  // It only counts brackets, so that no depth of lists can use up the stack.
  void skip_value(const std::string& value) {
    for (std::uint64_t depth = value == "[" ? 1 : 0; depth > 0;) {
      const std::string token = tokens_.next();
      if (token.empty()) fail_as_cut_off();
      if (token == "[") ++depth;
      if (token == "]") --depth;
    }
  }

  void read_graph_list() {
    read_pairs("]", [&](const std::string& key, const std::string& value) {
      if (is_word(key, "node") && value == "[") return read_node();
      if (is_word(key, "edge") && value == "[") return read_edge();
      if (is_word(key, "directed")) directed_ = is_true(value);
      skip_inside(key, value);
    });
  }

  void read_node() {
    std::string id;
    std::string label;
    std::string name;
    read_pairs("]", [&](const std::string& key, const std::string& value) {
      if (value == "[") return skip_inside(key, value);
      if (is_word(key, "id")) id = text_in(value);
      if (is_word(key, "label")) label = text_in(value);
      if (is_word(key, "name")) name = text_in(value);
    });
    const vertex_id v = vertex_with(id);
    if (declared_[v]) fail(fmt::format("two nodes have the id {}", quote(id)));
    declared_[v] = true;
    labels_.set(v, label);
    names_.set(v, name);
  }

  void read_edge() {
    std::string source;
    std::string target;
    std::optional<bool> directed;
    read_pairs("]", [&](const std::string& key, const std::string& value) {
      if (value == "[") {
        skip_inside(key, value);
      } else if (is_word(key, "source")) {
        source = text_in(value);
      } else if (is_word(key, "target")) {
        target = text_in(value);
      } else if (is_word(key, "directed")) {
        directed = is_true(value);
      } else if (!is_one_of(key, "id key root_index")) {
        edges_.set(key, text_in(value),
                   value[0] == '"' ? declared_type::text : declared_type::none);
      }
    });
    const vertex_id from = vertex_with(source);
    edges_.add(from, vertex_with(target), directed, tokens_.line());
  }

  void skip_inside(const std::string& key, const std::string& value) {
    if (value == "[" && is_one_of(key, "graph node edge")) {
      fail(fmt::format("it has a nested {}, which would be lost", key));
    }
    skip_value(value);
  }

  vertex_id vertex_with(const std::string& id) {
    const vertex_id v = numbers_.add(id, file_, tokens_.line());
    declared_.resize(numbers_.size());
    return v;
  }

  static std::string text_in(const std::string& value) {
    if (!value.starts_with('"')) return value;
    return without_entities(std::string_view(value).substr(1, value.size() - 2));
  }

  [[nodiscard]] bool is_true(const std::string& value) const {
    if (!is_one_of(text_in(value), "0 1 false true")) {
      fail(fmt::format("directed must be 0 or 1, not {}", quote(value)));
    }
    return is_one_of(text_in(value), "1 true");
  }

  [[noreturn]] void fail(std::string_view cause) const { file_.fail(tokens_.line(), "{}", cause); }
  [[noreturn]] void fail_as_cut_off() const { fail("the file ends inside a list; is it cut off?"); }

  text_file& file_;
  gml_tokens tokens_;
  bool directed_ = false;
  vertex_numbers numbers_;
  std::vector<bool> declared_;
  vertex_names labels_;
  vertex_names names_;
  attributed_edges edges_;
};

}  // namespace

bool starts_gml(std::string_view head) {
  constexpr int most_pairs_before = 20;
  for (int pair = 0; pair < most_pairs_before; ++pair) {
    const std::string_view key = take_gml_token(head);
    const std::string_view value = take_gml_token(head);
    if (value == "[") return is_word(key, "graph");
    if (key.empty() || is_digit(key[0])) break;
  }
  return false;
}

graph_data read_gml(text_file& file, const read_options& options) {
  return gml_reader(file, options).read();
}

}  // namespace vespid::detail
