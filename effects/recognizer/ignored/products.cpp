#include "effects/recognizer/ignored/products.hpp"

#include <algorithm>

#include "effects/recognizer/read/paths.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t header_bytes = 1500;
constexpr std::size_t longest_written_line = 2000;

const Pattern tools_name =
    R"(\..*|node_modules|bower_components|jspm_packages|web_modules|site-packages|__\w*cache__|)"
    R"(__pypackages__|.*\.(?:egg-info|egg|dist-info|dSYM)|CMakeFiles|_deps|_build|bazel-.*|)"
    R"(cmake-build-.*|Pods|DerivedData|htmlcov|lcov-report|te?mp|vcpkg_installed|zig-out)";
const Pattern tools_path =
    R"((?:^|/)(?:build/(?:lib(?:\.[^/]+)?|(?:bdist|temp|src)\.[^/]+|scripts-[\d.]+|static|assets|)"
    R"(classes|reports|intermediates|js)|target/(?:debug|release|classes|site|generated-[\w-]+)|)"
    R"(public/(?:build|assets|packs[\w-]*)|(?:var|bootstrap)/cache|storage/framework|obj)$)";
const Pattern tools_mark =
    R"(pyvenv\.cfg|conda-meta|CACHEDIR\.TAG|\.rustc_info\.json|CMakeCache\.txt|CMakeFiles|)"
    R"(build\.ninja|config\.status|meson-info|maven-status|\.git|.*\.dist-info|PKG-INFO|)"
    R"((?:LICEN[CS]E|COPYING)(?:\.\w+)?|index\.html|lcov\.info|(?:asset-)?manifest\.json|)"
    R"(.*\.(?:tsbuildinfo|[cm]?js\.map|o|class))";

const Pattern product_name =
    R"(\..*|_*(?:scm_)?version_*\.py|.*\.d\.[cm]?ts|(?:moc|qrc|ui)_\w+\.(?:cpp|h)|.*\.tab\.[ch]|)"
    R"(lex\.yy\.c|(?:parse|lex|yacc)tab\.py|ltmain\.sh|bundle\.js|.*\.timestamp-.*)";
const Pattern generated_header =
    R"((?im)^\W*(?:(?:this |the )?(?:file|code|module|header) (?:is |was |has been )?)?)"
    R"((?:auto(?:matically)?[- ]?)?generated\b|@generated|auto-?generated|do not (?:edit|modify)|)"
    R"(don't (?:edit|change))";
const Pattern compiled_script =
    R"((?m)^//# sourceMappingURL=|defineProperty\(exports, .__esModule|__webpack_require__|)"
    R"(^var __(?:defProp|create|getOwnPropNames|commonJS) =)";

const Words template_extensions = "ts tsx mts cts coffee res pyx y yy l ll re rl proto peg pegjs";

std::string_view first_name_of(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.substr(0, name.find('.'));
}

/// Whether `source` lies below a neighbour of `folder` as `product` lies below `folder`, or below
/// a part of it such as lib/esm/.
bool mirrors(std::string_view folder, std::string_view product, std::string_view source) {
  const auto below_first = [](std::string_view path) {
    const auto slash = path.find('/');
    return slash == std::string_view::npos ? std::string_view() : path.substr(slash + 1);
  };
  const std::string_view parent = folder_of(folder);
  if (!is_within(source, parent)) return false;
  const std::size_t start = parent.empty() ? 0 : parent.size() + 1;
  const std::string_view from = folder_of(source.substr(start));
  const std::string_view to = below_first(folder_of(product.substr(start)));
  const bool needs_compiling = extension_of(source) != extension_of(product);
  if (to == from) return needs_compiling || !from.empty();
  return !from.empty() && (to == below_first(from) || below_first(to) == below_first(from));
}

}  // namespace

bool is_tools_folder(std::string_view folder, const std::vector<fs::path>& entries) {
  const auto is_mark = [](const fs::path& entry) {
    return tools_mark.matches(entry.filename().native());
  };
  const auto is_tools = [](std::string_view name) { return tools_name.matches(name); };
  const std::vector<std::string_view> names = split(folder, '/');
  return std::any_of(names.begin(), names.end(), is_tools) || tools_path.found_in(folder) ||
         is_vendored(std::string(folder) + "/") ||
         std::any_of(entries.begin(), entries.end(), is_mark);
}

bool may_be_written(std::string_view path) {
  const FileKind kind = kind_of(path);
  const Language language = language_of(path);
  // Pages and styles that git ignores are nearly always reports, manuals or compiled.
  const bool is_code =
      language != Language::none && language != Language::markup && language != Language::style;
  return is_code && (kind == FileKind::source || kind == FileKind::test) &&
         !product_name.matches(file_name(path));
}

bool looks_generated(std::string_view text) {
  const auto is_packed = [](std::string_view line) { return line.size() > longest_written_line; };
  const std::vector<std::string_view> lines = lines_of(text);
  return generated_header.found_in(text.substr(0, header_bytes)) ||
         compiled_script.found_in(text) || std::any_of(lines.begin(), lines.end(), is_packed);
}

Origins::Origins(const Tree& tree) : tree_(tree) {
  for (const auto& [path, entry] : tree.entries()) by_name_.emplace(first_name_of(path), &entry);
}

bool Origins::has_namesake(std::string_view path,
                           const std::function<bool(const Entry*)>& fits) const {
  const auto [first, last] = by_name_.equal_range(first_name_of(path));
  return std::any_of(first, last, [&](const auto& named) { return fits(named.second); });
}

bool Origins::has_template_of(std::string_view path) const {
  return has_namesake(path, [&](const Entry* entry) {
    if (stem_of(entry->path) == file_name(path)) return true;
    return folder_of(entry->path) == folder_of(path) && stem_of(entry->path) == stem_of(path) &&
           template_extensions.has(extension_of(entry->path));
  });
}

bool Origins::has_source_of(std::string_view folder, std::string_view path,
                            std::string_view text) const {
  const bool is_compiled_kind = extension_of(path).ends_with("js");
  return has_namesake(path, [&](const Entry* entry) {
    if (is_compiled_kind && language_of(entry->path) == Language::script &&
        mirrors(folder, path, entry->path)) {
      return true;
    }
    return !trim(text).empty() && entry->size == text.size() && tree_.text_of(entry->path) == text;
  });
}

}  // namespace grid::recognizer
