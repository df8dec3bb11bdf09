#include <vespid/datasets/update_reader.hpp>

#include <vespid/datasets/detail/streams/batch_cutter.hpp>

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

update_reader::update_reader(const std::filesystem::path& file, const read_options& options,
                             const batching_options& batches)
    : cutter_(std::make_unique<detail::batch_cutter>(file, options, batches)) {}
update_reader::update_reader(update_reader&&) noexcept = default;
update_reader& update_reader::operator=(update_reader&&) noexcept = default;
update_reader::~update_reader() = default;

bool update_reader::read(update_batch& batch, vertex_labels& labels) {
  return cutter_->read(batch, labels);
}

bool update_reader::directed() const noexcept { return cutter_->directed(); }
bool update_reader::weighted() const noexcept { return cutter_->weighted(); }

const std::vector<column_spec>& update_reader::columns() const noexcept {
  return cutter_->columns();
}

bool update_reader::has_unread_columns() const noexcept {
  return cutter_->records().layout().has_unread_columns;
}

std::uint64_t update_reader::late_records() const noexcept { return cutter_->place().late_records; }

const std::vector<message>& update_reader::notices() const noexcept { return cutter_->notices(); }

}  // namespace vespid
