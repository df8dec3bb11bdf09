#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include <vespid/algorithms/temporal/features.hpp>
#include <vespid/datasets/detail/columns/cells.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/compose.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/event_input.hpp"
#include "support/result.hpp"
#include "support/settings.hpp"
#include "support/with_progress.hpp"
#include "verify/event_patterns.hpp"

namespace vespid::app {
namespace {

feature_options feature_options_from(const arguments& given) {
  if (!given.has("windows")) throw bad_option("--windows is missing; give lengths such as 1h,7d");
  feature_options options{.relays = !given.has("no_relays")};
  options.max_cycle = static_cast<std::uint32_t>(
      given.whole_number("max_cycle", 0, max_cycle_limit).value_or(options.max_cycle));
  as_usage([&] {
    for (const std::string& text : given.list("windows")) options.windows.emplace_back(text);
    feature_columns(options);
  });
  return options;
}

std::vector<time_length> lengths_of(const feature_options& options) {
  std::vector<time_length> lengths(options.windows.size());
  std::ranges::transform(options.windows, lengths.begin(), &feature_window::length);
  return lengths;
}

/// A file's events. Row i is event i of the graph, whatever number a saved graph gave it.
class event_rows {
 public:
  explicit event_rows(graph_data read) : data_(std::move(read)) {
    if (data_.events) {
      numbers_ = data_.events->numbers;
      window_ = data_.events->state.window;
      if (data_.events->state.whole_from) {
        print_notice("the file's oldest events have expired, so its first rows lack their past");
      }
      data_ = detail::rows_of_events(data_);
    }
    notice_late_rows();
  }

  [[nodiscard]] const graph_data& data() const { return data_; }
  [[nodiscard]] std::optional<time_length> window() const { return window_; }
  [[nodiscard]] event_id size() const { return std::ssize(data_.edges.sources); }
  [[nodiscard]] event_id number(event_id row) const {
    return numbers_.empty() ? row : numbers_[row];
  }

  void write_header(output_file& out) const {
    out.write("event,source,target,time");
    if (data_.edges.weights.index() != 0) out.write(",weight");
    if (!data_.kinds.empty()) out.write(",insert");
    for (const edge_column& column : data_.columns) {
      out.write(",");
      const std::string& name = column.spec.name;
      constexpr std::array<std::string_view, 6> own{"event", "source", "target",
                                                    "time",  "weight", "insert"};
      out.write_cell(std::ranges::count(own, name) > 0 ? name + '_' : name);
    }
  }

  void write(output_file& out, event_id row) const {
    const edge_list& edges = data_.edges;
    out.print("{}", number(row));
    for (const vertex_id v : {edges.sources[row], edges.targets[row]}) {
      out.write(",");
      out.write_cell(data_.labels[v]);
    }
    out.print(",{}", detail::cell_text(data_.times, row));
    if (const auto* const weights = std::get_if<1>(&edges.weights))
      out.print(",{}", (*weights)[row]);
    if (const auto* const weights = std::get_if<2>(&edges.weights))
      out.print(",{}", (*weights)[row]);
    if (!data_.kinds.empty()) out.write(data_.kinds[row] == update_kind::insert ? ",1" : ",0");
    for (const edge_column& column : data_.columns) {
      const std::string text = detail::cell_text(column, row);
      out.write(",");
      column.spec.type == column_type::category && !text.empty() ? out.write_cell(text)
                                                                 : out.write(text);
    }
  }

 private:
  void notice_late_rows() const {
    std::size_t late = 0;
    for (std::size_t row = 1; row < data_.times.size(); ++row) {
      if (data_.times[row] < data_.times[row - 1]) ++late;
    }
    if (late == 0) return;
    print_notice(
        compose("the time falls at {} of the rows. A row's features see only the rows above it, so "
                "sort the "
                "file by time unless its order is the one in which the events became known",
                late));
  }

  graph_data data_;
  std::vector<event_id> numbers_;
  std::optional<time_length> window_;
};

class features_job {
 public:
  features_job(const arguments& given, feature_options options)
      : given_(given),
        options_(std::move(options)),
        rows_(read_event_input(given, clock_, lengths_of(options_))),
        events_(build_event_input(given, rows_.data(), clock_, rows_.window())) {
    if (given.has("verify")) checker_.emplace(events_, options_);
    for (const feature_window& window : options_.windows) {
      if (ticks_of(events_, window.length) > ticks_of(events_, longest_.length)) longest_ = window;
    }
  }

  void run() {
    constexpr event_id rows_at_once = 1 << 20;
    const std::vector<feature_column> columns = feature_columns(options_);
    open_files(columns);
    // An empty file takes one turn too, so that its options are checked against the graph.
    event_id first = 0;
    do {
      options_.events = {first, std::min(first + rows_at_once, rows_.size())};
      describe_some();
    } while ((first += rows_at_once) < rows_.size());
    if (table_) table_->finish();
    if (cycles_) cycles_->commit();
    if (table_) table_->commit();

    facts all = facts_about(events_);
    all.emplace_back("columns", std::uint64_t{columns.size()});
    if (options_.max_cycle > 0) all.emplace_back("cycles", closing_);
    if (checker_) all.emplace_back("verified", true);
    clock_.add("features", computing_);
    if (checker_) clock_.add("verify", checking_);
    if (table_ || cycles_) clock_.add("write", writing_);
    all.push_back(clock_.times());
    const bool prints_cycles = is_standard_output(given_.text("cycles").value_or(""));
    print_result(given_, all, given_.text(prints_cycles ? "cycles" : "output"));
  }

 private:
  using seconds = std::chrono::duration<double>;

