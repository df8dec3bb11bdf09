#include <vespid/datasets/replay.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/datasets/detail/streams/checkpoint.hpp>
#include <vespid/datasets/detail/streams/read_ahead.hpp>
#include <vespid/datasets/detail/streams/replay_settings.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

using namespace std::chrono_literals;
using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

detail::graph_keeper plain_keeper;  // It has no state.

// What a replay begins from: a checkpoint, the graph that it was given, or nothing.
struct beginning {
  std::optional<graph_data> graph;
  detail::bookmark mark;
  bool resumed = false;
  std::shared_ptr<const detail::checkpoint> before_last_line;
};

// Zero for a pipe.
std::uint64_t size_of(const std::filesystem::path& stream) {
  std::error_code no_size;
  const std::uint64_t size = std::filesystem::file_size(stream, no_size);
  return no_size ? 0 : size;
}

beginning find_beginning(const std::filesystem::path& stream, const replay_options& options,
                         std::optional<graph_data> start) {
  if (options.building.directed && start) start->edges.directed = *options.building.directed;
  if (start && start->labels.size() == 0) start->labels = {0, start->edges.num_vertices};
  if (start && start->labels.size() != start->edges.num_vertices) {
    throw invalid_input(fmt::format("the start has {} labels for {} vertices", start->labels.size(),
                                    start->edges.num_vertices));
  }
  if (options.checkpoint.empty()) {
    if (options.resume) throw invalid_input("resuming needs a checkpoint");
    return {.graph = std::move(start)};
  }
  if (!options.resume) {
    detail::require_unused(options.checkpoint);
  } else if (auto saved = detail::read_checkpoint(options.checkpoint)) {
    detail::require_same_settings(*saved, options, start);
    if (saved->before_last_line && saved->stream_size != size_of(stream)) {
      saved = detail::checkpoint(*saved->before_last_line);
    }
    return {.graph = std::move(saved->graph),
            .mark = std::move(saved->mark),
            .resumed = true,
            .before_last_line = saved->before_last_line};
  }
  const detail::digest of_start = start ? detail::digest_of(*start) : detail::digest();
  return {.graph = std::move(start),
          .mark = {.of_start = of_start, .settings = detail::settings_of(options)}};
}

// A window must know the graph's direction, to tell which records are one edge.
read_options reading_for(replay_options& options, const beginning& from) {
  read_options reading = options.reading;
  options.reading.progress = {};
  if (options.building.directed) reading.directed = options.building.directed;
  if (from.graph) reading.directed = from.graph->edges.directed;
  return reading;
}

}  // namespace

class replay::state {
 public:
  state(detail::graph_keeper& keeper, const std::filesystem::path& stream, replay_options options,
        beginning from)
      : keeper_(keeper),
        options_(std::move(options)),
        direction_given_(options_.reading.directed || options_.building.directed),
        stream_size_(size_of(stream)),
        reader_(stream, reading_for(options_, from), options_.batches,
                from.resumed && from.mark.place.records > 0 ? std::optional(from.mark.place.order)
                                                            : std::nullopt),
        mark_(std::move(from.mark)),
        resumed_(from.resumed),
        saved_notes_(mark_.notes),
        graph_(build(std::move(from.graph))),
        before_last_line_(std::move(from.before_last_line)) {
    detail::batch_cutter& cutter = reader_.cutter();
    if (!options_.checkpoint.empty()) cutter.keep_digests();
    vertex_labels readers_labels = labels_;
    if (resumed_) cutter.skip_to(mark_.place, readers_labels, options_.checkpoint.string());
    mark_.place.order = cutter.place().order;
    latest_time_ = cutter.latest_time();
    reader_.start(std::move(readers_labels));
    last_saved_ = clock::now();
  }

  std::optional<replay_step> next() {
    const clock::time_point asked = clock::now();
    std::optional<replay_step> step = wait() ? apply_next(asked) : std::nullopt;
    for (message& notice : reader_.take_notices()) notices_.push_back(std::move(notice));
    if (!step) save();
    return step;
  }

  void save() {
    if (options_.checkpoint.empty() || saved_ || past_saving_) return;
    const clock::time_point began = clock::now();
    detail::write_checkpoint(options_.checkpoint, as_checkpoint());
    saved_ = true;
    last_saved_ = clock::now();
    time_to_save_ = last_saved_ - began;
  }

 private:
  friend replay;

  detail::checkpoint as_checkpoint() {
    if (options_.notes) mark_.notes = options_.notes();
    return {.mark = mark_,
            .graph = keeper_.copy_out(graph_, labels_),
            .before_last_line = before_last_line_,
            .stream_size = stream_size_};
  }

