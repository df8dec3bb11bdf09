// The descriptions of columns, and lengths of time.

#include <string_view>
#include <unordered_map>

#include <vespid/graph/column.hpp>
#include <vespid/graph/time.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

void make_spec(column_spec* self, std::string name, column_type type, std::optional<time_unit> unit,
               std::string zone, std::size_t width) {
  new (self) column_spec{std::move(name), width, type, unit, std::move(zone)};
  self->width = width_of(*self);
}

nb::typed<nb::list, nb::str> categories_of(const column_spec& column) {
  nb::typed<nb::list, nb::str> texts;
  for (const std::string& text : column.categories) texts.append(decode(text));
  return texts;
}

std::vector<std::uint32_t> admit_texts(column_spec& column, const std::vector<nb::bytes>& given) {
  std::vector<std::string> texts;
  texts.reserve(given.size());
  for (const nb::bytes& text : given) texts.emplace_back(text.c_str(), text.size());
  return admit_categories(column, texts);
}

// The enumerators from the first to `last`, under the library's names for them.
template <class Enum>
void bind_named(nb::module_& module, const char* name, Enum last,
                std::string_view (*name_of)(Enum)) {
  nb::enum_<Enum> bound(module, name);
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    bound.value(std::string(name_of(static_cast<Enum>(i))).c_str(), static_cast<Enum>(i));
  }
}

}  // namespace

std::vector<std::uint32_t> admit_categories(column_spec& column,
                                            std::span<const std::string> texts) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < texts.size(); ++i) places[texts[i]] = i;
  std::vector<std::uint32_t> codes(texts.size());
  std::size_t missing = texts.size();
  for (std::uint32_t k = 0; missing > 0 && k < column.categories.size(); ++k) {
    const auto found = places.find(column.categories[k]);
    if (found == places.end()) continue;
    codes[found->second] = k + 1;
    --missing;
  }
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (codes[i] != 0) continue;
    column.categories.push_back(texts[i]);
    codes[i] = static_cast<std::uint32_t>(column.categories.size());
  }
  return codes;
}

void bind_columns(nb::module_& module) {
  bind_named(module, "ColumnType", column_type::category, &type_name);
  bind_named(module, "TimeUnit", time_unit::ns, &unit_name);
  module.def("nanoseconds_in", &nanoseconds_in);
  module.attr("most_seconds") = static_cast<double>(most_seconds);

  nb::class_<column_spec>(module, "ColumnSpec")
      .def("__init__", &make_spec, "name"_a, "type"_a, "unit"_a.none() = nb::none(), "zone"_a = "",
           "width"_a = 8)
      .def_ro("name", &column_spec::name)
      .def_ro("width", &column_spec::width)
      .def_rw("type", &column_spec::type)
      .def_rw("unit", &column_spec::unit)
      .def_rw("zone", &column_spec::zone)
      .def_prop_ro("categories", &categories_of)
      .def("admit", &admit_texts);

  nb::class_<time_length>(module, "TimeLength")
      .def(nb::init<std::int64_t>())
      .def(nb::init<double>())
      .def(nb::init<std::int64_t, time_unit>())
      .def(nb::init<double, time_unit>())
      .def_static("parse", [](const std::string& text) { return time_length::parse(text); })
      .def_prop_ro("count", [](time_length length) { return static_cast<double>(length.count); })
      .def_ro("unit", &time_length::unit);
}

}  // namespace vespid::python
