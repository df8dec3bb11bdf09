#include <vespid/datasets/detail/tables/opening_comments.hpp>

#include <algorithm>
#include <string>

#include <vespid/datasets/detail/labels/label_text.hpp>

namespace vespid::detail {
namespace {

// As in "Directed graph", "directed, weighted" or "directed: false". Only the words that open a
// comment count, since a sentence may have them in any sense.
void read_adjectives(std::string_view comment, opening_comments& found) {
  std::string plain(comment.substr(0, 100));
  std::ranges::replace_if(plain, [](char c) { return !is_letter(c) && !is_digit(c); }, ' ');
  for (fields words(plain); !words.empty();) {
    const std::string_view word = words.next();
    const std::string_view answer = fields(words).next();
    const bool is_denied = is_one_of(answer, "false no 0");
    if (is_denied || is_one_of(answer, "true yes and")) words.next();
    if (is_one_of(word, "directed undirected")) {
      found.directed = is_word(word, "directed") != is_denied;
    } else if (is_one_of(word, "weighted unweighted")) {
      found.weighted = is_word(word, "weighted") != is_denied;
    } else {
      return;
    }
  }
}

}  // namespace

// KONECT opens with `% sym|asym|bip WEIGHTS` and `% EDGES ROWS COLUMNS`; SNAP has `Edges: N`.
opening_comments::opening_comments(lines head) {
  for (auto line = head.next_filled(); line && line->is_comment(); line = head.next_filled()) {
    last_line = head.line_number();
    fields words(line->rest().substr(1));
    read_adjectives(words.rest(), *this);
    const std::string_view first = words.next();
    if (line->rest().starts_with('%') && is_one_of(first, "sym asym bip")) {
      directed = is_word(first, "asym");
      bipartite = is_word(first, "bip");
      konect_weights = words.next();
    } else if (konect_weights && is_integer(first) && words.count() == 2) {
      edges = parse_number<std::uint64_t>(first);
    } else if (is_word(first, "nodes:") && is_integer(words.next()) &&
               is_word(words.next(), "edges:")) {
      edges = parse_number<std::uint64_t>(words.next());
    }
  }
}

}  // namespace vespid::detail
