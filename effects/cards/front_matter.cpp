#include "effects/cards/front_matter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/cards/blocks.hpp"
#include "effects/cards/entries.hpp"
#include "effects/cards/lines.hpp"
#include "events/support/encoding.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using front_matter::Entry;

std::string_view line_at(std::string_view text, std::size_t begin) {
  const auto end = text.find('\n', begin);
  return text.substr(begin, end == std::string_view::npos ? end : end + 1 - begin);
}

std::string usual_references(std::string_view value) {
  std::vector<std::string> references;
  for (const std::string_view item : split(value, ',')) {
    for (std::string_view word : split(item, ' ')) {
      if (word.starts_with('#')) word.remove_prefix(1);
      if (!word.empty()) references.emplace_back(word);
    }
  }
  return join(references, ", ");
}

std::string usual_pins(std::string_view value) {
  std::vector<std::string> pins;
  for (const std::string_view pin : split(value, ',')) {
    if (trim(pin).empty()) continue;
    const std::size_t sign = std::min(pin.find_first_of("=:"), pin.size());
    const std::string_view choice = trim(pin.substr(std::min(sign + 1, pin.size())));
    const std::size_t colon = std::min(choice.rfind(':'), choice.size());
    const std::string_view model = trim(choice.substr(0, colon));
    const std::string effort = lower_ascii(trim(choice.substr(std::min(colon + 1, choice.size()))));
    const bool needs_colon = !effort.empty() || model.find(':') != std::string_view::npos;
    pins.push_back(fmt::format("{}={}{}{}", normal_name(trim(pin.substr(0, sign))), model,
                               needs_colon ? ":" : "", effort));
  }
  std::sort(pins.begin(), pins.end());
  return join(pins, ", ");
}

std::string usual_name(FileKey key, std::string_view value) {
  const std::string name = normal_name(value);
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return contains(names, name);
  };
  if (key == FileKey::type && is_among({"recurring", "guard"})) return "agent";
  if (key == FileKey::type && name == "masterplan") return "master";
  if (key == FileKey::type && name == "subcard") return "sub";
  if ((key == FileKey::cadence || key == FileKey::trigger) && name == "none") return "";
  if (key == FileKey::on_overlap && name == "skip") return "";
  if (!switch_keys.contains(key)) return name;
  std::string position = is_among({"true", "yes"}) ? "on" : name;
  if (is_among({"false", "no"})) position = "off";
  return position == switch_keys.at(key) ? "" : position;
}

Failure unreadable(std::string_view text, const char* at, std::size_t lines_on,
                   std::string_view reason) {
  const std::size_t line = lines_on + static_cast<std::size_t>(std::count(text.data(), at, '\n'));
  return bad_input("bad_card_file",
                   fmt::format("line {}, `{}`: {}", line + 1,
                               shorten(one_line(lines_of(text).at(line)), 60), reason));
}

/// The comments of an entry outlive its value.
std::string replacement_for(const Entry& entry, const std::string& value,
                            std::string_view line_end) {
  std::string text;
  if (!value.empty())
    text = fmt::format("{} {}", entry.lead, front_matter::yaml_of(*entry.key, value));
  bool is_first = true;
  for (const std::string_view line : lines_of(entry.value)) {
    const bool is_all_comment = !is_first && trim(line).starts_with('#');
    const std::string_view comment =
        is_all_comment ? trim(line) : front_matter::comment_in(line, entry.key);
    if (!comment.empty() && !text.empty()) text += is_first ? " " : line_end;
    text += comment;
    is_first = false;
  }
  return text.empty() ? text : text.append(line_end);
}

/// Once the entry between them is gone, stray indentation could make `lines` part of `above`.
std::string kept_apart(const std::string& above, std::string lines) {
  const std::string both = above + lines;
  const std::vector<Entry> entries = front_matter::entries_of(both);
  if (above.empty() || entries.empty() || entries.front().lines.size() <= above.size())
    return lines;
  const std::size_t indent = lines.find_first_not_of(" \t");
  std::string flush;
  for (const std::string_view line : whole_lines_of(lines))
    flush += line.substr(std::min(indent, line.find_first_not_of(" \t")));
  return flush;
}

std::string lines_for_new_keys(const std::vector<Entry>& entries, FileKeys keys,
                               std::string_view line_end) {
  for (const Entry& entry : entries) {
    if (entry.key) keys.erase(*entry.key);
  }
  std::string lines;
  for (const auto& [key, value] : keys) {
    if (!value.empty())
      lines += fmt::format("{}: {}{}", name_of(key), front_matter::yaml_of(key, value), line_end);
  }
  return lines;
}

/// Makes comments of the entries that cannot be read.
std::string readable(std::string_view keys) {
  std::string text;
  const char* copied = keys.data();
  for (const Entry& entry : front_matter::entries_of(keys)) {
    if (front_matter::value_of(entry)) continue;
    text.append(copied, entry.lines.data());
    for (const std::string_view line : whole_lines_of(entry.lines)) text.append("# ").append(line);
    copied = entry.lines.data() + entry.lines.size();
  }
  return text.append(copied, keys.data() + keys.size());
}

}  // namespace

