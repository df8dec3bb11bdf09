#include <vespid/datasets/update_reader.hpp>

#include <vespid/datasets/detail/streams/batch_cutter.hpp>

namespace vespid {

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

bool update_reader::has_unread_columns() const noexcept {
  return cutter_->records().layout().has_unread_columns;
}

std::uint64_t update_reader::late_records() const noexcept { return cutter_->place().late_records; }

const std::vector<std::string>& update_reader::notices() const noexcept {
  return cutter_->notices();
}

}  // namespace vespid
