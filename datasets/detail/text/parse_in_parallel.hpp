// Parses a file on all cores, with the result and the first error that one core would give.
//
// Each thread takes a piece and parses it. Outcomes are handed over in the file's order, by
// whichever thread finds that the next is ready, so that none has to wait for that. Taking
// and handing over go on beside each other and beside the parsing.
#pragma once

#include <functional>
#include <memory>

#include <vespid/datasets/detail/text/text_file.hpp>

namespace vespid::detail {

/// Works on one piece at a time. Across all parsers, begin is called in the file's order, and so is
/// hand_over, by which time the piece's text is gone.
class piece_parser {
 public:
  virtual ~piece_parser() = default;

  virtual void begin(const lines& /*piece*/) {}
  virtual void parse(lines& piece) = 0;
  /// The file is about `pieces` times as long as this piece.
  virtual void hand_over(double pieces) = 0;
};

void parse_pieces(text_file& file, const std::function<std::unique_ptr<piece_parser>()>& make);

/// Each parser is a Parser(shared...).
template <class Parser, class... Shared>
void parse_in_parallel(text_file& file, Shared&... shared) {
  parse_pieces(file, [&] { return std::make_unique<Parser>(shared...); });
}

}  // namespace vespid::detail
