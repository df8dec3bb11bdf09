#include <vespid/streams/replay.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <vespid/datasets/detail/edge_arrays.hpp>
#include <vespid/datasets/detail/merging.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/detail/device_opening.hpp>
#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/streams/detail/read_ahead.hpp>
#include <vespid/streams/detail/replay_window.hpp>
#include <vespid/streams/detail/resuming.hpp>

namespace vespid {
namespace {

constexpr const char* free_positions_note = "free_positions";

// A window must know the graph's direction, to tell which records are one edge.
read_options reading_for(const replay_options& options, const detail::beginning& from) {
  read_options reading = options.reading;
  if (options.building.directed) reading.directed = options.building.directed;
  if (from.graph) reading.directed = from.graph->edges.directed;
  return reading;
}

}  // namespace

class replay::state {
 public:
  state(const stream_source& stream, replay_options options, detail::beginning from)
      : options_(std::move(options)),
        backend_(options_.backend != nullptr ? *options_.backend : own_backend_),
        stream_size_(from.stream_size),
        reader_(stream, reading_for(options_, from), options_.batches),
        mark_(std::move(from.mark)),
        resumed_(from.resumed),
        saved_notes_(mark_.notes),
        before_last_line_(std::move(from.before_last_line)) {
    graph_data start =
        std::move(from.graph).value_or(graph_data{.edges = {.directed = reader_.directed()}});
    give_first_notices(start);
    if (!resumed_ && start.events) go_on_from_events(start);
    const graph_options building = settle_building(start);
    settle_order();
    build(start, building, from.start_vertices);
    start_reading(building);
    last_saved_ = clock::now();
  }

