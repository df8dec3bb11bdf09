#include <vespid/datasets/detail/text/text_file.hpp>

#include <algorithm>
#include <span>

#include <vespid/datasets/detail/limits.hpp>

namespace vespid::detail {
namespace {

// Small enough that a piece and what is parsed from it stay in a core's own cache.
constexpr std::size_t piece_size = std::size_t{1} << 18;
constexpr std::size_t live_piece_size = std::size_t{1} << 16;
constexpr std::size_t longest_head = std::size_t{1} << 24;

// By the first line break outside quotes.
char line_end_of(std::string_view text) {
  std::size_t first = text.find_first_of("\"\r\n");
  for (bool quoted = false; first != npos && (quoted || text[first] == '"');) {
    quoted = quoted != (text[first] == '"');
    first = text.find_first_of("\"\r\n", first + 1);
  }
  const std::size_t after = text.find_first_not_of('\r', first);
  const bool only_returns = after == npos ? first != npos : text[after] != '\n';
  return only_returns ? '\r' : '\n';
}

// A quick test that spares parsing all rows. It holds if the last line that has a quote would end
// its row both if it began inside quotes and if it did not.
bool surely_ends_a_row(std::string_view whole_lines, char separator, char line_end) {
  const std::size_t quote = whole_lines.rfind('"');
  if (quote == npos) return true;
  const std::size_t start = whole_lines.rfind(line_end, quote) + 1;
  const std::string inside =
      '"' + std::string(whole_lines.substr(start, whole_lines.find(line_end, quote) + 1 - start));
  return find_row_end(inside, separator, line_end) != npos &&
         find_row_end(std::string_view(inside).substr(1), separator, line_end) != npos;
}

}  // namespace

message text_origin::describe(std::uint64_t line, const message& said) const {
  return compose("{}: {}", message::place{name, line}, said);
}

// Counting in bytes lets the compiler use a vector's full width.
std::uint64_t count_line_ends(std::string_view text, char line_end) {
  constexpr std::size_t stretch = 240;
  std::uint64_t count = 0;
  for (std::size_t at = 0; at < text.size(); at += stretch) {
    std::uint8_t in_stretch = 0;
    for (const char c : text.substr(at, stretch)) in_stretch += c == line_end ? 1 : 0;
    count += in_stretch;
  }
  return count;
}

text_file::text_file(byte_source& source, read_mode reading)
    : source_(source), mode_(reading), origin_{.name = source.name()} {
  read_head();
  if (unread_.starts_with(byte_order_mark)) unread_.erase(0, byte_order_mark.size());
}

void text_file::read_head() {
  read_more(unread_);
  // A line end may arrive in two halves.
  while (!ended_ && (unread_.find_first_of("\r\n") == npos || unread_.ends_with('\r')) &&
         unread_.size() < piece_size) {
    read_more(unread_);
  }
  origin_.line_end = line_end_of(unread_);
  if (whole_lines(unread_) == 0) read_until_line_end(unread_);
  while (!ended_ && !head_has_data() && unread_.size() < longest_head) read_more(unread_);
}

bool text_file::head_has_data() const {
  // A header, and a line to see what it heads.
  int wanted = mode_ == read_mode::live ? 1 : 2;
  for (lines in = head(); auto line = in.next_data();) {
    const bool may_be_dimacs_comment = mode_ == read_mode::bulk && line->next() == "c";
    if (!may_be_dimacs_comment && --wanted == 0) return true;
  }
  return false;
}

lines text_file::head() const {
  const std::string_view text = unread_;
  return {ended_ ? text : text.substr(0, text.rfind(origin_.line_end) + 1), lines_taken_, origin_};
}

bool text_file::lengthen_head() {
  if (ended_ || unread_.size() >= longest_head) return false;
  read_until_line_end(unread_);
  return true;
}

void text_file::start_at(const lines& rest) {
  unread_.erase(0, static_cast<std::size_t>(rest.rest().data() - unread_.data()));
  lines_taken_ = rest.lines_passed();
}

std::optional<lines> text_file::next_piece(std::string& storage) {
  storage.assign(unread_);
  std::size_t length = whole_lines(storage);
  while (length == 0 && !ended_) {
    read_until_line_end(storage);
    length = whole_lines(storage);
  }
  unread_.assign(storage, length);
  if (length == 0) return std::nullopt;
  first_offset_ = source_.stored_bytes_read() - (++pieces_taken_ * piece_size);

  const lines piece({storage.data(), length}, lines_taken_, origin_);
  lines_taken_ += count_line_ends(piece.rest(), origin_.line_end);
  ends_within_line_ = !piece.rest().ends_with(origin_.line_end);
  if (ends_within_line_) ++lines_taken_;
  return piece;
}

void text_file::warm_piece(std::uint64_t number, std::string& storage) const {
  if (number == 0 || !source_.is_plain_file()) return;
  storage.resize(piece_size);
  source_.warm(first_offset_ + (number * piece_size), storage);
}

void text_file::read_until_line_end(std::string& text) {
  for (bool found = false; !found && !ended_;) {
    if (text.size() > longest_line) {
      fail(lines_taken_ + 1, "a line may take {} MiB at most", longest_line >> 20);
    }
    const std::size_t searched = text.size();
    read_more(text);
    found = text.find(origin_.line_end, searched) != npos;
  }
}

void text_file::read_more(std::string& text) {
  const std::size_t old_size = text.size();
  const bool live = mode_ == read_mode::live;
  text.resize(old_size + (live ? live_piece_size : piece_size));
  const std::span<char> room = std::span(text).subspan(old_size);
  const std::size_t count = live ? source_.read(room) : source_.fill(room);
  ended_ = live ? count == 0 : count < room.size();
  text.resize(old_size + count);

  if (const std::size_t zero = text.find('\0', old_size); zero != npos) {
    fail(lines_taken_ + 1 + count_line_ends({text.data(), zero}, origin_.line_end),
         "a zero byte: the file is damaged, or is not UTF-8 text (save UTF-16 or a workbook as "
         "CSV in UTF-8)");
  }
}

std::size_t text_file::whole_lines(std::string_view text) const {
  if (ended_) return text.size();
  if (!separator_ || text.find('"') == npos) return text.rfind(origin_.line_end) + 1;
  const std::string_view ended = text.substr(0, text.rfind(origin_.line_end) + 1);
  if (surely_ends_a_row(ended, *separator_, origin_.line_end)) return ended.size();
  std::size_t length = 0;
  while (true) {
    const std::size_t end = find_row_end(text.substr(length), *separator_, origin_.line_end);
    if (end == npos) return length;
    length += end + 1;
  }
}

}  // namespace vespid::detail
