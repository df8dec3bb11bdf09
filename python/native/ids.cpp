// The id map, and the passes that bring Python's own strings and integers into Arrow's layout.

#include <vespid/graph/ids/id_map.hpp>

#include "bindings.hpp"

namespace vespid::python {
namespace {

/// Keeps alive what an id_column points at.
struct held_ids {
  array values;  ///< The numbers, or the offsets of texts.
  std::optional<array> bytes;

  [[nodiscard]] id_column column() const {
    if (!bytes) return id_column::numbers(values.as<std::int64_t>());
    return values.type() == element::int32
               ? id_column::texts(values.as<std::int32_t>(), bytes->as<char>())
               : id_column::texts(values.as<std::int64_t>(), bytes->as<char>());
  }
};

struct text_packer {
  explicit text_packer(std::size_t count) {
    offsets.reserve(count + 1);
    offsets.push_back(0);
  }

  void end_text() { offsets.push_back(std::ssize(bytes)); }
  held_ids finish() { return {std::move(offsets), std::move(bytes)}; }

  std::vector<std::int64_t> offsets;
  std::vector<char> bytes;
};

nb::object numpy_type(const char* name) { return nb::module_::import_("numpy").attr(name); }

std::optional<held_ids> pack_texts(const nb::list& items) {
  const nb::object numpy_text = numpy_type("str_");
  text_packer packed(items.size());
  for (const nb::handle item : items) {
    if (!PyUnicode_CheckExact(item.ptr()) && !item.type().is(numpy_text)) return std::nullopt;
    Py_ssize_t size = 0;
    const char* const utf8 = PyUnicode_AsUTF8AndSize(item.ptr(), &size);
    if (utf8 == nullptr) {
      if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) throw nb::python_error();
      PyErr_Clear();
      return std::nullopt;
    }
    packed.bytes.insert(packed.bytes.end(), utf8, utf8 + size);
    packed.end_text();
  }
  return packed.finish();
}

std::optional<held_ids> pack_numbers(const nb::list& items) {
  const nb::object numpy_integer = numpy_type("integer");
  std::vector<std::int64_t> numbers;
  numbers.reserve(items.size());
  for (const nb::handle item : items) {
    // NumPy counts a timedelta64 among its integers, but that is no index.
    const bool is_integer = PyLong_CheckExact(item.ptr()) ||
                            (nb::isinstance(item, numpy_integer) && PyIndex_Check(item.ptr()) != 0);
    if (!is_integer) return std::nullopt;
    int overflow = 0;
    numbers.push_back(PyLong_AsLongLongAndOverflow(item.ptr(), &overflow));
    if (numbers.back() == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (overflow != 0) return std::nullopt;
  }
  return held_ids{std::move(numbers), std::nullopt};
}

/// Nothing unless the items are all strings that UTF-8 can hold, or all integers of 64 bits. An
/// instance of a subclass, such as an enum's member, would not come back as itself.
std::optional<held_ids> pack_ids(const nb::list& items) {
  return !items.empty() && nb::isinstance<nb::str>(items[0]) ? pack_texts(items)
                                                             : pack_numbers(items);
}

/// Returns false for a surrogate, or a number past Unicode's last.
bool append_utf8(std::vector<char>& bytes, std::uint32_t point) {
  if ((point >= 0xD800 && point < 0xE000) || point > 0x10FFFF) return false;
  constexpr std::array<std::uint32_t, 4> lead_bits{0x00, 0xC0, 0xE0, 0xF0};
  unsigned following = point < 0x80 ? 0 : (point < 0x800 ? 1 : (point < 0x10000 ? 2 : 3));
  bytes.push_back(static_cast<char>(lead_bits[following] | point >> (6 * following)));
  while (following-- > 0) {
    bytes.push_back(static_cast<char>(0x80 | (point >> (6 * following) & 0x3F)));
  }
  return true;
}

/// From NumPy's strings of fixed width: a row of code points for each, filled up with zeros.
std::optional<held_ids> pack_code_points(const array& matrix) {
  const std::span<const std::uint32_t> points = matrix.as<std::uint32_t>();
  const strided_view& shape = matrix.view();
  text_packer packed(shape.rows);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    auto text = points.subspan(row * shape.columns, shape.columns);
    while (!text.empty() && text.back() == 0) text = text.first(text.size() - 1);
    for (const std::uint32_t point : text) {
      if (!append_utf8(packed.bytes, point)) return std::nullopt;
    }
    packed.end_text();
  }
  return packed.finish();
}

nb::list texts_at(const id_map& map, const array& positions) {
  std::vector<std::int64_t> offsets;
  std::vector<char> bytes;
  {
    const nb::gil_scoped_release release;
    const id_array found = map.ids_at(positions.ids());
    offsets = found.values.to_host();
    bytes = found.bytes.to_host();
  }
  nb::list texts;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    texts.append(decode({bytes.data() + offsets[i], bytes.data() + offsets[i + 1]}));
  }
  return texts;
}