std::string usual_spelling(FileKey key, std::string_view value) {
  using enum FileKey;
  const std::string line = one_line(value);
  if (front_matter::names_cards(key)) return usual_references(line);
  if (key == stage_models) return usual_pins(line);
  const bool is_a_name =
      contains(std::initializer_list<FileKey>{status, type, difficulty, cadence, trigger,
                                              trigger_stage, trigger_notif, on_overlap},
               key);
  return is_a_name || switch_keys.contains(key) ? usual_name(key, line) : line;
}

TextFrame frame_of(std::string_view text) {
  const std::size_t start = text.size() - without_mark(text).size();  // Older logs have marks.
  TextFrame none{.opening = text.substr(0, start), .body = text.substr(start)};
  const std::size_t fence = text.find_first_not_of(" \t\r\n", start);
  if (fence == std::string_view::npos || trim(line_at(text, fence)) != "---") return none;

  const std::size_t keys = fence + line_at(text, fence).size();
  for (std::size_t at = keys; at < text.size();) {
    const std::string_view line = line_at(text, at);
    // One that is indented further may be part of a value.
    const bool is_flush = line.front() != ' ' || line.starts_with(" -");
    if (is_flush && (trim(line) == "---" || trim(line) == "...")) {
      return {text.substr(0, keys), text.substr(keys, at - keys), line,
              text.substr(at + line.size())};
    }
    at += line.size();
  }
  none.is_unclosed = true;
  return none;
}

std::string framed(std::string_view text) {
  const TextFrame frame = frame_of(text);
  const std::string_view end = line_end_in(text);
  if (frame.closing.empty())
    return fmt::format("{0}---{1}---{1}{2}", frame.opening, end, frame.body);
  return fmt::format("{}{}", text, frame.closing.ends_with('\n') ? "" : end);
}

Result<FileKeys> read_keys(std::string_view text) {
  const TextFrame frame = frame_of(text);
  if (frame.is_unclosed) {
    return unreadable(text, trim(frame.body).data(), 0,
                      "the front matter is never closed; end it with a line `---`");
  }
  if (frame.keys.size() > limits::block_bytes) {
    return unreadable(
        text, frame.keys.data() + limits::block_bytes, 0,
        fmt::format(
            "the front matter is longer than the limit of {} KiB; move some of it to the body",
            limits::block_bytes / limits::kib));
  }
  FileKeys keys;
  for (const Entry& entry : front_matter::entries_of(frame.keys)) {
    auto value = front_matter::value_of(entry);
    if (!value)
      return unreadable(text, entry.lines.data(), value.error().line, value.error().reason);
    if (entry.key && !keys.emplace(*entry.key, std::move(*value)).second) {
      return unreadable(text, entry.lines.data(), 0,
                        fmt::format("`{}` comes a second time; give it once", name_of(*entry.key)));
    }
  }
  return keys;
}

std::string with_keys(std::string_view text, const FileKeys& keys) {
  const std::string whole = framed(text);
  const TextFrame frame = frame_of(whole);
  const std::string_view line_end = line_end_in(whole);
  const std::vector<Entry> entries = front_matter::entries_of(frame.keys);
  std::string added = lines_for_new_keys(entries, keys, line_end);

  std::string patched(frame.opening);
  std::string above;  // The last entry that is still there.
  bool has_removed = false;
  const char* copied = frame.keys.data();
  for (const Entry& entry : entries) {
    patched.append(copied, entry.lines.data());
    copied = entry.lines.data() + entry.lines.size();
    if (entry.key == FileKey::rev) patched += std::exchange(added, {});
    const auto wanted = entry.key ? keys.find(*entry.key) : keys.end();
    const bool stays = wanted == keys.end() || front_matter::value_of(entry) == wanted->second;
    std::string lines =
        stays ? std::string(entry.lines) : replacement_for(entry, wanted->second, line_end);
    if (!stays && wanted->second.empty()) {
      has_removed = true;
    } else {
      if (has_removed) lines = kept_apart(above, std::move(lines));
      above = lines;
    }
    patched += lines;
  }
  return patched.append(copied, frame.closing.data())
      .append(added)
      .append(frame.closing)
      .append(frame.body);
}

std::string without_keys(std::string_view text) {
  FileKeys nothing;
  for (std::size_t key = 0; key < std::size(Names<FileKey>::all); ++key)
    nothing[static_cast<FileKey>(key)];
  return with_keys(text, nothing);
}

std::string_view first_heading(std::string_view body) {
  const markdown::Blocks blocks = markdown::blocks_of(body);
  return blocks.headings.empty() ? std::string_view() : blocks.headings.front().title;
}

std::string erased_from_card(std::string_view text,
                             const std::function<std::string(std::string_view)>& erase) {
  // Grid's keys are written again from the card's state.
  const std::string_view keys = frame_of(text).keys;
  const std::string whole = erase(keys) == keys ? std::string(text) : without_keys(text);
  const TextFrame frame = frame_of(whole);
  return fmt::format("{}{}{}{}", frame.opening, readable(erase(frame.keys)), frame.closing,
                     erase(frame.body));
}

}  // namespace grid
