#include "effects/cards/blocks.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "events/support/encoding.hpp"
#include "events/support/text.hpp"

namespace grid::markdown {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::size_t deepest_nesting = 64;  // In bytes of indentation and markers.

std::size_t run_of(std::string_view text, std::string_view characters) {
  return std::min(text.find_first_not_of(characters), text.size());
}

bool starts_with_blank(std::string_view text) {
  return text.empty() || blanks.find(text.front()) != std::string_view::npos;
}

/// The length of the "-" or "12." that `text` starts with, or 0.
std::size_t list_marker(std::string_view text) {
  const std::size_t digits = run_of(text.substr(0, 9), "0123456789");
  const std::string_view signs = digits == 0 ? "-+*" : ".)";
  if (digits == text.size() || signs.find(text[digits]) == std::string_view::npos) return 0;
  return starts_with_blank(text.substr(digits + 1)) ? digits + 1 : 0;
}

/// How much of a line is indentation and the markers of quotes and lists.
std::size_t nesting_of(std::string_view line) {
  std::size_t at = 0;
  while (at < std::min(line.size(), deepest_nesting)) {
    const bool single = line[at] == '>' || starts_with_blank(line.substr(at));
    const std::size_t step = single ? 1 : list_marker(line.substr(at));
    if (step == 0) break;
    at += step;
  }
  return at;
}

/// The opening of a fence, a heading or a rule as it is; of other text, one letter.
std::string plain_form(std::string_view text) {
  if (trim(text).empty()) return "";
  const std::size_t run = run_of(text, text.substr(0, 1));
  const std::string_view rest = text.substr(run);
  const bool alone = trim(rest).empty();
  const bool backticks = text[0] == '`' && rest.find('`') == std::string_view::npos;
  if (run >= 3 && (backticks || text[0] == '~')) {
    return std::string(text.substr(0, run)) + (alone ? "" : "x");
  }
  if (text[0] == '#' && run <= 6 && starts_with_blank(rest)) return std::string(run, '#');
  const bool rule = run >= 3 && alone && run_of(text, "-*_") > 0;
  return rule ? "___" : "x";
}

/// The same blocks on the same lines, with nothing in them. cmark takes quadratic time over some
/// inline markup and deep nesting, and lets any HTML tag swallow the heading below it.
std::string skeleton_of(const std::vector<std::string_view>& lines) {
  std::string skeleton;
  for (const std::string_view line : lines) {
    const std::size_t nesting = nesting_of(line);
    const std::string_view text = line.substr(nesting);
    const bool opens_comment = nesting < 4 && line.substr(run_of(line, " ")).starts_with("<!--");
    const std::string form = opens_comment ? "<!--" : plain_form(text);
    skeleton.append(line.substr(0, nesting)).append(form);
    if (text.find("-->") != std::string_view::npos) skeleton += " -->";
    skeleton += '\n';
  }
  return skeleton;
}

std::string_view title_of(std::string_view line) {
  std::string_view title = trim(line);
  title.remove_prefix(run_of(title, "#"));
  const std::size_t before_hashes = title.find_last_not_of('#');
  if (before_hashes != std::string_view::npos && starts_with_blank(title.substr(before_hashes))) {
    title = title.substr(0, before_hashes);
  }
  while (true) {
    title = trim(title);
    const bool emphasised = title.size() > 2 && title.front() == title.back() &&
                            (title.front() == '*' || title.front() == '_');
    if (!emphasised && !title.ends_with(':')) return title;
    title.remove_suffix(1);
    if (emphasised) title.remove_prefix(1);
  }
}

/// Finds in the text what cmark found in its skeleton.
class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text), lines_(lines_of(without_mark(text))) {}

  Blocks read() && {
    const std::string skeleton = skeleton_of(lines_);
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
        cmark_parse_document(skeleton.data(), skeleton.size(), CMARK_OPT_DEFAULT), cmark_node_free);
    for (auto* node = cmark_node_first_child(document.get()); node; node = cmark_node_next(node)) {
      switch (cmark_node_get_type(node)) {
        case CMARK_NODE_HEADING:
          read_heading(node);
          break;
        case CMARK_NODE_LIST:
          read_list(node);
          break;
        case CMARK_NODE_CODE_BLOCK:
          read_code(node);
          break;
        case CMARK_NODE_HTML_BLOCK:
          read_comment(node);
          break;
        default:
          break;
      }
    }
    return std::move(blocks_);
  }

 private:
  static std::size_t line_of(cmark_node* node) {
    return static_cast<std::size_t>(cmark_node_get_start_line(node) - 1);
  }
  std::size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }
  std::size_t start_of(std::size_t line) const {
    return line < lines_.size() ? offset_of(lines_[line]) : text_.size();
  }

  void read_heading(cmark_node* node) {
    const std::string_view line = lines_[line_of(node)];
    if (!trim(line).starts_with('#')) return;
    blocks_.headings.push_back(
        {cmark_node_get_heading_level(node), offset_of(line), title_of(line)});
  }

  void read_list(cmark_node* list) {
    for (auto* item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
      std::string_view text = trim(lines_[line_of(item)]);
      text = trim(text.substr(list_marker(text)));
      const bool ticked = text.starts_with("[x]") || text.starts_with("[X]");
      if (!(ticked || text.starts_with("[ ]")) || !starts_with_blank(text.substr(3))) continue;
      blocks_.checkboxes.push_back({offset_of(text) + 1, ticked, trim(text.substr(3))});
    }
  }

  void read_code(cmark_node* node) {
    int length = 0;
    int indent = 0;
    char character = 0;
    if (cmark_node_get_fenced(node, &length, &indent, &character) == 0) return;
    const std::string_view literal = cmark_node_get_literal(node);
    const std::size_t first = line_of(node);
    const std::size_t last = first + 1 + std::count(literal.begin(), literal.end(), '\n');
    const std::string_view opening = trim(lines_[first]);
    const std::string_view marker = opening.substr(0, run_of(opening, opening.substr(0, 1)));
    blocks_.fences.push_back(
        {.begin = start_of(first),
         .end = start_of(last + 1),
         .marker = marker,
         .info = trim(opening.substr(marker.size())),
         .content = text_.substr(start_of(first + 1), start_of(last) - start_of(first + 1)),
         .closed = last < lines_.size()});
    if (!blocks_.fences.back().closed) blocks_.closer = marker;
  }

  void read_comment(cmark_node* node) {
    const std::string_view literal = cmark_node_get_literal(node);
    if (literal.find("-->") == std::string_view::npos) blocks_.closer = "-->";
  }

  std::string_view text_;
  std::vector<std::string_view> lines_;
  Blocks blocks_;
};

}  // namespace

Blocks blocks_of(std::string_view text) {
  return Reader(text).read();
}

}  // namespace grid::markdown