/// The arrays of a proposal's positions share it.
struct shared_proposal {
  std::shared_ptr<const id_proposal> proposal;
  device where;

  [[nodiscard]] array share(std::span<const vertex_id> part) const {
    return {proposal, where, {.data = part.data(), .rows = part.size()}, false};
  }
};

shared_proposal propose(id_map& map, const held_ids& sources,
                        const std::optional<held_ids>& targets, const std::optional<array>& kinds,
                        bool sort) {
  return {std::make_shared<id_proposal>(map.propose(
              sources.column(), targets ? targets->column() : id_column(),
              span_or_none<update_kind>(kinds), sort ? id_order::sorted : id_order::first_seen)),
          map.device()};
}

}  // namespace

void bind_ids(nb::module_& module) {
  static_assert(id_map::absent == absent_vertex);
  module.attr("max_id_length") = max_id_length;

  nb::enum_<id_kind>(module, "IdKind")
      .value("number", id_kind::number)
      .value("text", id_kind::text);
  nb::class_<held_ids>(module, "IdColumn")
      .def(nb::init<array, std::optional<array>>(), "values"_a, "bytes"_a = nb::none())
      .def("__len__", [](const held_ids& ids) { return ids.column().size(); })
      .def_prop_ro("kind", [](const held_ids& ids) { return ids.column().kind(); });
  module.def("pack_ids", &pack_ids,
             nb::sig("def pack_ids(items: list[typing.Any], /) -> IdColumn | None"));
  module.def("pack_code_points", &pack_code_points, without_gil);

  nb::class_<shared_proposal>(module, "IdProposal")
      .def_prop_ro("new_ids", [](const shared_proposal& self) { return self.proposal->new_ids(); })
      .def_prop_ro("sources",
                   [](const shared_proposal& self) { return self.share(self.proposal->sources()); })
      .def_prop_ro("targets", [](const shared_proposal& self) {
        return self.share(self.proposal->targets());
      });

  nb::class_<id_map>(module, "IdMap")
      .def(nb::init<id_kind, device>())
      .def("__len__", &id_map::size)
      .def_prop_ro("kind", &id_map::kind)
      .def(
          "find",
          [](const id_map& map, const held_ids& ids) { return array(map.find(ids.column())); },
          without_gil)
      .def(
          "numbers_at",
          [](const id_map& map, const array& at) { return array(map.ids_at(at.ids()).values); },
          without_gil)
      .def("texts_at", &texts_at, nb::sig("def texts_at(self, positions: Array, /) -> list[str]"))
      .def("propose", &propose, "sources"_a, "targets"_a.none(), "kinds"_a.none(), "sort"_a,
           without_gil)
      .def(
          "commit",
          [](id_map& map, const shared_proposal& planned, vertex_id most) {
            map.commit(*planned.proposal, most);
          },
          without_gil);
}

}  // namespace vespid::python
