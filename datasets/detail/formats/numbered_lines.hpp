// The body of a file that has a line an edge and counts its vertices from 1.
#pragma once

#include <vespid/datasets/detail/formats/shares.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>

namespace vespid::detail {

struct numbered_edges {
  edge_list kept;
  std::uint64_t listed = 0;  ///< With those of other shares.
};

/// The edges that parse_line(in, line, edges) adds, from each line that is not blank or a comment.
template <class ParseLine>
numbered_edges parse_edge_lines(text_file& file, edge_share share, const ParseLine& parse_line) {
  class parser final : public piece_parser {
   public:
    parser(const ParseLine& parse_line, edge_share share, numbered_edges& all)
        : parse_line_(parse_line), share_(share), all_(all) {}

    void parse(lines& in) override {
      while (const auto line = in.next_data()) parse_line_(in, *line, own_);
    }
    void hand_over(double pieces) override {
      all_.listed += move_share(share_, own_, all_.kept, pieces);
    }

   private:
    const ParseLine& parse_line_;
    edge_share share_;
    numbered_edges& all_;
    edge_list own_;
  };

  numbered_edges all;
  parse_in_parallel<parser>(file, parse_line, share, all);
  return all;
}

}  // namespace vespid::detail
