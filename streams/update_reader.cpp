#include <vespid/streams/update_reader.hpp>

#include <vespid/parallel/detail/interruption.hpp>
#include <vespid/streams/detail/batch_reader.hpp>
#include <vespid/streams/detail/stream_window.hpp>

namespace vespid {

std::vector<column_span> update_batch::spans_for(graph& g) const {
  std::vector<column_span> spans;
  for (const edge_column& column : columns) {
    const std::vector<std::string>& fresh = column.spec.categories;
    // A batch that has failed may be tried again, and its categories are there by then.
    const auto& known = g.columns()[g.column_index(column.spec.name)].categories;
    if (!fresh.empty() && (known.empty() || known.back() != fresh.back())) {
      g.add_categories(column.spec.name, fresh);
    }
    spans.push_back(column.span());
  }
  return spans;
}

changes update_batch::apply_to(graph& g, stream work) const {
  edge_batch batch{.sources = sources, .targets = targets, .columns = spans_for(g), .kinds = kinds};
  if (g.weights() != weight_type::none) batch.weights = weights;
  if (g.weights() != weight_type::none || !columns.empty()) batch.duplicates = duplicates;
  changes made = g.apply(batch, work);
  if (g.id_bound() < num_vertices) g.add_vertices(num_vertices - g.id_bound());
  return made;
}

update_reader::update_reader(const stream_source& stream, const read_options& options,
                             const batching_options& batches)
    : reader_(new detail::batch_reader(stream, options, batches)),
      batches_(batches),
      where_(options.device),
      notices_(reader_->take_notices()) {
  for (const detail::cell_parser& kept : reader_->shape().kept) columns_.push_back(kept.spec());
}
update_reader::update_reader(update_reader&&) noexcept = default;
update_reader& update_reader::operator=(update_reader&&) noexcept = default;
update_reader::~update_reader() = default;

void update_reader::start(vertex_labels& labels) {
  reader_->add_declared(labels);
  reader_->settle_order(labels, std::nullopt);
  reader_->start({.labels = labels, .where = where_, .duplicates = reader_->default_rule()});
  if (!batches_.window) return;
  graph_options options{.directed = directed(),
                        .weights = weighted() ? weight_type::float64 : weight_type::none,
                        .columns = columns_,
                        .num_vertices = labels.size(),
                        .device = where_};
  options.columns.push_back(detail::stream_window::time_spec(reader_->shape()));
  window_ = std::make_unique<detail::stream_window>(
      reader_->shape(), batches_, reader_->default_rule(), graph(options), event_data());
}

std::optional<update_batch> update_reader::next_batch(vertex_labels& labels) {
  while (!next_ && !reader_->has_ended()) {
    if (auto cut = reader_->read(detail::usual_patience)) {
      next_ = std::make_unique<detail::ready_batch>(*std::move(cut));
    }
  }
  if (!next_) return std::nullopt;
  std::unique_ptr<detail::ready_batch> taken;
  std::optional<update_batch> batch =
      window_ ? window_->step_before(*next_, last_batch_) : std::nullopt;
  if (!batch) {
    detail::add_labels(labels, next_->new_labels, reader_->shape());
    late_records_ = next_->place.late_records;
    taken = std::move(next_);
    batch = std::move(taken->batch);
  }
  last_batch_ = batch->number;
  if (!window_) return batch;
  batch->num_vertices = labels.size();
  const changes made = window_->apply(*batch, taken ? *taken : *next_);
  update_batch updates = window_->restated(*batch, made);
  updates.times = std::move(batch->times);
  return updates;
}

// The reader may have lost its place after a failure, so it is never asked again.
bool update_reader::read(update_batch& batch, vertex_labels& labels) try {
  if (failure_) std::rethrow_exception(failure_);
  detail::require_own_process(reader_, "its parent's reader");
  const detail::uninterruptible whole_batch;
  if (!std::exchange(has_started_, true)) start(labels);
  const vertex_id known = labels.size();
  const auto is_idle = [&](const update_batch& next) {
    return window_ && next.kinds.empty() && next.times.empty() && labels.size() == known;
  };
  std::optional<update_batch> next = next_batch(labels);
  while (next && is_idle(*next)) next = next_batch(labels);
  for (message& notice : reader_->take_notices()) notices_.push_back(std::move(notice));
  if (!next) return false;
  next->times.clear();
  batch = *std::move(next);
  return true;
} catch (...) {
  failure_ = std::current_exception();
  throw;
}

bool update_reader::directed() const noexcept { return reader_->directed(); }

bool update_reader::weighted() const noexcept {
  return reader_->shape().has_weights || reader_->default_rule() == on_duplicate::sum;
}

const std::vector<column_spec>& update_reader::columns() const noexcept { return columns_; }

bool update_reader::has_unread_columns() const noexcept {
  return reader_->shape().has_unread_columns;
}

std::uint64_t update_reader::late_records() const noexcept { return late_records_; }
const std::vector<message>& update_reader::notices() const noexcept { return notices_; }

}  // namespace vespid
