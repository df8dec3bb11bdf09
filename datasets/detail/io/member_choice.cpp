#include <vespid/datasets/detail/io/member_choice.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include <vespid/datasets/detail/io/compression.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/datasets/file_format.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

namespace fs = std::filesystem;

// What macOS, Windows and version control leave in a folder.
bool is_litter(std::string_view name) {
  return std::ranges::any_of(fs::path(name), [](const fs::path& part) {
    const bool hidden = part.native().starts_with('.') && part != "." && part != "..";
    return hidden || is_one_of(part.native(), "__macosx thumbs.db desktop.ini");
  });
}

// A .txt file may be anything, and so may one with an unknown extension.
bool is_named_as_graph(const fs::path& name) {
  return format_by_extension(name) &&
         !is_word(without_codec_extension(name).extension().native(), ".txt");
}

bool is_about_the_graph(std::string_view name) {
  const fs::path file = without_codec_extension(fs::path(name).filename());
  const std::string_view first_word =
      std::string_view(file.native()).substr(0, file.native().find_first_of("._- "));
  if (file.native().starts_with("out.")) return false;  // KONECT's edges, whatever follows.
  // Lists of vertices, and KONECT's facts about a network and its entities.
  if (is_one_of(file.stem().native(), "nodes vertices nodelist node_list")) return true;
  if (file.native().starts_with("meta.") || file.native().starts_with("ent.")) return true;
  if (is_named_as_graph(file)) return false;
  return is_one_of(first_word,
                   "readme license licence copying copyright citation changelog notice authors "
                   "manifest metadata description md5sums sha256sums") ||
         is_one_of(file.stem().native(), "note notes info about") ||
         is_one_of(file.extension().native(),
                   ".md .rst .html .htm .pdf .doc .docx .rtf .bib .tex .png .jpg .jpeg .gif .svg "
                   ".py .ipynb .r .m .sh .md5 .sha256 .properties .v .nodes");
}

// As football.txt goes with football.gml, and SuiteSparse's NAME/NAME_b.mtx with NAME/NAME.mtx.
bool goes_with(const fs::path& name, const fs::path& graph) {
  const fs::path plain = without_codec_extension(graph);
  const std::string stem = plain.stem();
  const std::string file = name.filename();
  if (name == graph || name.parent_path() != graph.parent_path()) return false;
  if (plain.extension() == ".mtx" && graph.parent_path().filename() == stem &&
      file.starts_with(stem + '_')) {
    return true;
  }
  // Another .txt file beside a table may well be another graph.
  if (format_by_extension(graph) == file_format::edges && file.ends_with(".txt")) return false;
  const auto goes_on_with = [&](char mark) { return file.starts_with(stem + mark); };
  return !is_named_as_graph(name) && std::ranges::any_of(std::string_view("._-"), goes_on_with);
}

void drop_companions(std::vector<std::string>& names) {
  std::string graph;
  for (const std::string& name : names) {
    if (is_named_as_graph(name) && (graph.empty() || name.size() < graph.size())) graph = name;
  }
  if (graph.empty()) return;
  std::erase_if(names, [&](const std::string& name) { return goes_with(name, graph); });
}

std::string member_list(std::span<const std::string> names) {
  constexpr std::size_t most = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most))) {
    list += (list.empty() ? "" : ", ") + shown_name(name);
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

}  // namespace

bool could_be_chosen(std::string_view name, std::string_view wanted) {
  if (wanted.empty()) return !is_litter(name) && !is_about_the_graph(name);
  if (wanted.starts_with("./")) wanted.remove_prefix(2);
  return fmt::format("/{}", name).ends_with(fmt::format("/{}", wanted));
}

std::string choose_member(std::span<const std::string> names, std::string_view wanted,
                          std::string_view archive) {
  const auto refuse = [&](const message& cause) {
    throw invalid_input(compose("{}: {}", message::place{std::string(archive)}, cause));
  };
  const auto those_that = [&](auto fits) {
    std::vector<std::string> found;
    std::ranges::copy_if(names, std::back_inserter(found), fits);
    return found;
  };
  std::vector<std::string> fitting =
      those_that([&](const std::string& name) { return !wanted.empty() && name == wanted; });
  if (fitting.empty()) {
    fitting = those_that([&](const std::string& name) { return could_be_chosen(name, wanted); });
  }
  if (wanted.empty()) drop_companions(fitting);
  if (fitting.size() == 1) return fitting.front();

  if (fitting.size() > 1) {
    if (std::ranges::count(fitting, fitting.front()) == std::ssize(fitting)) {
      refuse(fmt::format("it holds {} more than once; unpack it first", shown_name(fitting[0])));
    }
    refuse(compose("several of its files could be the graph: {}; name one, as in {}",
                   member_list(fitting), option("member", shown_name(fitting.front()))));
  }
  const std::vector<std::string> files = those_that(std::not_fn(is_litter));
  if (files.empty()) refuse("the archive holds no files");
  if (!wanted.empty()) {
    refuse(fmt::format("it has no member {}, but {}", quote(wanted), member_list(files)));
  }
  if (files.size() > 1) {
    refuse(compose("none of its files seems to be a graph: {}; {} names one all the same",
                   member_list(files), option("member")));
  }
  return files.front();
}

std::string shown_name(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return name;
}

}  // namespace vespid::detail
