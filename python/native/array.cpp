#include "array.hpp"

#include <fmt/core.h>

#include <vespid/parallel/error.hpp>

namespace vespid::python {
namespace {

array uninitialised_like(const array& values, element type, device where) {
  const strided_view& from = values.view();
  auto owner = std::make_shared<device_array<std::byte>>(where, values.size() * width_of(type));
  const strided_view view{.data = owner->data(),
                          .type = type,
                          .rows = from.rows,
                          .columns = from.columns,
                          .row_stride = static_cast<std::int64_t>(from.columns)};
  return {std::move(owner), where, view, values.is_matrix()};
}

// Says where `values` should go, and returns that array.
array plan(conversion& part, const array& values, element type, bool can_stay) {
  part.from = values.view();
  if (can_stay && values.contiguous()) return values;
  array result = uninitialised_like(values, type, values.where());
  part.to = const_cast<void*>(result.view().data);
  return result;
}

array plan_ids(conversion& part, const array& ids) {
  return plan(part, ids, element::int32, width_of(ids.type()) == sizeof(vertex_id));
}

std::size_t first_lost(device where, const conversion_job& job) {
  return detail::dispatch(where, nullptr, [&](auto on) { return run_convert(on, job); });
}

const char* name_of(element type) {
  constexpr std::array names{"int8",   "int16",  "int32",   "int64",   "uint8", "uint16",
                             "uint32", "uint64", "float32", "float64", "bool"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace

std::size_t width_of(element type) {
  constexpr std::array<std::size_t, 11> widths{1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 1};
  return widths.at(static_cast<std::size_t>(type));
}

bool array::contiguous() const {
  return size() == 0 || ((view_.rows == 1 || std::cmp_equal(view_.row_stride, view_.columns)) &&
                         (view_.columns == 1 || view_.column_stride == 1));
}

void array::require_layout(std::size_t width) const {
  if (!contiguous() || width != width_of(type())) {
    throw invalid_input(fmt::format("expected contiguous values of {} bytes", width));
  }
}

array array::seen_as(element type, std::optional<std::size_t> columns) const {
  require_layout(width_of(view_.type));
  const std::size_t row = std::max<std::size_t>(columns.value_or(1), 1);
  const strided_view view{.data = view_.data,
                          .type = type,
                          .rows = size() * width_of(view_.type) / width_of(type) / row,
                          .columns = row,
                          .row_stride = static_cast<std::int64_t>(row)};
  return {owner_, where_, view, columns.has_value()};
}

array array::copied_to(device where) const {
  require_layout(width_of(type()));
  array copy = uninitialised_like(*this, type(), where);
  if (size() == 0) return copy;
  void* const to = const_cast<void*>(copy.view_.data);
  const std::size_t bytes = size() * width_of(type());
  // Naming the source's device gives a forked child, which has lost its GPUs, an error.
  if (where.kind() == device_kind::cpu) {
    detail::device_scope(where_)->copy(to, view_.data, bytes);
  } else {
    detail::copy_to(where, to, view_.data, bytes);
  }
  return copy;
}

array convert(const array& values, element type, const char* name) {
  if (values.type() == type && values.contiguous()) return values;
  if (width_of(type) < 4 && type != element::boolean) {
    throw invalid_input(fmt::format("{} cannot be converted to {}", name, name_of(type)));
  }
  conversion_job job{.type = type};
  array result = plan(job.parts[0], values, type, false);
  if (const std::size_t place = first_lost(values.where(), job); place != nothing_lost) {
    throw invalid_input(
        fmt::format("{0}[{1}] would change as {2}; convert {0} to {2} first if that is acceptable",
                    name, place / values.view().columns, name_of(type)));
  }
  return result;
}

std::pair<array, std::optional<array>> convert_ids(const array& first, const char* first_name,
                                                   const std::optional<array>& second,
                                                   const char* second_name) {
  if (second && second->where() != first.where()) {
    return {convert_ids(first, first_name, {}, "").first,
            convert_ids(*second, second_name, {}, "").first};
  }
  conversion_job job{.ids = true};
  std::pair<array, std::optional<array>> result(plan_ids(job.parts[0], first), std::nullopt);
  if (second) result.second = plan_ids(job.parts[1], *second);
  if (const std::size_t place = first_lost(first.where(), job); place != nothing_lost) {
    const bool in_first = place < first.size();
    throw invalid_input(
        fmt::format("{}[{}] is not from 0 to {}, as the ids of a numbered graph are",
                    in_first ? first_name : second_name, in_first ? place : place - first.size(),
                    absent_vertex - 1));
  }
  return result;
}

std::pair<array, array> narrow_ids(const array& first, const array& second) {
  std::array<conversion, 2> parts;
  std::pair result(plan_ids(parts[0], first), plan_ids(parts[1], second));
  if (parts[0].to == nullptr && parts[1].to == nullptr) return result;
  // Not by dispatch(), which would wait.
  const detail::device_scope scope(first.where());
  if (first.where().kind() == device_kind::cpu) {
    start_narrowing(detail::backend<device_kind::cpu>{}, parts);
  } else if constexpr (VESPID_WITH_CUDA != 0) {
    start_narrowing(detail::backend<device_kind::cuda>{}, parts);
  }
  return result;
}

}  // namespace vespid::python
