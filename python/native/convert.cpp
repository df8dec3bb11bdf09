#include "convert.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/report_slot.hpp>

namespace vespid::python {
inline namespace VESPID_BACKEND {

/// Whether the integer type To holds `value`, which is a double or an integer of 64 bits.
template <class To, class From>
VESPID_DEVICE bool in_range(From value) {
  using limits = std::numeric_limits<To>;
  if constexpr (std::is_floating_point_v<From>) {
    // The sum is a power of two, and so exact, whether or not max() was rounded.
    return value >= From(limits::min()) && value < From(limits::max()) + 1;
  } else {
    if constexpr (std::is_signed_v<From>) {
      if (value < 0) return value >= std::int64_t{limits::min()};
    }
    return static_cast<std::uint64_t>(value) <= std::uint64_t{limits::max()};
  }
}

/// Sets `result` to `value`, and says whether it is still the same number.
template <class To, class From>
VESPID_DEVICE bool assign_exactly(To& result, From value) {
  if constexpr (std::is_integral_v<To>) {
    if (!in_range<To>(value)) return false;
  }
  result = static_cast<To>(value);
  if constexpr (std::is_floating_point_v<To> && std::is_integral_v<From>) {
    if (!in_range<From>(double{result})) return false;
  }
  return static_cast<From>(result) == value || value != value;  // NOLINT(misc-redundant-expression)
}

template <class Stored, class Wide, class To>
VESPID_DEVICE bool load(To& result, const void* data, std::int64_t place) {
  return assign_exactly(result, Wide{static_cast<const Stored*>(data)[place]});
}

template <class To>
VESPID_DEVICE bool load_exactly(To& result, const strided_view& from, std::size_t i) {
  const std::size_t row = from.columns == 1 ? i : i / from.columns;
  const std::int64_t place = static_cast<std::int64_t>(row) * from.row_stride +
                             static_cast<std::int64_t>(i - row * from.columns) * from.column_stride;
  using std::int64_t, std::uint64_t;
  switch (from.type) {
    case element::int8:
      return load<std::int8_t, int64_t>(result, from.data, place);
    case element::int16:
      return load<std::int16_t, int64_t>(result, from.data, place);
    case element::int32:
      return load<std::int32_t, int64_t>(result, from.data, place);
    case element::int64:
      return load<int64_t, int64_t>(result, from.data, place);
    case element::uint16:
      return load<std::uint16_t, int64_t>(result, from.data, place);
    case element::uint32:
      return load<std::uint32_t, int64_t>(result, from.data, place);
    case element::uint64:
      return load<uint64_t, uint64_t>(result, from.data, place);
    case element::float32:
      return load<float, double>(result, from.data, place);
    case element::float64:
      return load<double, double>(result, from.data, place);
    default:
      return load<std::uint8_t, int64_t>(result, from.data, place);
  }
}

VESPID_DEVICE inline vertex_id id_or_none(const strided_view& from, std::size_t i) {
  vertex_id id = 0;
  return i < from.rows && load_exactly(id, from, i) ? id : no_vertex;
}

template <class To>
std::size_t convert_to(const conversion_job& job) {
  const conversion first = job.parts[0];
  const conversion second = job.parts[1];
  const std::size_t split = first.from.rows * first.from.columns;
  const auto place_if_lost = [first, second, split, ids = job.ids] VESPID_DEVICE(std::size_t i) {
    const conversion& part = i < split ? first : second;
    const std::size_t place = i < split ? i : i - split;
    To value{};
    bool fits = load_exactly(value, part.from, place);
    if (std::is_same_v<To, vertex_id> && ids) fits = fits && value < To(absent_vertex);
    if (part.to != nullptr) static_cast<To*>(part.to)[place] = value;
    return fits ? nothing_lost : i;
  };
  const std::size_t count = split + second.from.rows * second.from.columns;

  // That nothing is lost can be learnt with one launch, where a reduction takes two.
  detail::report_slot<std::uint32_t> report;
  std::uint32_t* const any_lost = report.place();
  *any_lost = 0;
  detail::for_each(count, [=] VESPID_DEVICE(std::size_t i) {
    if (place_if_lost(i) != nothing_lost) detail::atomic_store(*any_lost, 1);
  });
  if (report.receive() == 0) return nothing_lost;
  return detail::reduce(count, nothing_lost, place_if_lost, detail::minimum{});
}

}  // namespace VESPID_BACKEND

template <>
std::size_t run_convert(detail::this_backend /*on*/, const conversion_job& job) {
  switch (job.ids ? element::uint32 : job.type) {
    case element::int32:
      return convert_to<std::int32_t>(job);
    case element::int64:
      return convert_to<std::int64_t>(job);
    case element::uint32:
      return convert_to<std::uint32_t>(job);
    case element::uint64:
      return convert_to<std::uint64_t>(job);
    case element::float32:
      return convert_to<float>(job);
    case element::float64:
      return convert_to<double>(job);
    default:
      return convert_to<bool>(job);
  }
}

template <>
void start_narrowing(detail::this_backend /*on*/, const std::array<conversion, 2>& parts) {
  const conversion first = parts[0];
  const conversion second = parts[1];
  detail::for_each(std::max(first.from.rows, second.from.rows), [=] VESPID_DEVICE(std::size_t i) {
    const vertex_id source = id_or_none(first.from, i);
    const vertex_id target = id_or_none(second.from, i);
    if (first.to != nullptr && i < first.from.rows) static_cast<vertex_id*>(first.to)[i] = source;
    if (second.to != nullptr && i < second.from.rows)
      static_cast<vertex_id*>(second.to)[i] = target;
  });
}

template <>
device_array<std::uint8_t> run_presence(detail::this_backend /*on*/, const graph_ref& graph) {
  return detail::tabulate<std::uint8_t>(graph.id_bound(), [graph] VESPID_DEVICE(std::size_t v) {
    return static_cast<std::uint8_t>(graph.contains(static_cast<vertex_id>(v)));
  });
}

template <>
void run_wait_for_all(detail::this_backend /*on*/) noexcept {
#ifdef __CUDACC__
  cudaDeviceSynchronize();  // A fault shows again in the next checked call.
#endif
}

}  // namespace vespid::python
