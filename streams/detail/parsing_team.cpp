#include <vespid/streams/detail/parsing_team.hpp>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/tables/plain_row.hpp>
#include <vespid/datasets/detail/text/parse_in_parallel.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid::detail {

class parsing_team::parser final : public piece_parser {
 public:
  parser(parsing_team& team, const text_file& file) : team_(team), file_(file) {}

  void begin(const lines& /*piece*/) override {
    const byte_source& source = file_.source();
    const std::optional<std::uint64_t> size = source.stored_size();
    if (!size) return;
    const auto read = static_cast<double>(source.stored_bytes_read());
    piece_.share_read = std::min(1.0, read / static_cast<double>(*size));
  }

  // The records before a bad line count, so its error waits until they have been handed over.
  void parse(lines& in) override try {
    piece_.clear();
    const bool ends_within_line = !in.rest().ends_with('\n') && !in.rest().ends_with('\r');
    const bool may_be_plain = plain_row::suits(layout_);
    for (plain_record plain;;) {
      if (may_be_plain && plain_row::take(in, layout_, plain)) {
        add(plain, plain.source_value, plain.target_value);
        continue;
      }
      record found;
      if (!rows_.next(in, found)) break;
      if (ends_within_line && in.rest().empty()) piece_.cut_off_row = piece_.size();
      add(found, natural_value(found.source), natural_value(found.target));
    }
  } catch (const invalid_input&) {
    bad_line_ = std::current_exception();
  }

  void hand_over(double /*pieces*/) override { team_.add(piece_, rows_.take_passed(), bad_line_); }

 private:
  void add_id(std::string_view text, std::uint64_t value) {
    if (value == not_natural || piece_.ids.has_texts()) return piece_.ids.push_back(text);
    piece_.ids.push_back(static_cast<std::int64_t>(value));
  }

  void add(const record& found, std::uint64_t source_value, std::uint64_t target_value) {
    add_id(found.source, source_value);
    add_id(found.target, target_value);
    piece_.kinds.push_back(found.kind);
    piece_.weights.push_back(found.weight.value_or(1));
    if (needs_.times) piece_.times.push_back(found.time);
    for (const std::string& cell : rows_.kept()) piece_.cells.push_back(cell);
    if (!needs_.digests) return;
    piece_.digests.push_back(digest_of_record(found.kind, found.source, found.target,
                                              piece_.weights.back(), found.time));
  }

  parsing_team& team_;
  const text_file& file_;
  const record_layout& layout_ = team_.layout_;
  record_needs needs_ = team_.needs_;
  record_parser rows_{layout_};
  record_block piece_;
  std::exception_ptr bad_line_;
};

parsing_team::parsing_team(text_file& file, const record_layout& layout, const record_needs& needs,
                           std::atomic<bool>& abandoned)
    : layout_(layout),
      needs_(needs),
      abandoned_(abandoned),
      whole_ids_(layout.has_whole_ids && (layout.bipartite || needs.has_numeric_start),
                 layout.bipartite ? 1 : 0),
      leader_([this, &file, threads = cpu_threads()] {
        set_cpu_threads(threads);
        parse_all(file);
      }) {}

parsing_team::~parsing_team() {
  {
    const std::scoped_lock held(lock_);
    abandoned_ = true;
  }
  changed_.notify_all();
  leader_.join();
}

void parsing_team::parse_all(text_file& file) {
  std::exception_ptr failure;
  try {
    parse_in_parallel<parser>(file, *this, file);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock held(lock_);
  if (!failure_) failure_ = std::move(failure);
  ended_ = true;
  changed_.notify_all();
}

void parsing_team::add(record_block& piece, const passed_lines& passed,
                       std::exception_ptr bad_line) {
  constexpr std::size_t most_records = std::size_t{1} << 17;
  constexpr std::size_t most_bytes = std::size_t{1} << 24;
  const std::optional<whole_ids::conflict> conflict = whole_ids_.drop_points(piece.ids);
  if (conflict) {
    bad_line = std::make_exception_ptr(invalid_input(fmt::format(
        "ids such as 2.0 have been taken for whole numbers, but the id {} is none; write them "
        "without .0",
        quote(conflict->name))));
  }

  std::unique_lock held(lock_);
  changed_.wait(held, [this] {
    const std::size_t bytes = parsed_.ids.text_bytes() + parsed_.cells.bytes.size();
    return abandoned_ || (parsed_.size() < most_records && bytes < most_bytes);
  });
  if (abandoned_) throw error("the stream was abandoned");
  parsed_.append(piece, 0, conflict ? conflict->row : piece.size());
  passed_.add(passed);
  changed_.notify_all();
  if (!bad_line) return;
  // Another thread may be waiting on a silent pipe, so the reader is told before the team has
  // ended.
  failure_ = std::move(bad_line);
  ended_ = abandoned_ = true;
  throw error("the stream was abandoned");
}

arrival parsing_team::read(record_block& block, std::chrono::milliseconds patience) {
  block.clear();
  std::unique_lock held(lock_);
  changed_.wait_for(held, patience, [this] { return ended_ || parsed_.size() > 0; });
  if (parsed_.size() > 0) {
    std::swap(block, parsed_);
    changed_.notify_all();
    return arrival::records;
  }
  if (failure_) std::rethrow_exception(failure_);
  return ended_ ? arrival::end : arrival::nothing_yet;
}

passed_lines parsing_team::passed() {
  const std::scoped_lock held(lock_);
  return passed_;
}

}  // namespace vespid::detail
