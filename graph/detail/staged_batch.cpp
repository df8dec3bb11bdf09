#include <vespid/graph/detail/staged_batch.hpp>

#include <fmt/core.h>

#include <bitset>

#include <vespid/config.hpp>
#include <vespid/graph/detail/columns.hpp>
#include <vespid/graph/detail/row_checks.hpp>
#include <vespid/parallel/detail/cuda/transfer.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

void check_codes(const batch_view& batch, const graph_shape& shape, std::size_t index) {
  const column_spec& column = shape.columns[index];
  const auto greatest = static_cast<std::uint32_t>(column.categories.size());
  const std::size_t bad = dispatch(
      shape.where, nullptr, [&](auto on) { return run_find_bad_code(on, batch, index, greatest); });
  if (bad == batch.count) return;
  throw invalid_input(
      fmt::format("update {} has a code for column '{}' that is past its {} categories",
                  batch.first_number + bad, column.name, greatest));
}

}  // namespace

const void* staging::bring(const void* array, std::size_t width, std::size_t first,
                           std::size_t count) {
  if (array == nullptr || count == 0) return nullptr;
  const std::span bytes(static_cast<const std::byte*>(array) + first * width, count * width);
  // A column of structs may be less aligned than the words in which kernels read it, and is then
  // copied.
  const bool aligned = reinterpret_cast<std::uintptr_t>(array) % width == 0;
  const device holder = device_holding(array);
  if (aligned && holder == where_) return bytes.data();
#if VESPID_WITH_CUDA
  if (holder == device::cpu() && where_ != holder) {
    std::byte* const copy = copies_.emplace_back(where_, bytes.size()).data();
    start_transfer(copy, bytes.data(), bytes.size());
    return copy;
  }
#endif
  return copies_.emplace_back(where_, bytes).data();
}

void require_length(std::string_view what, std::size_t length, std::size_t sources) {
  if (length != sources) {
    throw invalid_input(fmt::format("there are {} sources but {} {}", sources, length, what));
  }
}

batch_view stage_batch(staging& copies, const graph_shape& shape, const edge_batch& batch,
                       std::size_t first, std::size_t count) {
  const std::size_t length = batch.sources.size();
  const auto bring = [&]<class T>(std::span<const T> array) {
    return array.empty() ? nullptr : copies.bring(array.subspan(first, count)).data();
  };
  if (batch.duplicates > on_duplicate::least) {
    throw invalid_input("`duplicates` is none of replace, keep, sum and least");
  }
  require_length("targets", batch.targets.size(), length);
  if (!batch.kinds.empty()) require_length("kinds", batch.kinds.size(), length);

  batch_view view{.count = count,
                  .first_number = first,
                  .sources = bring(batch.sources),
                  .targets = bring(batch.targets),
                  .kinds = bring(batch.kinds),
                  .duplicates = batch.duplicates.value_or(on_duplicate::replace),
                  .drop_loops = batch.drop_loops};

  if (const weight_type type = batch.weights.type(); type != weight_type::none) {
    require_length("weights", batch.weights.size(), length);
    if (shape.weights != weight_type::none || !shape.weights_chosen) {
      const std::size_t width = type == weight_type::float32 ? sizeof(float) : sizeof(double);
      view.given_weights = type;
      view.weights = copies.bring(batch.weights.data(), width, first, count);
    }
  }

  std::bitset<max_value_columns> given;
  for (const column_span& column : batch.columns) {
    const std::size_t index =
        find_column(shape.columns, column.name(), column.width(), column.type());
    require_length(fmt::format("values for column '{}'", column.name()), column.size(), length);
    if (given[index]) throw invalid_input(fmt::format("column '{}' is given twice", column.name()));
    given[index] = true;
    view.columns[index] = copies.bring(column.data(), column.width(), first, count);
    view.column_types[index] = column.type();
    if (shape.columns[index].type == column_type::category) check_codes(view, shape, index);
  }
  return view;
}

}  // namespace vespid::detail
