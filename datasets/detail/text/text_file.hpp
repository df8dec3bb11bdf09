// Cuts a text file into pieces of whole lines, and keeps the notices about it.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vespid/datasets/detail/io/byte_source.hpp>
#include <vespid/datasets/detail/text/lines.hpp>

namespace vespid::detail {

/// A live file is a pipe whose next line may be hours away: unasked, it waits for only one.
enum class read_mode : std::uint8_t { bulk, live };

/// Lines end in LF or CRLF, or all in CR if the first does.
class text_file {
 public:
  explicit text_file(byte_source& source, read_mode reading = read_mode::bulk);
  text_file(const text_file&) = delete;
  text_file& operator=(const text_file&) = delete;
  ~text_file() = default;

  /// The opening comments and a good sample of what follows. Valid until the first piece is taken.
  [[nodiscard]] lines head() const;
  [[nodiscard]] bool head_is_whole_file() const { return ended_; }
  /// Waits for another line of the head. False if no more can come, or the head is at its limit.
  bool lengthen_head();
  /// Pieces start where `rest`, a cursor into the head, has got to.
  void start_at(const lines& rest);
  /// Pieces then end between rows, and never inside quotes.
  void expect_rows(char separator) { separator_ = separator; }
  /// Nothing at the end of the file. The text is kept in `storage`.
  std::optional<lines> next_piece(std::string& storage);
  /// Does ahead of time most of the work of taking the piece with this number, from 0, if the same
  /// thread then takes it. It may be called beside next_piece. `storage` is overwritten.
  void warm_piece(std::uint64_t number, std::string& storage) const;

  [[nodiscard]] const byte_source& source() const { return source_; }
  [[nodiscard]] std::uint64_t lines_taken() const { return lines_taken_; }
  /// Whether the last piece stopped without a line end.
  [[nodiscard]] bool ends_within_line() const { return ends_within_line_; }
  void set_advice(message advice) { origin_.advice = std::move(advice); }

  // Both are about a line, or if that is 0 about the whole file.
  template <class... Values>
  [[noreturn]] void fail(std::uint64_t line, message_pattern<Values...> cause,
                         const Values&... values) const {
    lines("", line, origin_).fail(cause, values...);
  }
  template <class... Values>
  void note(std::uint64_t line, message_pattern<Values...> text, const Values&... values) {
    notices_.push_back(origin_.describe(line, compose(text, values...)));
  }
  std::vector<message> take_notices() { return std::exchange(notices_, {}); }

 private:
  void read_head();
  [[nodiscard]] bool head_has_data() const;
  void read_until_line_end(std::string& text);
  void read_more(std::string& text);
  [[nodiscard]] std::size_t whole_lines(std::string_view text) const;

  byte_source& source_;
  read_mode mode_;
  text_origin origin_;
  std::optional<char> separator_;
  std::string unread_;  // From the source, and not yet in a piece.
  std::uint64_t lines_taken_ = 0;
  bool ended_ = false;
  bool ends_within_line_ = false;
  std::uint64_t pieces_taken_ = 0;
  std::atomic<std::uint64_t> first_offset_ = 0;  // Of piece 0, had all pieces the usual size.
  std::vector<message> notices_;
};

}  // namespace vespid::detail
