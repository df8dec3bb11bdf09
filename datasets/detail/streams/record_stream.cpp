#include <vespid/datasets/detail/streams/record_stream.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/formats/detect.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>
#include <vespid/datasets/detail/tables/plain_row.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>

namespace vespid::detail {
namespace {

[[noreturn]] void refuse_whole_graph(const byte_source& source, file_format format) {
  throw invalid_input(
      fmt::format("{}: a file of format {} is a whole graph, not a stream; to start from it, give "
                  "it as --graph",
                  source.name(), format_name(format)));
}

byte_source& as_text(byte_source& source, const read_options& options) {
  if (!source.is_pipe() && !options.format && is_native(source)) {
    refuse_whole_graph(source, file_format::vespid);
  }
  return source;
}

// A pipe's first lines may be titles or a header, which only the rows below them can show.
void wait_past_headings(text_file& file, const read_options& options, std::size_t first_needed) {
  const auto shows_enough = [&] {
    const std::optional<fields> first = file.head().next_data();
    if (first && starts_with_sign(first_cell(*first))) return true;
    const table_head table = read_table_head(file.head(), options);
    if (table.rows.empty()) return table.header && !table.marked_rows.empty();
    // A header that is only guessed may yet turn out to be an edge between names.
    const bool is_settled = table.header
                                ? !table.header_is_guess
                                : options.header == false || table.rows[0].starts_with_two_values();
    return is_settled || table.rows.size() >= std::min(first_needed, most_titles + 2);
  };
  while (!shows_enough() && file.lengthen_head()) {
  }
}

record_layout layout_of(text_file& file, const read_options& options, std::size_t first_needed) {
  if (file.source().is_pipe()) wait_past_headings(file, options, first_needed);
  const file_format format = choose_format(file, options);
  if (format == file_format::updates) return find_stream_layout(file, options);
  if (format == file_format::edges) return find_table_layout(file, options);
  if (format == file_format::graphalytics) {
    file.note(0, "it is replayed as an edge list, without its .v and .properties files");
    return find_table_layout(file, options,
                             {column_role::source, column_role::target, column_role::weight});
  }
  refuse_whole_graph(file.source(), format);
}

}  // namespace

record_stream::record_stream(const std::filesystem::path& file, const read_options& options,
                             std::size_t first_needed)
    : path_(file),
      source_(file, options.progress, options.member),
      file_(as_text(source_, options), source_.is_pipe() ? pace::live : pace::bulk),
      layout_(layout_of(file_, options, first_needed)),
      parser_(layout_),
      may_be_plain_(plain_row::suits(layout_)) {}

std::vector<cell_parser> record_stream::find_column_types(const read_options& options) {
  if (layout_.kept.empty()) return {};
  std::vector<column_builder> builders(layout_.kept.size());
  const auto add = [&](const std::vector<std::string>& cells) {
    for (std::size_t k = 0; k < cells.size(); ++k) builders[k].add(cells[k]);
  };
  try {
    if (source_.is_pipe()) {
      record_parser ahead(layout_);
      lines in = file_.head();
      for (record unused; ahead.next(in, unused);) add(ahead.kept());
    } else {
      for (record_stream ahead(path_, options, 1); ahead.peek() != nullptr; ahead.pop())
        add(ahead.kept());
    }
  } catch (const invalid_input&) {  // NOLINT(bugprone-empty-catch): a bad line throws in its turn.
  }
  std::vector<cell_parser> parsers;
  for (std::size_t k = 0; k < builders.size(); ++k) {
    const std::string& name = layout_.kept[k].name;
    column_spec spec = builders[k].finish(name, named_type(options, name), file_).spec;
    spec.categories.clear();
    parsers.emplace_back(std::move(spec), builders[k].syntax());
  }
  return parsers;
}

void record_stream::sort_by_time(record_order order) {
  while (parse_next()) {
    stored_.push_back({.ticks = next_.time.ticks,
                       .rounded_time = next_.time.rounded,
                       .place = stored_.size(),
                       .inserts = next_.kind == update_kind::insert ? 1U : 0U,
                       .weight = next_.weight.value_or(1),
                       .source = store(next_.source),
                       .target = store(next_.target)});
    for (const std::string& cell : parser_.kept()) stored_cells_.push_back(cell);
    ends_cut_off_ = may_be_cut_off_;
  }
  if (seconds_ && !stored_.empty()) seconds_->finish();
  const auto precedes = [order](const stored_record& a, const stored_record& b) {
    const bool is_exact = order == record_order::by_time;
    const exact_time first = is_exact ? a.ticks : a.rounded_time;
    const exact_time second = is_exact ? b.ticks : b.rounded_time;
    return first != second ? first < second : a.place < b.place;
  };
  if (!std::ranges::is_sorted(stored_, precedes)) parallel_sort(stored_, precedes);
  recalled_cells_.resize(layout_.kept.size());
  sorted_ = true;
}

// A pipe may never end, so its first line that is passed over is told of at once.
std::vector<message> record_stream::take_notices() {
  passed_.add(parser_.take_passed());
  const std::uint64_t count = passed_.empty_ends.count + passed_.comments.count;
  if (count > passed_when_told_ && (ended_ || (source_.is_pipe() && passed_when_told_ == 0))) {
    passed_.note_in(file_);
    passed_when_told_ = count;
  }
  return file_.take_notices();
}

std::uint32_t record_stream::store(std::string_view label) {
  if (const std::uint64_t number = natural_value(label); number < first_stored_text) {
    return static_cast<std::uint32_t>(number);
  }
  const vertex_id index = stored_texts_.add(label, label_table::hash_of(label));
  if (index >= first_stored_text) {
    file_.fail(0, "to be sorted by time, it may have at most {} different names",
               first_stored_text);
  }
  return first_stored_text + index;
}

std::string_view record_stream::recall(std::uint32_t token, digits& room) const {
  if (token >= first_stored_text) return stored_texts_.texts()[token - first_stored_text];
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), token).ptr};
}

