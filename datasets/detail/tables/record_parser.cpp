#include <vespid/datasets/detail/tables/record_parser.hpp>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/text/values.hpp>

namespace vespid::detail {
namespace {

update_kind kind_of(char sign) {
  return sign == '-' || sign == '0' ? update_kind::erase : update_kind::insert;
}

}  // namespace

update_kind kind_from(const lines& in, std::string_view sign) {
  if (is_one_of(sign, "+ - 1 0")) return kind_of(sign[0]);
  if (is_inserting_word(sign)) return update_kind::insert;
  if (is_erasing_word(sign)) return update_kind::erase;
  in.fail(
      "a sign is +, 1, add or insert, or else -, 0, delete or remove, but this is {}; with "
      "{} every row inserts",
      quote(sign), option("columns", "sign=_"));
}

void passed_lines::add(const passed_lines& later) {
  empty_ends.add(later.empty_ends);
  comments.add(later.comments);
  comments_among_numbers.add(later.comments_among_numbers);
}

void passed_lines::note_in(text_file& file) const {
  if (const auto [count, line] = empty_ends; count > 0) {
    file.note(0, "{} {} an empty end, and {} left out; the first is line {}", count,
              count == 1 ? "row has" : "rows have", count == 1 ? "is" : "are", line);
  }
  if (const auto [count, line] = comments; count > 0) {
    file.note(0,
              "{} {} with # or %, and {} taken for {}; the first is line {}. An id in double "
              "quotes may start with either",
              count, count == 1 ? "line starts" : "lines start", count == 1 ? "is" : "are",
              count == 1 ? "a comment" : "comments", line);
  }
}

bool record_parser::next(lines& in, record& found) {
  const auto is_data = [&](const row& marked) { return this->is_data(in, marked); };
  while (const std::optional<row> cells = in.next_row(layout_.separator, is_data)) {
    if (cells->text() == layout_.header) continue;
    found = {};
    if (layout_.is_stream) {
      parse_update(in, *cells, found);
      return true;
    }
    layout_.dict_keys.empty() ? split(in, *cells) : split_dict(in, *cells);
    if (parse_cells(in, found)) return true;
    passed_.empty_ends.add({.count = 1, .first_line = in.line_number()});
  }
  return false;
}

// For a row that starts with a comment's mark.
bool record_parser::is_data(const lines& in, const row& marked) {
  if (layout_.is_stream || trim(marked.text()).substr(1) == layout_.header) return false;
  const bool has_dict = !layout_.dict_keys.empty() && !dict_in(marked.text()).empty();
  const bool fits = has_dict || marked.fits(std::max<std::size_t>(layout_.width, 2));
  if (fits && marked.may_be_data() && (layout_.marked_rows_are_data || has_dict)) return true;

  const bool is_separated = layout_.separator != blanks;
  const bool has_two_cells = !marked.fits(1);
  const bool is_remark =
      !marked.may_be_data() && (!is_separated || in.line_number() <= layout_.last_opening_line);
  if (is_remark || !(is_separated ? has_two_cells : fits)) return false;
  const line_tally this_line{.count = 1, .first_line = in.line_number()};
  passed_.comments.add(this_line);
  if (fits && marked.may_be_data() && layout_.takes_marks_for_comments_among_numbers) {
    passed_.comments_among_numbers.add(this_line);
  }
  return false;
}

void record_parser::split(const lines& in, row cells) {
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    // A missing weight has a message of its own.
    const bool is_needed = i < layout_.least_columns && layout_.columns[i] != column_role::weight;
    if (is_needed && !cells.has_next()) fail_on_width(in, cells);
    cells_[i] = take_cell(in, cells);
  }
  if (!layout_.allows_more_columns && !cells.empty()) fail_on_width(in, cells);
}

