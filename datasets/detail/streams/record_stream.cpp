#include <vespid/datasets/detail/streams/record_stream.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

#include <vespid/datasets/detail/formats/detect.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/formats/plain_row.hpp>
#include <vespid/datasets/detail/formats/table_sample.hpp>
#include <vespid/datasets/detail/parallel_sort.hpp>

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
    const table_sample table = sample_table(file.head(), options.separator);
    if (table.rows.empty()) return false;
    // A header that is only guessed may yet turn out to be an edge between names.
    const bool is_settled = table.header ? table.header->names_both_ends()
                                         : table.rows.front().starts_with_two_numbers();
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
    : source_(file, options.progress, options.member),
      file_(as_text(source_, options), source_.is_pipe() ? pace::live : pace::bulk),
      layout_(layout_of(file_, options, first_needed)),
      parser_(layout_),
      may_be_plain_(plain_row::suits(layout_)) {}

void record_stream::sort_by_time() {
  while (parse_next()) {
    stored_.push_back({.time = next_.time,
                       .place = stored_.size(),
                       .weight = next_.weight.value_or(1),
                       .source = store(next_.source),
                       .target = store(next_.target),
                       .kind = next_.kind});
  }
  const auto precedes = [](const stored_record& a, const stored_record& b) {
    return std::pair(a.time, a.place) < std::pair(b.time, b.place);
  };
  if (!std::ranges::is_sorted(stored_, precedes)) parallel_sort(stored_, precedes);
  sorted_ = true;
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
    return true;
  }
  while (!piece_ || !parser_.next(*piece_, next_)) {
    piece_ = file_.next_piece(storage_);
    if (!piece_) return false;
    piece_is_cut_ =
        source_.is_pipe() && !piece_->rest().ends_with('\n') && !piece_->rest().ends_with('\r');
  }
  may_be_cut_off_ = piece_is_cut_ && piece_->rest().empty();
  return true;
}

bool record_stream::recall_next() {
  if (recalled_ == stored_.size()) return false;
  const stored_record& stored = stored_[recalled_++];
  next_ = {.kind = stored.kind,
           .source = recall(stored.source, source_digits_),
           .target = recall(stored.target, target_digits_),
           .weight = stored.weight,
           .time = stored.time};
  return true;
}

}  // namespace vespid::detail