  graph build(std::optional<graph_data> given) {
    detail::batch_cutter& cutter = reader_.cutter();
    const detail::record_layout& layout = cutter.records().layout();
    graph_data start =
        std::move(given).value_or(graph_data{.edges = {.directed = cutter.directed()}});
    const bool start_has_weights = detail::has_weights(start.edges);
    has_unread_columns_ = (layout.has_unread_columns && !cutter.weighted()) ||
                          (start.has_unread_columns && !start_has_weights);
    notices_ = cutter.notices();
    if (layout.directed && !cutter.directed() && !direction_given_) {
      notices_.emplace_back(
          "the stream is directed, but the graph is not; --directed keeps the directions");
    }
    if (options_.resume && !resumed_) {
      notices_.push_back(
          fmt::format("there is no checkpoint in {} yet, so the replay begins afresh",
                      options_.checkpoint.string()));
    }

    graph_options building = options_.building;
    const bool keeps_weights = building.weights != weight_type::none;
    // Where no weights are kept, every rule gives the same graph but for its columns.
    detail::settle_rule(mark_, resumed_, options_,
                        keeps_weights && cutter.weighted() ? layout.duplicates
                                                           : std::optional(on_duplicate::replace));
    const on_duplicate rule = mark_.rule.value_or(on_duplicate::replace);
    cutter.set_rule(keeps_weights || !layout.kept.empty() ? rule : on_duplicate::replace);
    const bool weighted = cutter.weighted() || start_has_weights;
    building.weights =
        building.weights.value_or(weighted ? weight_type::float64 : weight_type::none);
    add_kept_columns(start, building);

    labels_ = start.labels;
    if (!resumed_) cutter.add_declared(labels_);
    building.num_vertices = labels_.size();
    return build_start(start, building);
  }

  void add_kept_columns(graph_data& start, graph_options& building) {
    // The times of a saved graph are one of its columns.
    if (start.format == file_format::vespid && !start.times.empty()) {
      start.columns.push_back(std::exchange(start.times, {}));
    }
    // The rows that a stream has gained since its checkpoint may call for a wider type.
    for (const column_spec& kept : reader_.cutter().columns()) {
      for (edge_column& saved : start.columns) {
        const bool is_chosen =
            stream_size_ > 0 || options_.reading.column_types.contains(kept.name);
        if (!resumed_ || !is_chosen || saved.spec.name != kept.name || saved.spec.type == kept.type)
          continue;
        if (auto wider = detail::retyped(saved, kept)) saved = std::move(*wider);
      }
    }
    std::vector<column_spec> known = building.columns;
    std::erase_if(known, [](const column_spec& spec) { return spec.type == column_type::untyped; });
    for (const edge_column& column : start.columns) known.insert(known.begin(), column.spec);
    reader_.cutter().adopt_columns(known);
    for (const column_spec& kept : reader_.cutter().columns()) {
      std::erase_if(building.columns,
                    [&](const column_spec& spec) { return spec.name == kept.name; });
      building.columns.push_back(kept);
    }
  }

  graph build_start(graph_data& start, const graph_options& building) {
    std::optional<on_duplicate>& rule = start.edges.duplicates;
    if (!resumed_ && options_.reading.duplicates) rule = options_.reading.duplicates;
    const bool had_rule = rule.has_value();
    const std::uint64_t rows = keeper_.edges_listed(start);
    graph built =
        detail::build_merging(keeper_, start, building, detail::rule_for(options_.weights));
    if (const std::uint64_t merged = resumed_ ? 0 : rows - keeper_.num_edges(built); merged > 0) {
      const bool has_weights = built.weights() != weight_type::none;
      notices_.push_back(detail::merge_notice(merged, has_weights, rule, !had_rule));
    }
    return built;
  }

  // False if it was told to stop. Saving happens here, when the caller is done with a batch.
  bool wait() {
    for (bool ready = false;; ready = reader_.wait_for(50ms)) {
      if (options_.should_stop && options_.should_stop()) return false;
      const seconds interval =
          options_.checkpoint_interval.value_or(std::max<seconds>(5s, 20 * time_to_save_));
      if (mark_.place.records > 0 && clock::now() - last_saved_ >= interval) save();
      if (ready) return true;
    }
  }

  std::optional<replay_step> apply_next(clock::time_point asked) {
    replay_step step;
    const vertex_id vertices = graph_.num_vertices();
    try {
      const detail::ready_batch* next = reader_.front();
      if (next == nullptr) return std::nullopt;
      if (next->has_cut_off_line) save_before_last_line();
      const clock::time_point began = clock::now();
      step.made = keeper_.apply(graph_, next->batch);
      step.wait_time = began - asked;
      step.update_time = clock::now() - began;
    } catch (const error&) {
      if (mark_.place.records > 0) save();
      throw;
    }
    count_repeats(*reader_.front(), step.made);
    const bool changed = step.made.inserted() + step.made.erased() + step.made.changed() > 0;
    step.idle = options_.batches.step && !changed && graph_.num_vertices() == vertices;
    move_on(reader_.pop(), step);
    return step;
  }

