#include "effects/import/document.hpp"

#include <fmt/core.h>

#include "effects/cards/front_matter.hpp"
#include "effects/cards/lines.hpp"
#include "effects/cards/markdown.hpp"
#include "events/support/encoding.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::importing {
namespace {

/// Each key with the lines that belong to it.
std::vector<std::string> entries_of(std::string_view front_matter) {
  std::vector<std::string> entries;
  for (const std::string_view line : whole_lines_of(front_matter)) {
    const bool continues = std::string_view(" \t-]#\n").find(line.front()) != line.npos;
    if (entries.empty() || !continues) entries.emplace_back();
    entries.back() += line;
  }
  return entries;
}

/// These tools write front matter that is no YAML, such as `assignee: @me`. Such a key is read as
/// the rest of its line, and spoils no other.
data::Value read_leniently(const std::string& front_matter) {
  using Kind = data::Value::Kind;
  if (front_matter.size() > limits::block_bytes) return {};
  if (auto whole = data::parse_plain_yaml(front_matter)) return std::move(*whole);
  data::Value keys{.kind = Kind::map};
  for (const std::string& entry : entries_of(front_matter)) {
    const std::string_view line = lines_of(entry).front();
    const std::size_t colon = line.find(':');
    if (auto one = data::parse_plain_yaml(entry); one && one->kind == Kind::map) {
      keys.items.insert(keys.items.end(), one->items.begin(), one->items.end());
    } else if (colon != line.npos) {
      keys.items.push_back({.kind = Kind::scalar,
                            .key = std::string(line.substr(0, colon)),
                            .text = std::string(trim(line.substr(colon + 1)))});
    }
  }
  return keys;
}

std::uint32_t first_bad_line(std::string_view text) {
  std::uint32_t number = 1;
  for (const std::string_view line : whole_lines_of(text)) {
    if (!check_text(line, "it")) return number;
    ++number;
  }
  return 0;
}

}  // namespace

std::vector<std::string> Document::list(std::string_view key) const {
  const data::Value& value = keys[key];
  std::vector<std::string> texts;
  if (!value.text.empty()) texts.push_back(value.text);
  for (const data::Value& item : value.items) {
    if (!item.text.empty()) texts.push_back(item.text);
  }
  return texts;
}

std::optional<Document> read_document(const fs::path& file, Collection& collection) {
  const auto fail = [&](std::uint32_t line, const std::string& message) {
    collection.problem({file, line}, message);
    return std::nullopt;
  };
  const auto bytes = read_file(file, limits::text_bytes + 1);
  if (!bytes) return fail(0, bytes.error().message);
  if (bytes->size() > limits::text_bytes)
    return fail(0, "it is over the limit of 1 MiB for a card");
  const auto decoded = decode_card_file(*bytes);
  if (!decoded) return fail(first_bad_line(to_utf8(*bytes)), decoded.error().message);
  if (trim(*decoded).empty()) return fail(0, "it is empty");

  const std::string text = with_line_ends(*decoded, "\n");
  const TextFrame frame = frame_of(text);
  if (frame.is_unclosed) return Document{.body = text};
  const std::string front_matter(frame.keys);
  return Document{front_matter, read_leniently(front_matter), std::string(frame.body)};
}

Result<std::vector<fs::path>> markdown_files(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return std::vector{path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code dangling;
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".md") && entry->is_regular_file(dangling)) {
      files.push_back(entry->path());
    }
  }
  if (error) {
    return bad_input("unreadable",
                     fmt::format("cannot read all of {}: {}", path.string(), error.message()),
                     "name a folder that you can read");
  }
  std::sort(files.begin(), files.end(), [](const fs::path& one, const fs::path& other) {
    return ::strverscmp(one.c_str(), other.c_str()) < 0;
  });
  return files;
}

std::string with_original(std::string_view body, std::string_view origin, std::string_view fields,
                          std::string_view language) {
  std::string text = fmt::format("## Imported\nFrom {}.\n", one_line(valid_utf8(origin)));
  if (!trim(fields).empty()) text += "\n" + markdown::fenced(fields, language);
  return markdown::append_sections(body, {{"Imported", text}});
}

}  // namespace grid::importing
