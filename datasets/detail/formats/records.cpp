#include <vespid/datasets/detail/formats/records.hpp>

#include <bit>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/formats/plain_row.hpp>
#include <vespid/datasets/detail/last_updates.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>

namespace vespid::detail {
namespace {

class records_parser final : public piece_parser {
 public:
  records_parser(const record_layout& layout, labelled_edges& all)
      : layout_(layout), parser_(layout), all_(all) {}

  void parse(lines& in) override {
    chosen_.clear();
    const bool may_be_plain = plain_row::suits(layout_);
    for (plain_record plain;;) {
      if (may_be_plain && plain_row::take(in, layout_, plain)) {
        sources_.add(plain.source, plain.source_value);
        targets_.add(plain.target, plain.target_value);
        add_values(plain);
        continue;
      }
      record found;
      if (!parser_.next(in, found)) break;
      sources_.add(found.source);
      targets_.add(found.target);
      add_values(found);
    }
    sources_.resolve(all_.labels, edges_.sources);
    targets_.resolve(all_.labels, edges_.targets);
  }

  void hand_over(double pieces) override {
    all_.take(edges_, chosen_, pieces);
    if (!chosen_.empty()) {
      keep_chosen(times_, chosen_);
      keep_chosen(kinds_, chosen_);
    }
    move_to_end(times_, all_.data.times, pieces);
    move_to_end(kinds_, all_.kinds, pieces);
  }

 private:
  void add_values(const record& found) {
    all_.choose(found.source, found.target, chosen_);
    add_weight(edges_, found.weight);
    edges_.sources.push_back(0);  // Until the labels are resolved, this only counts for add_weight.
    if (has_times_) times_.push_back(found.time);
    if (can_erase_) kinds_.push_back(found.kind);
  }