void record_parser::split_dict(const lines& in, const row& cells) {
  const std::string_view dict = dict_in(cells.text());
  std::optional<std::vector<attribute>> parsed = parse_dict(dict);
  row ends(cells.text().substr(0, cells.text().find('{')), layout_.separator);
  if (!parsed || !ends.fits(2)) {
    in.fail("expected two ids and a dict such as {{'weight': 5}}, but found {}",
            quote(cells.text()));
  }
  attributes_ = std::move(*parsed);
  cells_[0] = take_cell(in, ends);
  cells_[1] = take_cell(in, ends);
  for (std::size_t i = 2; i < cells_.size(); ++i) {
    const auto found = std::ranges::find(attributes_, layout_.dict_keys[i], &attribute::name);
    cells_[i] = {.text = found == attributes_.end() ? std::string_view() : found->value};
  }
}

// False if an end is empty.
bool record_parser::parse_cells(const lines& in, record& found) {
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (is_end(layout_.columns[i]) && cells_[i].text.empty()) return false;
  }
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const std::string_view text = trim(cells_[i].text);
    switch (layout_.columns[i]) {
      case column_role::source:
        found.source = label_from(in, cells_[i], source_, layout_.bipartite ? "L" : "");
        break;
      case column_role::target:
        found.target = label_from(in, cells_[i], target_, layout_.bipartite ? "R" : "");
        break;
      case column_role::weight:
        // As in an update stream and in NetworkX, the weight may be left out.
        if (text.empty() && (layout_.can_erase() || !layout_.dict_keys.empty())) break;
        found.weight = (layout_.decimal_commas ? comma_weight_from : weight_from)(in, text);
        break;
      case column_role::time:
        found.time = layout_.times.parse(in, text);
        break;
      case column_role::sign:
        found.kind = kind_from(in, text);
        break;
      case column_role::skip:
        if (i == layout_.direction_column &&
            !is_word(text, layout_.directed ? "directed" : "undirected")) {
          in.fail("this edge's Type is {}, unlike the first's; give {} or {}", quote(text),
                  option("directed", true), option("directed", false));
        }
        break;
    }
  }
  for (std::size_t k = 0; k < kept_.size(); ++k) {
    std::string scratch;
    kept_[k] = text_of(cells_.at(layout_.kept[k].column), scratch);
  }
  if (layout_.negative_weight_erases && std::exchange(found.weight, {}).value_or(1) < 0) {
    found.kind = update_kind::erase;
  }
  return true;
}

void record_parser::parse_update(const lines& in, row cells, record& found) {
  const std::string_view sign = take_cell(in, cells).text;
  const bool is_bit = sign == "1" || sign == "0";
  if (is_bit ? !layout_.allows_bits : !starts_with_sign(sign)) {
    in.fail("an update is '+ u v [weight]' or '- u v', but this line starts with {}{}", quote(sign),
            is_bit ? compose("; {} takes 1 and 0 for + and -", option("format", "updates")) : "");
  }
  found.kind = kind_of(sign[0]);
  const cell source = sign.size() > 1 ? cell{.text = sign.substr(1)} : take_cell(in, cells);
  found.source = label_from(in, source, source_, layout_.bipartite ? "L" : "");
  found.target = label_from(in, take_cell(in, cells), target_, layout_.bipartite ? "R" : "");
  const bool inserts = found.kind == update_kind::insert;
  if ((inserts || layout_.erasures_have_weights) && !cells.empty()) {
    const std::string_view weight = take_cell(in, cells).text;
    if (inserts && !layout_.unweighted) found.weight = weight_from(in, weight);
  }
  if (!cells.empty()) {
    in.fail(
        "an update is '+ u v [weight]' or '- u v', but {} has more; {} gives each a role, "
        "as in {}",
        quote(cells.text()), option("columns"), option("columns", "sign,src,dst,time"));
  }
}

void record_parser::fail_on_width(const lines& in, const row& cells) const {
  std::size_t found = 0;
  for (row all(cells.text(), layout_.separator); !all.empty() && found <= most_columns; ++found) {
    take_cell(in, all);
  }
  in.fail("expected {} columns, but found {} in {}{}", layout_.columns.size(), found,
          quote(cells.text()),
          found < 2 || layout_.allows_more_columns || !layout_.header.empty()
              ? ""
              : compose("; {} reads only the first two, and {} reads lists of neighbours",
                        option("columns", "src,dst"), option("format", "adjacency")));
}

}  // namespace vespid::detail
