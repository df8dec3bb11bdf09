#include <vespid/streams/update_reader.hpp>

#include <vespid/streams/detail/batch_reader.hpp>

namespace vespid {

changes update_batch::apply_to(graph& g, stream work) const {
  edge_batch batch{.sources = sources, .targets = targets, .kinds = kinds};
  if (g.weights() != weight_type::none) batch.weights = weights;
  if (g.weights() != weight_type::none || !columns.empty()) batch.duplicates = duplicates;
  for (const edge_column& column : columns) {
    const std::vector<std::string>& fresh = column.spec.categories;
    // A batch that has failed may be tried again, and its categories are there by then.
    const auto& known = g.columns()[g.column_index(column.spec.name)].categories;
    if (!fresh.empty() && (known.empty() || known.back() != fresh.back())) {
      g.add_categories(column.spec.name, fresh);
    }
    batch.columns.push_back(column.span());
  }
  changes made = g.apply(batch, work);
  if (g.id_bound() < num_vertices) g.add_vertices(num_vertices - g.id_bound());
  return made;
}

update_reader::update_reader(const stream_source& stream, const read_options& options,
                             const batching_options& batches)
    : reader_(std::make_unique<detail::batch_reader>(stream, options, batches)),
      where_(options.device),
      notices_(reader_->take_notices()) {
  for (const detail::cell_parser& kept : reader_->shape().kept) columns_.push_back(kept.spec());
}
update_reader::update_reader(update_reader&&) noexcept = default;
update_reader& update_reader::operator=(update_reader&&) noexcept = default;
update_reader::~update_reader() = default;

// The reader may have lost its place after a failure, so it is never asked again.
bool update_reader::read(update_batch& batch, vertex_labels& labels) try {
  if (failure_) std::rethrow_exception(failure_);
  if (!std::exchange(has_started_, true)) {
    reader_->add_declared(labels);
    reader_->start({.labels = labels, .where = where_, .duplicates = reader_->default_rule()});
  }
  std::optional<detail::ready_batch> next;
  while (!next && !reader_->has_ended()) next = reader_->read(detail::usual_patience);
  for (message& notice : reader_->take_notices()) notices_.push_back(std::move(notice));
  if (!next) return false;
  detail::add_labels(labels, next->new_labels, reader_->shape());
  late_records_ = next->place.late_records;
  batch = std::move(next->batch);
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