  const record_layout& layout_;
  bool has_times_ = layout_.has(column_role::time);
  bool can_erase_ = layout_.can_erase();
  record_parser parser_;
  labelled_edges& all_;
  label_interner::batch sources_;
  label_interner::batch targets_;
  edge_list edges_;
  std::vector<double> times_;
  std::vector<update_kind> kinds_;
  edge_choice chosen_;
};

update_kind kind_of(char sign) {
  return sign == '-' || sign == '0' ? update_kind::erase : update_kind::insert;
}

update_kind kind_from(const lines& in, std::string_view sign) {
  if (!is_one_of(sign, "+ - 1 0")) in.fail("a sign is +, -, 1 or 0, but this is {}", quote(sign));
  return kind_of(sign[0]);
}

void note_doubtful_counts(text_file& file, const record_layout& layout, std::uint64_t records) {
  if (layout.stated_records && records < *layout.stated_records) {
    file.note(0, "a comment says that it has {} edges, but it has {}; is it cut off?",
              *layout.stated_records, records);
  }
  if (records > 4 && layout.second_number == records - 1) {
    file.note(0, "the first row is read as an edge; if it is 'VERTICES EDGES', start it with #");
  }
}

// Names among numbers, or that look like numbers, are most likely slips: a total, or 1.0 for 1.
void note_stray_names(text_file& file, const vertex_labels& labels) {
  const auto* form = label_access::as<ascending_texts>(labels);
  if (form == nullptr || form->all_integers) return;
  const text_list& texts = form->texts;
  std::size_t numbers = 0;
#pragma omp parallel for reduction(+ : numbers) if (texts.size() > 1 << 16)
  for (std::size_t i = 0; i < texts.size(); ++i) numbers += is_number(texts[i]) ? 1 : 0;
  if (2 * numbers < texts.size()) return;
  std::size_t example = 0;
  while (is_integer(texts[example])) ++example;
  file.note(0, "the id {} is not a plain whole number, so all ids are taken as names",
            quote(texts[example]));
}

}  // namespace

bool record_parser::next(lines& in, record& found) {
  std::optional<row> cells = in.next_row(layout_.separator);
  while (cells && cells->text() == layout_.header) cells = in.next_row(layout_.separator);
  if (!cells) return false;
  found = {};
  layout_.is_stream ? parse_update(in, *cells, found) : parse_columns(in, *cells, found);
  return true;
}

void record_parser::parse_columns(const lines& in, row cells, record& found) {
  for (std::size_t i = 0; i < layout_.columns.size(); ++i) {
    // A missing weight has a message of its own.
    if (i < layout_.least_columns && cells.empty() && layout_.columns[i] != column_role::weight)
      fail_on_width(in, cells);
    const cell next = take_cell(in, cells);
    switch (layout_.columns[i]) {
      case column_role::source:
        found.source = label_from(in, next, source_, layout_.bipartite ? "L" : "");
        break;
      case column_role::target:
        found.target = label_from(in, next, target_, layout_.bipartite ? "R" : "");
        break;
      case column_role::weight:
        // As in an update stream, it may be left out.
        if (trim(next.text).empty() && layout_.has(column_role::sign)) break;
        found.weight =
            (layout_.decimal_commas ? comma_weight_from : weight_from)(in, trim(next.text));
        break;
      case column_role::time:
        found.time = time_from(in, trim(next.text));
        break;
      case column_role::sign:
        found.kind = kind_from(in, trim(next.text));
        break;
      case column_role::skip:
        break;
    }
  }
  if (!layout_.allows_more_columns && !cells.empty()) fail_on_width(in, cells);
  if (layout_.negative_weight_erases && std::exchange(found.weight, {}).value_or(1) < 0) {
    found.kind = update_kind::erase;
  }
}

void record_parser::parse_update(const lines& in, row cells, record& found) {
  const std::string_view sign = take_cell(in, cells).text;
  const bool is_bit = sign == "1" || sign == "0";
  if (is_bit ? !layout_.allows_bits : !starts_with_sign(sign)) {
    in.fail("an update is '+ u v [weight]' or '- u v', but this line starts with {}{}", quote(sign),
            is_bit ? "; --format updates takes 1 and 0 for + and -" : "");
  }
  found.kind = kind_of(sign[0]);
  const cell source = sign.size() > 1 ? cell{.text = sign.substr(1)} : take_cell(in, cells);
  found.source = label_from(in, source, source_);
  found.target = label_from(in, take_cell(in, cells), target_);
  const bool inserts = found.kind == update_kind::insert;
  if ((inserts || layout_.erasures_have_weights) && !cells.empty()) {
    const std::string_view weight = take_cell(in, cells).text;
    if (inserts && !layout_.unweighted) found.weight = weight_from(in, weight);
  }
  if (!cells.empty()) {
    in.fail(
        "an update is '+ u v [weight]' or '- u v', but {} has more; --columns gives each a role, "
        "as in --columns sign,src,dst,time",
        quote(cells.text()));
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
              : "; --columns src,dst reads only the first two, and --format adjacency reads lists "
                "of neighbours");
}

void labelled_edges::take(edge_list& piece, const edge_choice& chosen, double pieces) {
  listed += piece.sources.size();
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const vertex_id token : {piece.sources[i], piece.targets[i]}) {
      if (token >= label_interner::first_listed_token) continue;
      if (token >= named.size()) named.resize(std::bit_ceil(token + 1));
      named[token] = true;
    }
  }
  if (!chosen.empty()) keep_edges(piece, chosen);
  move_to_end(piece, data.edges, pieces);
}

void labelled_edges::number_vertices(text_file& file) {
  std::vector<vertex_id> others;
  for (vertex_id token = 0; token < named.size(); ++token) {
    if (named[token]) others.push_back(token);
  }
  data.labels =
      std::move(labels).finish({data.edges.sources, data.edges.targets, mentioned, others});
  note_stray_names(file, data.labels);
}

void parse_records(text_file& file, const record_layout& layout, labelled_edges& all) {
  parse_in_parallel<records_parser>(file, layout, all);
  all.data.edges.directed = layout.directed;
  all.data.has_unread_columns = layout.has_unread_columns;
}

graph_data read_records(text_file& file, const record_layout& layout, const read_options& options) {
  labelled_edges all{.share = options.share};
  parse_records(file, layout, all);
  note_doubtful_counts(file, layout, all.listed);
  label_interner::batch declared;
  for (vertex_id v = 0; v < layout.declared_vertices; ++v) declared.add(std::to_string(v));
  declared.resolve(all.labels, all.mentioned);
  all.number_vertices(file);

  all.data.edges.directed = options.directed.value_or(layout.directed);
  if (layout.can_erase())
    keep_edges(all.data, lasting_insertions(all.data.edges, std::move(all.kinds)));
  return std::move(all.data);
}

}  // namespace vespid::detail