const record* record_stream::peek() {
  if (!peeked_) peeked_ = sorted_ ? recall_next() : parse_next();
  return peeked_ ? &next_ : nullptr;
}

std::optional<double> record_stream::share_read() const {
  const auto share = [](std::uint64_t part, std::uint64_t all) {
    return part >= all ? 1 : static_cast<double>(part) / static_cast<double>(all);
  };
  if (sorted_) return share(recalled_, stored_.size());
  const std::optional<std::uint64_t> size = source_.stored_size();
  return size ? std::optional(share(source_.stored_bytes_read(), *size)) : std::nullopt;
}

bool record_stream::parse_next() {
  if (plain_record plain; may_be_plain_ && piece_ && plain_row::take(*piece_, layout_, plain)) {
    next_ = static_cast<const record&>(plain);
  } else {
    while (!piece_ || !parser_.next(*piece_, next_)) {
      piece_ = file_.next_piece(storage_);
      ended_ = !piece_;
      if (ended_) return false;
      piece_is_cut_ = !piece_->rest().ends_with('\n') && !piece_->rest().ends_with('\r');
    }
    may_be_cut_off_ = piece_is_cut_ && piece_->rest().empty();
  }
  if (seconds_) seconds_->see(next_.time.ticks);
  return true;
}

bool record_stream::recall_next() {
  if (recalled_ == stored_.size()) return false;
  const stored_record& stored = stored_[recalled_++];
  next_ = {.kind = stored.inserts != 0 ? update_kind::insert : update_kind::erase,
           .source = recall(stored.source, source_digits_),
           .target = recall(stored.target, target_digits_),
           .weight = stored.weight,
           .time = {.ticks = stored.ticks, .rounded = stored.rounded_time}};
  const std::size_t place = stored.place;
  for (std::size_t k = 0; k < recalled_cells_.size(); ++k) {
    recalled_cells_[k] = stored_cells_[(place * recalled_cells_.size()) + k];
  }
  may_be_cut_off_ = ends_cut_off_ && place + 1 == stored_.size();
  return true;
}

}  // namespace vespid::detail
