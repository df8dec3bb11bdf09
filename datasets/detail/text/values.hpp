// Takes the values that graph files hold from a line's fields, or fails with the cause.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vespid/datasets/detail/limits.hpp>
#include <vespid/datasets/detail/text/text_file.hpp>
#include <vespid/datasets/read_options.hpp>
#include <vespid/graph/types.hpp>

namespace vespid::detail {

inline std::string_view take_field(const lines& in, fields& line, std::string_view what) {
  if (line.empty()) in.fail("the line ends where {} should be", what);
  return line.next();
}

inline void expect_end(const lines& in, const fields& line) {
  if (!line.empty()) in.fail("unexpected {} at the end of the line", quote(line.rest()));
}

template <class T>
T take_number(const lines& in, fields& line, std::string_view what) {
  const std::string_view field = take_field(in, line, what);
  const auto number = parse_number<T>(field);
  if (!number) in.fail("expected {}, but found {}", what, quote(field));
  return *number;
}

vertex_id take_vertex_count(const lines& in, fields& line,
                            std::string_view what = "the number of vertices");

/// A vertex of a file that counts them from 1.
inline vertex_id take_vertex(const lines& in, fields& line, vertex_id vertices) {
  if (const std::uint64_t id = line.next_ordinal(vertices)) return static_cast<vertex_id>(id - 1);
  const auto id = take_number<std::int64_t>(in, line, "a vertex id");
  if (id < 1 || id > std::int64_t{vertices}) {
    in.fail("vertex {} is out of range: the header declares {}, counted from 1", id, vertices);
  }
  return static_cast<vertex_id>(id - 1);
}

/// Takes a decimal comma where it cannot be a thousands separator, and fails on all else.
double unusual_weight(const lines& in, std::string_view text);

inline double weight_from(const lines& in, std::string_view text) {
  const auto weight = parse_number<double>(text);
  return weight && !std::isnan(*weight) ? *weight : unusual_weight(in, text);
}

std::optional<double> parse_with_comma(std::string_view text);
bool may_group_thousands(std::string_view text, char mark);
/// Nothing unless it has a decimal comma. Fails if that could as well separate thousands.
std::optional<double> parse_decimal_comma(const lines& in, std::string_view text);
bool is_surely_decimal_comma(std::string_view text);
/// For a file that is known to have decimal commas: there it is "1.234" that is in doubt.
double comma_weight_from(const lines& in, std::string_view text);

/// Nothing if the options leave weights out.
inline std::optional<double> take_weight(const lines& in, fields& line,
                                         const read_options& options) {
  if (!options.unweighted) return weight_from(in, take_field(in, line, "a weight"));
  line.next();
  return std::nullopt;
}

/// Nothing unless it is a whole number that fits, and not the least, which stands for no date.
inline std::optional<std::int64_t> as_whole(exact_time number) {
  if (!(std::abs(number) < 0x1p63)) return std::nullopt;
  const std::int64_t whole = std::llrint(number);
  return whole == number ? std::optional(whole) : std::nullopt;
}

inline cell take_cell(const lines& in, row& cells) {
  const cell found = cells.next();
  if (cells.malformed()) {
    in.fail("in {}, a quote is not closed, or has text after it", quote(cells.text()));
  }
  return found;
}

/// The text that a cell stands for. It lies in the cell itself or in `scratch`.
inline std::string_view text_of(cell found, std::string& scratch) {
  if (!found.quoted) return found.text;
  scratch.clear();
  append_unquoted(found.text, scratch);
  return scratch;
}

/// The label in a cell, after `prefix`. It lies in the cell's own text or in `scratch`.
inline std::string_view label_from(const lines& in, cell found, std::string& scratch,
                                   std::string_view prefix = "") {
  if (found.text.empty()) in.fail("a vertex id is missing");
  std::string_view label = found.text;
  if (found.quoted || !prefix.empty()) {
    scratch.clear();
    scratch += prefix;
    found.quoted ? append_unquoted(found.text, scratch) : void(scratch += found.text);
    label = scratch;
  }
  if (label.size() > longest_label) {
    in.fail("the id {} is longer than the limit of {} bytes", quote(label), longest_label);
  }
  return label;
}

/// What a header says will follow.
struct declared_size {
  std::uint64_t line = 0;
  vertex_id vertices = 0;
  std::uint64_t records = 0;
};

/// Fails if far more vertices are declared than the records could touch.
void check_vertices(const text_file& file, const declared_size& size, const read_options& options);
/// Fails unless the file, now read to its end, had as many records as were declared.
void check_records(text_file& file, const declared_size& size, std::uint64_t found,
                   std::string_view record_name);

}  // namespace vespid::detail
