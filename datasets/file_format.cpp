#include <vespid/datasets/file_format.hpp>

#include <fmt/core.h>

#include <array>
#include <string>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace {

struct known_format {
  std::string_view name;
  std::string_view extensions;
};

// In the order of file_format.
constexpr auto known_formats = std::to_array<known_format>({
    {.name = "metis", .extensions = ".graph .mgraph .metis"},
    {.name = "dimacs", .extensions = ".gr .col .clq .max .dimacs"},
    {.name = "mtx", .extensions = ".mtx"},
    {.name = "edges", .extensions = ".txt .csv .tsv .el .edges"},
    {.name = "adjacency", .extensions = ".adj .adjlist"},
    {.name = "graphalytics", .extensions = ".e"},
    {.name = "updates", .extensions = ".updates"},
    {.name = "vespid", .extensions = ".vespid"},
    {.name = "graphml", .extensions = ".graphml"},
    {.name = "gml", .extensions = ".gml"},
    {.name = "pajek", .extensions = ".net .paj"},
    {.name = "sif", .extensions = ".sif"},
});

}  // namespace

std::string_view format_name(file_format format) {
  return known_formats.at(static_cast<std::size_t>(format)).name;
}

file_format format_named(std::string_view name) {
  std::string names;
  for (std::size_t i = 0; i < known_formats.size(); ++i) {
    if (detail::is_word(name, known_formats[i].name)) return static_cast<file_format>(i);
    names += fmt::format("{}{}", i == 0 ? "" : ", ", known_formats[i].name);
  }
  throw invalid_input(
      fmt::format("{} is not a format; the formats are {}", detail::quote(name), names));
}

std::optional<file_format> format_by_extension(const std::filesystem::path& file) {
  const std::string extension = detail::without_codec_extension(file).extension();
  for (std::size_t i = 0; i < known_formats.size(); ++i) {
    if (detail::is_one_of(extension, known_formats[i].extensions)) {
      return static_cast<file_format>(i);
    }
  }
  return std::nullopt;
}

}  // namespace vespid
