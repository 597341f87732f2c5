#include "effects/cards/remarks.hpp"

#include <fmt/core.h>

#include "effects/cards/markdown.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::markdown {
namespace {

std::optional<Thread> remark_opened_by(std::string_view line, std::string_view next) {
  static const RE2 opening(R"((remark-\d+) on (.+):(\d{1,9})(?: \((removed|outdated)\))?)");
  Thread remark{.kind = ConcernKind::remark};
  std::string state;
  if (!next.starts_with('>') ||
      !full_match(line, opening, &remark.key, &remark.file, &remark.line, &state))
    return std::nullopt;
  remark.is_on_removed_line = state == "removed";
  remark.quote = trim(next.substr(1));
  return remark;
}

}  // namespace

ReviewNote read_note(std::string_view note) {
  ReviewNote read;
  const std::vector<std::string_view> lines = lines_of(note);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view next = at + 1 < lines.size() ? lines[at + 1] : "";
    if (std::optional<Thread> remark = remark_opened_by(lines[at], next)) {
      read.remarks.push_back(std::move(*remark));
      ++at;
      continue;
    }
    std::string& text = read.remarks.empty() ? read.opening : read.remarks.back().text;
    text.append(lines[at]).append("\n");
  }
  read.opening = std::string(trim(read.opening));
  for (Thread& remark : read.remarks) remark.text = std::string(trim(remark.text));
  return read;
}

std::map<std::string, std::string> replies_in(std::string_view body) {
  static const RE2 opening(R"(\s*[-*] [*`]*([a-z]+-\d+)[*`]*:[*`]*\s(.*))");
  std::map<std::string, std::string> replies;
  const Part part = last_section(body, "Replies").value_or(Part{});
  std::string key;
  for (const std::string_view line : lines_of(part.text)) {
    if (std::string first; full_match(line, opening, &key, &first)) {
      replies[key] = first;
    } else if (!key.empty() && !trim(line).empty()) {
      replies[key] += fmt::format("\n{}", trim(line));
    }
  }
  return replies;
}

}  // namespace grid::markdown
