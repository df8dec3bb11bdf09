#include <vespid/datasets/detail/formats/records.hpp>

#include <atomic>
#include <bit>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/tables/plain_row.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>
#include <vespid/parallel/detail/cpu/threads.hpp>

namespace vespid::detail {
namespace {

// What the rows hold besides their ends and weights.
struct further_values {
  explicit further_values(const record_layout& layout)
      : times(layout.times), kept(layout.kept.size()) {}

  time_builder times;
  std::vector<column_builder> kept;
  passed_lines passed;
};

class records_parser final : public piece_parser {
 public:
  records_parser(const record_layout& layout, labelled_edges& all, further_values& all_values)
      : layout_(layout), parser_(layout), all_(all), all_values_(all_values), values_(layout) {}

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
      for (std::size_t k = 0; k < values_.kept.size(); ++k) values_.kept[k].add(parser_.kept()[k]);
    }
    sources_.resolve(all_.labels, edges_.sources);
    targets_.resolve(all_.labels, edges_.targets);
  }

  void hand_over(double pieces) override {
    all_.take(edges_, chosen_, pieces);
    if (!chosen_.empty()) keep_chosen(kinds_, chosen_);
    move_to_end(kinds_, all_.kinds, pieces);
    all_values_.times.take(values_.times, chosen_, pieces);
    for (std::size_t k = 0; k < values_.kept.size(); ++k) {
      all_values_.kept[k].take(values_.kept[k], chosen_);
    }
    all_values_.passed.add(parser_.take_passed());
  }

 private:
  void add_values(const record& found) {
    all_.choose(found.source, found.target, chosen_);
    add_weight(edges_, found.weight);
    edges_.sources.push_back(0);  // Until the labels are resolved, this only counts for add_weight.
    if (has_times_) values_.times.add(found.time.ticks);
    if (can_erase_) kinds_.push_back(found.kind);
  }

  const record_layout& layout_;
  bool has_times_ = layout_.has(column_role::time);
  bool can_erase_ = layout_.can_erase();
  record_parser parser_;
  labelled_edges& all_;
  further_values& all_values_;
  further_values values_;
  label_interner::batch sources_;
  label_interner::batch targets_;
  edge_list edges_;
  std::vector<update_kind> kinds_;
  edge_choice chosen_;
};

void note_doubtful_counts(text_file& file, const record_layout& layout, std::uint64_t records) {
  if (layout.stated_records && records < *layout.stated_records) {
    file.note(0, "a comment says that it has {} edges, but it has {}; is it cut off?",
              *layout.stated_records, records);
  }
  if (records > 4 && layout.second_number == records - 1) {
    file.note(0, "the first row is read as an edge; if it is 'VERTICES EDGES', start it with #");
  }
}

// The first rows decided how the file is read. It is refused if later ones show that to be in
// doubt.
void check_first_impressions(const text_file& file, const record_layout& layout,
                             const labelled_edges& all) {
  const vertex_labels& labels = all.data.labels;
  for (const std::string& name : layout.guessed_end_names) {
    if (!labels.find(name)) continue;
    file.fail(0, "{} is both in the first row and an id far below; give {} or {}", quote(name),
              option("header", true), option("header", false));
  }
  const std::uint64_t line = all.first_comment_among_numbers;
  for (vertex_id v = 0; line > 0 && !labels.numeric() && v < labels.size(); ++v) {
    if (is_number(labels[v].substr(layout.bipartite ? 1 : 0))) continue;
    file.fail(line,
              "this is a comment among numbers, but would be an edge among names such as {}; put a "
              "blank after its mark, or its first id in double quotes",
              quote(labels[v]));
  }
}

// pandas makes floats of a column of whole numbers that has a gap, and writes 2 as 2.0. Returns
// each vertex's new id if all labels are such numbers, and else nothing.
std::vector<vertex_id> drop_point_zero(vertex_labels& labels, std::size_t prefix) {
  const auto* form = label_access::as<ascending_texts>(labels);
  if (form == nullptr || form->all_integers) return {};
  bool has_point = false;
  for (std::size_t v = 0; v < form->texts.size(); ++v) {
    if (!as_whole_id(form->texts[v].substr(prefix))) return {};
    has_point = has_point || form->texts[v].ends_with(".0");
  }
  if (!has_point) return {};
  label_interner whole;
  label_interner::batch all;
  for (std::size_t v = 0; v < form->texts.size(); ++v) {
    const std::string_view text = form->texts[v];
    all.add(text.substr(0, text.rfind('.')));
  }
  std::vector<vertex_id> ids;
  all.resolve(whole, ids);
  labels = std::move(whole).finish({ids});
  return ids;
}

// Names among numbers, or that look like numbers, are most likely slips: a total, or 01 for 1.
void note_stray_names(text_file& file, const vertex_labels& labels) {
  const auto* form = label_access::as<ascending_texts>(labels);
  if (form == nullptr || form->all_integers) return;
  const text_list& texts = form->texts;
  std::atomic<std::size_t> numbers = 0;
  share_stretches(texts.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    std::size_t own = 0;
    for (std::size_t i = begin; i < end; ++i) own += is_number(texts[i]) ? 1 : 0;
    numbers += own;
  });
  if (2 * numbers < texts.size()) return;
  std::size_t example = 0;
  while (is_integer(texts[example])) ++example;
  file.note(0, "the id {} is not a plain whole number, so all ids are taken as names",
            quote(texts[example]));
}

}  // namespace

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

void labelled_edges::number_vertices(text_file& file, bool bipartite) {
  std::vector<vertex_id> others;
  for (vertex_id token = 0; token < named.size(); ++token) {
    if (named[token]) others.push_back(token);
  }
  data.labels =
      std::move(labels).finish({data.edges.sources, data.edges.targets, mentioned, others});
  if (const auto ids = drop_point_zero(data.labels, bipartite ? 1 : 0); !ids.empty()) {
    for (auto* vertices : {&data.edges.sources, &data.edges.targets, &mentioned}) {
      for (vertex_id& v : *vertices) v = ids[v];
    }
  }
  note_stray_names(file, data.labels);
}

void parse_records(text_file& file, const record_layout& layout, const read_options& options,
                   labelled_edges& all) {
  further_values values(layout);
  parse_in_parallel<records_parser>(file, layout, all, values);
  values.passed.note_in(file);
  all.first_comment_among_numbers = values.passed.comments_among_numbers.first_line;
  if (layout.has(column_role::time)) all.data.times = std::move(values.times).finish(file);
  for (std::size_t k = 0; k < layout.kept.size(); ++k) {
    const std::string& name = layout.kept[k].name;
    all.data.columns.push_back(
        std::exchange(values.kept[k], {}).finish(name, named_type(options, name), file));
  }
  all.data.edges.directed = layout.directed;
  all.data.edges.duplicates = layout.duplicates;
  all.data.has_unread_columns = layout.has_unread_columns;
}

graph_data read_records(text_file& file, const record_layout& layout, const read_options& options) {
  labelled_edges all{.share = options.share};
  parse_records(file, layout, options, all);
  note_doubtful_counts(file, layout, all.listed);
  label_interner::batch declared;
  for (vertex_id v = 0; v < layout.declared_vertices; ++v) declared.add(std::to_string(v));
  declared.resolve(all.labels, all.mentioned);
  all.number_vertices(file, layout.bipartite);
  check_first_impressions(file, layout, all);

  all.data.edges.directed = options.directed.value_or(layout.directed);
  if (layout.can_erase()) all.data.kinds = std::move(all.kinds);
  return std::move(all.data);
}

}  // namespace vespid::detail
