#include <vespid/streams/detail/file_records.hpp>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/columns/column_builder.hpp>
#include <vespid/datasets/detail/formats/detect.hpp>
#include <vespid/datasets/detail/formats/formats.hpp>
#include <vespid/datasets/detail/tables/table_head.hpp>
#include <vespid/streams/detail/parsing_team.hpp>

namespace vespid::detail {
namespace {

[[noreturn]] void refuse_whole_graph(const byte_source& source, file_format format) {
  throw invalid_input(compose(
      "{}: a file of format {} is a whole graph, not a stream; to start from it, give it as {}",
      source.name(), format_name(format), option("graph")));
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

message how_to_give_times(const record_layout& layout) {
  if (!layout.is_stream) {
    return compose("no column is known to hold them; name it, as in {}",
                   option("columns", "src,dst,time"));
  }
  return compose(
      "a stream of + and - lines has none; {} cuts it by count, and {} reads a time after each "
      "edge",
      option("batch"), option("columns", "sign,src,dst,time"));
}

stream_shape shape_of(const byte_source& source, const record_layout& layout,
                      const read_options& options) {
  const bool has_weight_column = layout.has(column_role::weight) && !layout.negative_weight_erases;
  return {.name = source.name(),
          .is_live = source.is_pipe(),
          .directed = layout.directed,
          .has_weights = layout.is_stream ? !layout.unweighted : has_weight_column,
          .has_unread_columns = layout.has_unread_columns,
          .can_erase = layout.can_erase(),
          .duplicates = layout.duplicates,
          .declared_vertices = layout.declared_vertices,
          .has_times = layout.has(column_role::time),
          .how_to_give_times = how_to_give_times(layout),
          .scale = {layout.times.has_dates(), layout.times.tick(), layout.times.plain_unit(),
                    options.time_format},
          .times_lack_unit = layout.times.lacks_unit()};
}

class file_records final : public record_source {
 public:
  file_records(const std::filesystem::path& file, const read_options& options,
               std::size_t first_needed)
      : path_(file),
        options_(options),
        source_(
            file, [this](std::uint64_t done, auto total) { note_progress(done, total); },
            options.member),
        file_(as_text(source_, options), source_.is_pipe() ? read_mode::live : read_mode::bulk),
        layout_(layout_of(file_, options, first_needed)),
        shape_(shape_of(source_, layout_, options)) {}

  /// The last of the layout's kept columns is not the graph's if it is `only_for_position`.
  void find_cells(const std::string& position, bool only_for_position) {
    std::size_t kept = layout_.kept.size();
    if (!position.empty()) {
      // The column `time` is never among the kept ones, since it has a role.
      if (const auto times = column_of(column_role::time, layout_.columns);
          times && position == time_column) {
        layout_.kept.push_back({.name = position, .column = *times});
        only_for_position = false;
      }
      const auto cell = std::ranges::find(layout_.kept, position, &kept_column::name);
      if (cell == layout_.kept.end()) {
        throw invalid_input(
            compose("{}: {} needs a table with such a column, other than the weights",
                    source_.name(), option("position", position)));
      }
      shape_.position_cell = cell - layout_.kept.begin();
      if (only_for_position) --kept;
    }
    if (kept > 0) find_column_types(kept);
  }

  [[nodiscard]] const stream_shape& shape() const override { return shape_; }

  void start(const record_needs& needs) override {
    has_team_ = true;
    team_.emplace(file_, layout_, needs, abandoned_);
  }

  arrival read(record_block& block, std::chrono::milliseconds patience) override {
    if (options_.progress) options_.progress(bytes_read_, source_.stored_size());
    const arrival found = team_.value().read(block, patience);
    ended_ = found == arrival::end;
    return found;
  }

  [[nodiscard]] std::unique_ptr<record_source> open_again() const override {
    return source_.is_pipe() ? nullptr : std::make_unique<file_records>(path_, options_, 1);
  }

  // A pipe may never end, so the first line of one that is passed over is told of at once.
  std::vector<message> take_notices() override {
    const passed_lines passed = team_ ? team_->passed() : passed_lines();
    const std::uint64_t count = passed.empty_ends.count + passed.comments.count;
    if (count > passed_when_told_ && (ended_ || (source_.is_pipe() && passed_when_told_ == 0))) {
      passed.note_in(file_);
      passed_when_told_ = count;
    }
    return file_.take_notices();
  }

  bool detach_from_caller() override {
    options_.progress = nullptr;
    return true;
  }

 private:
  // The source reports progress even while a pipe is silent, so this is the way out of that wait.
  void note_progress(std::uint64_t done, std::optional<std::uint64_t> total) {
    if (abandoned_) throw error("the stream was abandoned");
    bytes_read_ = done;
    if (!has_team_ && options_.progress) options_.progress(done, total);
  }

  // A file's whole column decides its type, and a pipe's first rows.
  void find_column_types(std::size_t columns) {
    std::vector<column_builder> builders(columns);
    try {
      source_.is_pipe() ? gather_head_cells(builders)
                        : file_records(path_, options_, 1).gather_all_cells(builders);
    } catch (const invalid_input&) {  // NOLINT(bugprone-empty-catch): a bad line throws later.
    }
    for (std::size_t k = 0; k < columns; ++k) {
      const std::string& name = layout_.kept[k].name;
      column_spec spec = builders[k].finish(name, named_type(options_, name), file_).spec;
      spec.categories.clear();
      shape_.kept.emplace_back(std::move(spec), builders[k].syntax());
    }
  }

  void gather_head_cells(std::vector<column_builder>& builders) const {
    record_parser ahead(layout_);
    lines in = file_.head();
    for (record unused; ahead.next(in, unused);) {
      for (std::size_t k = 0; k < builders.size(); ++k) builders[k].add(ahead.kept()[k]);
    }
  }

  void gather_all_cells(std::vector<column_builder>& builders) {
    start({.has_numeric_start = false});
    for (record_block block; read(block, usual_patience) != arrival::end;) {
      for (std::size_t first = 0; first < block.cells.size(); first += layout_.kept.size()) {
        for (std::size_t k = 0; k < builders.size(); ++k) builders[k].add(block.cells[first + k]);
      }
    }
  }

  std::filesystem::path path_;
  read_options options_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  bool has_team_ = false;

  byte_source source_;
  text_file file_;
  record_layout layout_;
  stream_shape shape_;
  bool ended_ = false;
  std::uint64_t passed_when_told_ = 0;
  std::optional<parsing_team> team_;
};

}  // namespace

std::unique_ptr<record_source> open_file_records(const std::filesystem::path& file,
                                                 read_options options, std::size_t first_needed,
                                                 const std::string& position) {
  const bool has_own_cell = !position.empty() && std::ranges::count(options.keep, position) == 0;
  if (has_own_cell) options.keep.push_back(position);
  auto records = std::make_unique<file_records>(file, options, first_needed);
  records->find_cells(position, has_own_cell);
  return records;
}

}  // namespace vespid::detail