  // A line that is cut off never comes again as it is, so there must be a way on from before it.
  // A pipe is saved no further. A file may well be whole, and so both states are saved.
  void save_before_last_line() {
    if (stream_size_ == 0) return save();
    if (options_.checkpoint.empty()) return;
    before_last_line_.reset();
    before_last_line_ = std::make_shared<detail::checkpoint>(as_checkpoint());
  }

  // Without signs, every erasure takes an edge away, and every row that adds none is a repeat.
  void count_repeats(const detail::ready_batch& applied, const changes& made) {
    if (mark_.rule_is_fixed) return;
    const std::vector<update_kind>& kinds = applied.batch.kinds;
    const auto erasures = static_cast<std::uint64_t>(std::ranges::count(kinds, update_kind::erase));
    const std::uint64_t rows = kinds.size() - erasures - applied.restated;
    const std::uint64_t repeats = rows + made.erased() - erasures - made.inserted();
    if (repeats == 0) return;
    if (!mark_.rule) {
      past_saving_ = true;
      throw invalid_input(fmt::format(
          "batch {} repeats a pair, and the weights are both lengths and strengths to what is "
          "tracked; say how rows become one edge, with --duplicates sum, least, replace or keep",
          applied.batch.number));
    }
    if (mark_.repeats == 0) {
      notices_.push_back("rows that repeat a pair are merged" +
                         detail::how_merged(mark_.rule, true));
    }
    mark_.repeats += repeats;
  }

  void move_on(detail::ready_batch applied, replay_step& step) {
    for (std::size_t i = 0; i < applied.new_labels.size(); ++i) labels_.add(applied.new_labels[i]);
    const bool completes_last = applied.place.batch == mark_.place.batch;
    if (!step.idle && !completes_last) ++mark_.batches;
    mark_.updates += applied.batch.kinds.size();
    mark_.place = std::move(applied.place);
    saved_ = false;
    past_saving_ = applied.has_cut_off_line && stream_size_ == 0;
    latest_time_ = applied.latest_time;
    step.batch = std::move(applied.batch);
    step.share_read = applied.share_read;
  }

  detail::graph_keeper& keeper_;
  replay_options options_;
  bool direction_given_;
  std::uint64_t stream_size_;
  detail::read_ahead reader_;
  detail::bookmark mark_;
  bool resumed_;
  replay_notes saved_notes_;
  bool has_unread_columns_ = false;
  std::vector<message> notices_;
  vertex_labels labels_;
  graph graph_;
  std::shared_ptr<const detail::checkpoint> before_last_line_;
  exact_time latest_time_ = 0;

  bool saved_ = resumed_;
  bool past_saving_ = false;
  clock::time_point last_saved_;
  seconds time_to_save_{};
};

replay::replay(const std::filesystem::path& stream, replay_options options,
               std::optional<graph_data> start)
    : replay(plain_keeper, stream, std::move(options), std::move(start)) {}

replay::replay(detail::graph_keeper& keeper, const std::filesystem::path& stream,
               replay_options options, std::optional<graph_data> start) {
  beginning from = find_beginning(stream, options, std::move(start));
  state_ = std::make_unique<state>(keeper, stream, std::move(options), std::move(from));
}
replay::replay(replay&&) noexcept = default;
replay& replay::operator=(replay&&) noexcept = default;
replay::~replay() = default;

std::optional<replay_step> replay::next() { return state_->next(); }
void replay::save() { state_->save(); }

const graph& replay::current() const noexcept { return state_->graph_; }
const vertex_labels& replay::labels() const noexcept { return state_->labels_; }
bool replay::resumed() const noexcept { return state_->resumed_; }
const replay_notes& replay::saved_notes() const noexcept { return state_->saved_notes_; }
bool replay::has_unread_columns() const noexcept { return state_->has_unread_columns_; }
const std::vector<message>& replay::notices() const noexcept { return state_->notices_; }

std::optional<exact_time> replay::latest_time() const noexcept {
  const batching_options& batches = state_->options_.batches;
  const detail::stream_place& place = state_->mark_.place;
  if (place.records == 0 || (!batches.step && !batches.window)) return std::nullopt;
  return state_->latest_time_;
}

replay_totals replay::totals() const noexcept {
  const detail::bookmark& mark = state_->mark_;
  return {.last_batch = mark.place.batch,
          .batches = mark.batches,
          .updates = mark.updates,
          .late_records = mark.place.late_records};
}

}  // namespace vespid