  std::optional<replay_step> next() {
    const clock::time_point asked = clock::now();
    std::optional<replay_step> step = wait() ? apply_next(asked) : std::nullopt;
    for (message& notice : ahead_->take_notices()) notices_.push_back(std::move(notice));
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
  using clock = std::chrono::steady_clock;
  using seconds = std::chrono::duration<double>;

  detail::checkpoint as_checkpoint() {
    if (options_.notes) mark_.notes = options_.notes();
    if (window_) mark_.notes[free_positions_note] = window_->positions().save();
    return {
        .mark = mark_,
        .graph = window_ ? export_events(window_->events(), labels_) : backend_.copy_out(labels_),
        .before_last_line = before_last_line_,
        .stream_size = stream_size_};
  }

  void give_first_notices(const graph_data& start) {
    notices_ = reader_.take_notices();
    const bool direction_given = options_.reading.directed || options_.building.directed;
    if (reader_.shape().directed && !start.edges.directed && !direction_given) {
      notices_.push_back(
          compose("the stream is directed, but the graph is not; {} keeps the directions",
                  option("directed", true)));
    }
    const auto in_ticks = [&scale = reader_.shape().scale](time_length length) {
      return length.in(scale.tick, scale.plain_unit);
    };
    if (const batching_options& cut = options_.batches;
        cut.window && cut.step && in_ticks(*cut.window) < in_ticks(*cut.step)) {
      notices_.push_back(compose(
          "{} is shorter than {}, so the earlier records of each step are never in the graph",
          option("window"), option("step")));
    }
    if (options_.resume && !resumed_) {
      notices_.push_back(compose("there is no checkpoint in {} yet, so the replay begins afresh",
                                 options_.checkpoint.string()));
    }
  }

  // A window takes the start's events as its own. Without one, nothing would keep their counts
  // right.
  void go_on_from_events(graph_data& start) {
    const event_state& saved = start.events->state;
    if (!options_.batches.window) {
      if (saved.counts)
        std::erase_if(start.columns,
                      [](const edge_column& c) { return c.spec.name == count_column; });
      return start.events.reset();
    }
    const detail::stream_shape& shape = reader_.shape();
    const column_spec& times = start.events->rows.times.spec;
    const auto require = [](bool holds, const message& difference) {
      if (!holds)
        throw invalid_input(compose("the stream cannot go on from the events of {}: {}",
                                    option("graph"), difference));
    };
    if (start.events->numbers.empty() || !shape.has_times) return;
    require((times.type == column_type::date) == shape.scale.has_dates,
            "one has dates for times, and the other numbers");
    require(shape.scale.has_dates || times.unit.value_or(shape.scale.tick) == shape.scale.tick,
            compose("their times count another unit; give {}", option("time_unit")));
    const bool counts_rows = saved.rule_is_chosen && saved.duplicates == on_duplicate::sum;
    require(detail::has_weights(start.events->rows.edges) == shape.has_weights ||
                (counts_rows && !shape.has_weights),
            "only one of them has weights");
    if (!detail::has_weights(start.edges)) return;
    require(options_.reading.duplicates.value_or(saved.duplicates) == saved.duplicates,
            compose("they were saved with {}",
                    option("duplicates", std::string(rule_name(saved.duplicates)))));
    options_.reading.duplicates = saved.duplicates;
  }

  // Settles the rule for repeats, and from that the graph's weights and columns.
  graph_options settle_building(graph_data& start) {
    const detail::stream_shape& shape = reader_.shape();
    const bool stream_has_weights =
        shape.has_weights || reader_.default_rule() == on_duplicate::sum;
    const bool start_has_weights = detail::has_weights(start.edges);
    has_unread_columns_ = (shape.has_unread_columns && !stream_has_weights) ||
                          (start.has_unread_columns && !start_has_weights);

    graph_options building = options_.building;
    const bool keeps_weights = building.weights != weight_type::none;
    // Where no weights are kept, every rule gives the same graph but for its columns.
    detail::settle_rule(mark_, resumed_, options_,
                        keeps_weights && stream_has_weights ? shape.duplicates
                                                            : std::optional(on_duplicate::replace));
    if (keeps_weights || !shape.kept.empty()) rule_ = mark_.rule.value_or(rule_);
    const bool weighted = shape.has_weights || rule_ == on_duplicate::sum || start_has_weights;
    building.weights =
        building.weights.value_or(weighted ? weight_type::float64 : weight_type::none);
    add_kept_columns(start, building);

    labels_ = start.labels;
    if (!resumed_) reader_.add_declared(labels_);
    building.num_vertices = labels_.size();
    return building;
  }

  // A kept column has the type that it has in the start, or in the options, or else in the stream.
  void add_kept_columns(graph_data& start, graph_options& building) const {
    // The times of a saved graph are one of its columns.
    if (start.format == file_format::vespid && !start.times.empty() && !options_.batches.window) {
      start.columns.push_back(std::exchange(start.times, {}));
    }
    for (const detail::cell_parser& kept : reader_.shape().kept) {
      column_spec spec = kept.spec();
      const auto chosen = std::ranges::find(building.columns, spec.name, &column_spec::name);
      if (chosen != building.columns.end()) {
        if (chosen->type != column_type::untyped) spec = *chosen;
        building.columns.erase(chosen);
      }
      for (edge_column& saved : start.columns) {
        if (saved.spec.name != spec.name) continue;
        widen(saved, kept.spec());
        spec = saved.spec;
        if (start.events) retype_events(start, spec);
      }
      building.columns.push_back(std::move(spec));
    }
  }

  // The rows that a stream has gained since its checkpoint may call for a wider type.
  void widen(edge_column& saved, const column_spec& kept) const {
    const bool is_chosen = stream_size_ > 0 || options_.reading.column_types.contains(kept.name);
    if (!resumed_ || !is_chosen || saved.spec.type == kept.type) return;
    if (auto wider = detail::retyped(saved, kept)) saved = std::move(*wider);
  }

  static void retype_events(graph_data& start, const column_spec& spec) {
    const auto& columns = start.events->rows.columns;
    const auto found = std::ranges::find(columns, spec.name, [](auto& c) { return c.spec.name; });
    if (found == columns.end() || found->spec.type == spec.type) return;
    std::optional<edge_column> wider = detail::retyped(*found, spec);
    if (!wider)
      throw invalid_input(compose("the saved values of column {} do not fit {}",
                                  detail::quote(spec.name), type_name(spec.type)));
    auto events = std::make_shared<event_data>(*start.events);
    events->rows.columns[found - columns.begin()] = *std::move(wider);
    start.events = std::move(events);
  }

  void settle_order() {
    const detail::device_opening meanwhile(options_.building.device);
    const bool has_records = resumed_ && mark_.place.records > 0;
    reader_.settle_order(labels_, has_records ? std::optional(mark_.place.order) : std::nullopt);
  }

  void build(graph_data& start, const graph_options& building, vertex_id start_vertices) {
    if (!resumed_ && options_.reading.duplicates) {
      start.edges.duplicates = options_.reading.duplicates;
    }
    message merged;
    if (options_.batches.window) {
      lacks_events_ = resumed_ && !start.events;
      window_.emplace(backend_, labels_);
      merged = window_->build(reader_.shape(), options_, rule_, start, building,
                              resumed_ ? start_vertices : labels_.size());
    } else {
      merged = backend_.build_merging(start, building, options_.weights);
    }
    if (!resumed_ && !merged.empty()) notices_.push_back(std::move(merged));
  }

  void start_reading(const graph_options& building) {
    reader_.start({.labels = labels_,
                   .where = backend_.state().where,
                   .columns = building.columns,
                   .duplicates = rule_,
                   .keeps_digests = !options_.checkpoint.empty(),
                   .may_forget_ids = window_.has_value()});
    if (resumed_) skip_to_mark();
    if (const auto note = saved_notes_.extract(free_positions_note); note && window_) {
      window_->positions().restore(note.mapped());
    }
    mark_.place.order = reader_.place().order;
    latest_time_ = reader_.latest_time();
    for (message& notice : reader_.take_notices()) notices_.push_back(std::move(notice));
    options_.reading.progress = nullptr;
    ahead_ = std::make_unique<detail::read_ahead>(reader_);
  }

  // A checkpoint of version 1 has no events, so its window takes the past records again.
  void skip_to_mark() {
    reader_.skip_to(mark_.place, options_.checkpoint.string(), lacks_events_,
                    [this](detail::ready_batch past) {
                      if (window_)
                        lacks_events_ ? void(window_->apply(past)) : window_->place(past);
                    });
  }

  // False if it was told to stop. Saving happens here, when the caller is done with a batch.
  bool wait() {
    for (bool ready = false;; ready = ahead_->wait()) {
      if (options_.should_stop && options_.should_stop()) return false;
      const seconds interval =
          options_.checkpoint_interval.value_or(std::max(seconds(5), 20 * time_to_save_));
      if (mark_.place.records > 0 && clock::now() - last_saved_ >= interval) save();
      if (ready) return true;
    }
  }

  std::optional<replay_step> apply_next(clock::time_point asked) {
    replay_step step;
    const vertex_id vertices = backend_.state().vertices;
    std::optional<update_batch> expiry;
    try {
      detail::ready_batch* next = ahead_->front();
      if (next == nullptr) {
        if (options_.reading.has_range() && mark_.place.records == 0 &&
            !std::exchange(has_ended_, true)) {
          notices_.push_back(compose("{}: no row lies in the range of time", reader_.shape().name));
        }
        return std::nullopt;
      }
      if (window_) expiry = window_->step_before(*next, mark_.place.batch);
      if (next->has_cut_off_line && !expiry) save_before_last_line();
      const clock::time_point began = clock::now();
      step.made = !window_ ? backend_.apply(next->batch)
                  : expiry ? window_->apply(*expiry, *next)
                           : window_->apply(*next);
      step.wait_time = began - asked;
      step.update_time = clock::now() - began;
    } catch (const error&) {
      if (mark_.place.records > 0) save();
      throw;
    }
    const changes& made = step.made;
    if (!expiry) count_repeats(ahead_->front()->batch, made);
    step.idle =
        options_.batches.step && (window_ ? window_->was_idle(made)
                                          : made.inserted() + made.erased() + made.changed() == 0 &&
                                                backend_.state().vertices == vertices);
    if (expiry) {
      step.batch = *std::move(expiry);
      count(step);
    } else {
      move_on(ahead_->pop(), step);
    }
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

  // Without signs, every row that adds no edge is a repeat, unless it has expired at once.
  void count_repeats(const update_batch& applied, const changes& made) {
    if (mark_.rule_is_fixed) return;
    const auto has_expired = [&](exact_time time) { return time < applied.window_start; };
    const std::uint64_t repeats =
        applied.kinds.size() - made.inserted() -
        static_cast<std::uint64_t>(std::ranges::count_if(applied.times, has_expired));
    if (repeats == 0) return;
    if (!mark_.rule) {
      past_saving_ = true;
      throw invalid_input(compose(
          "batch {} repeats a pair, and the weights are both lengths and strengths to what is "
          "tracked; say how rows become one edge, with {}, least, replace or keep",
          applied.number, option("duplicates", "sum")));
    }
    if (mark_.repeats == 0) {
      notices_.push_back("rows that repeat a pair are merged" +
                         detail::how_merged(mark_.rule, true));
    }
    mark_.repeats += repeats;
  }

  void count(const replay_step& step) {
    const bool completes_last = step.batch.number == mark_.place.batch;
    if (!step.idle && !completes_last) ++mark_.batches;
    const std::vector<update_kind>& kinds = step.batch.kinds;
    const auto erasures =
        static_cast<std::uint64_t>(window_ ? std::ranges::count(kinds, update_kind::erase) : 0);
    mark_.updates +=
        kinds.size() + (window_ ? std::max(step.made.erased(), erasures) - erasures : 0);
    mark_.place.batch = step.batch.number;
    saved_ = false;
  }

  void move_on(detail::ready_batch applied, replay_step& step) {
    if (!window_) detail::add_labels(labels_, applied.new_labels, reader_.shape());
    step.batch = std::move(applied.batch);
    count(step);
    if (window_ && mark_.place.late_records == 0 && applied.place.late_records > 0) {
      notices_.push_back(
          compose("batch {} has records of an earlier step; a late record changes nothing if it is "
                  "older than the window",
                  step.batch.number));
    }
    mark_.place = std::move(applied.place);
    past_saving_ = applied.has_cut_off_line && stream_size_ == 0;
    latest_time_ = applied.latest_time;
    step.share_read = applied.share_read;
  }

  replay_options options_;
  graph_backend own_backend_;
  graph_backend& backend_;
  std::uint64_t stream_size_;
  detail::batch_reader reader_;
  std::unique_ptr<detail::read_ahead> ahead_;
  detail::bookmark mark_;
  bool resumed_;
  replay_notes saved_notes_;
  bool has_unread_columns_ = false;
  std::vector<message> notices_;
  vertex_labels labels_;
  std::optional<detail::replay_window> window_;
  bool lacks_events_ = false;
  bool has_ended_ = false;
  on_duplicate rule_ = on_duplicate::replace;
  std::shared_ptr<const detail::checkpoint> before_last_line_;
  exact_time latest_time_ = 0;

  bool saved_ = resumed_;
  bool past_saving_ = false;
  clock::time_point last_saved_;
  seconds time_to_save_{};
};

replay::replay(const stream_source& stream, replay_options options,
               std::optional<graph_data> start) {
  detail::beginning from = detail::find_beginning(stream, options, std::move(start));
  state_.reset(new state(stream, std::move(options), std::move(from)));
}
replay::replay(replay&&) noexcept = default;
replay& replay::operator=(replay&&) noexcept = default;
replay::~replay() = default;

std::optional<replay_step> replay::next() {
  detail::require_own_process(state_, "its parent's replay");
  const detail::uninterruptible whole_batch;
  return state_->next();
}

void replay::save() {
  detail::require_own_process(state_, "its parent's replay");
  state_->save();
}

const graph& replay::current() const { return state_->backend_.local(); }
graph_backend& replay::backend() noexcept { return state_->backend_; }
const vertex_labels& replay::labels() const noexcept { return state_->labels_; }
const event_graph* replay::events() const {
  return state_->window_ ? &state_->window_->events() : nullptr;
}
std::pair<std::uint64_t, std::span<const vertex_id>> replay::renamed() const noexcept {
  if (!state_->window_) return {};
  const detail::reused_positions& positions = state_->window_->positions();
  return {positions.rounds(), positions.renamed()};
}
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