  void open_files(const std::vector<feature_column>& columns) {
    if (const auto file = given_.text("output")) {
      rows_.write_header(table_.emplace(*file));
      for (const feature_column& column : columns) table_->print(",{}", column.name);
      table_->write("\n");
    }
    if (const auto file = given_.text("cycles")) {
      cycles_.emplace(*file).write("closed_by,");
      rows_.write_header(*cycles_);
      cycles_->write("\n");
    }
  }

  void describe_some() {
    auto start = std::chrono::steady_clock::now();
    const auto lap = [&](seconds& phase) {
      const auto now = std::chrono::steady_clock::now();
      phase += now - std::exchange(start, now);
    };
    const feature_table found =
        with_progress("features", [&] { return event_features(events_, options_); });
    const std::vector<double> values = found.values.to_host();
    const std::vector<event_id> closing = events_closing_cycles(found, values);
    closing_ += closing.size();
    cycle_evidence evidence;
    if (cycles_) evidence = closed_cycles(events_, closing, longest_, options_.max_cycle);
    lap(computing_);
    if (checker_) checker_->check_rows(found.first_event, values);
    if (checker_ && cycles_) checker_->check_cycles(evidence, longest_.length);
    lap(checking_);
    if (table_) write_rows(*table_, found, values);
    if (cycles_) write_cycles(*cycles_, evidence);
    lap(writing_);
  }

  [[nodiscard]] std::vector<event_id> events_closing_cycles(
      const feature_table& found, const std::vector<double>& values) const {
    std::vector<event_id> numbers;
    if (options_.max_cycle == 0) return numbers;
    const std::size_t column = found.column_index("cycle_" + longest_.name);
    for (std::size_t row = 0; row < found.rows(); ++row) {
      if (values[row * found.columns.size() + column] == 0) continue;
      numbers.push_back(found.first_event + static_cast<event_id>(row));
    }
    return numbers;
  }

  void write_rows(output_file& out, const feature_table& found,
                  std::span<const double> values) const {
    const std::size_t width = found.columns.size();
    std::string line;
    for (std::size_t row = 0; row < found.rows(); ++row) {
      rows_.write(out, found.first_event + static_cast<event_id>(row));
      line.clear();
      for (const double value : values.subspan(row * width, width)) {
        line += ',';
        // Most values are small whole numbers, which are much quicker to format as such.
        if (std::abs(value) < 1e15 && value == std::floor(value)) {
          line += fmt::format_int(static_cast<std::int64_t>(value)).c_str();
        } else if (!std::isnan(value)) {
          fmt::format_to(std::back_inserter(line), "{}", value);
        }
      }
      out.write(line += '\n');
    }
  }

  void write_cycles(output_file& out, const cycle_evidence& evidence) const {
    const std::vector<event_id> closed_by = evidence.closed_by.to_host();
    const std::vector<event_id> members = evidence.events.numbers.to_host();
    for (std::size_t i = 0; i < members.size(); ++i) {
      out.print("{},", rows_.number(closed_by[i]));
      rows_.write(out, members[i]);
      out.write("\n");
    }
  }

  const arguments& given_;
  feature_options options_;
  feature_window longest_ = options_.windows.front();
  stopwatch clock_;
  event_rows rows_;
  event_graph events_;
  std::optional<feature_checker> checker_;
  std::optional<output_file> table_;
  std::optional<output_file> cycles_;
  std::uint64_t closing_ = 0;
  seconds computing_{};
  seconds checking_{};
  seconds writing_{};
};

void check_cycles_output(const arguments& given, const feature_options& options) {
  const std::optional<std::string> file = given.text("cycles");
  if (!file) return;
  if (options.max_cycle == 0) throw bad_option("--cycles needs a --max-cycle of 2 or more");
  const auto place = [](const std::string& name) {
    return is_standard_output(name)
               ? "-"
               : std::filesystem::weakly_canonical(std::filesystem::absolute(name));
  };
  if (const auto other = given.text("output"); other && place(*other) == place(*file)) {
    throw bad_option("--cycles and -o name the same file");
  }
  if (!is_standard_output(*file) && place(given.operands[0]) == place(*file)) {
    throw bad_option("--cycles names the file that is read");
  }
  if (holds_graph_and_results(*file)) throw bad_option("--cycles must name a CSV file");
  check_output(given, *file);
}

void run_features(const arguments& given, graph_backend& /*backend*/) {
  const feature_options options = feature_options_from(given);
  check_event_command(given);
  check_cycles_output(given, options);
  features_job(given, options).run();
}

}  // namespace

command features_command() {
  const option_group own{
      "Features",
      {{"windows", "LENGTHS", "How far to look back: numbers, or such as 1h,7d"},
       {"max_cycle", "N", "Look for cycles of up to N events: 2 to 12, or 0 for none",
        feature_options().max_cycle},
       {"no_relays", "", "Leave out the columns of relays"},
       {"cycles", "FILE", "Write the events of each cycle in the longest window, as CSV"}}};
  return {.name = "features",
          .operands = {"FILE"},
          .summary = "Describe each event by what came before it, for a model",
          .description =
              "Gives each event counts, sums and partners of its two ends, its pair's history, the "
              "relays\n"
              "between its ends and the shortest cycle that it closes. Only the rows above an "
              "event count.\n"
              "Rows are directed unless the file says otherwise. -o writes each event, any columns "
              "that\n"
              "--keep names, and its features.\n",
          .examples =
              "  vespid features payments.csv --windows 1h,7d --keep is_fraud -o features.csv\n"
              "  vespid features payments.csv --windows 7d --max-cycle 6 --cycles cycles.csv\n",
          .groups = {own, reading_options(),
                     reworded(result_options(), "o,output",
                              "Write a row for each event as CSV; - is standard output"),
                     machine_options()},
          .run = run_features};
}

}  // namespace vespid::app
