#include "effects/cards/entries.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/cards/data.hpp"
#include "effects/cards/lines.hpp"
#include "effects/pattern.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::front_matter {
namespace {

constexpr auto npos = std::string_view::npos;
/// YAML lets no value start with "@", so this stands in for it while it parses.
constexpr char at_sign = '\x1C';
/// As in text that is copied from a web page.
constexpr std::string_view no_break_space = "\xC2\xA0";

std::optional<FileKey> key_named(std::string_view name) {
  static const auto known = [] {
    std::map<std::string, FileKey> keys;
    for (const std::string_view each : Names<FileKey>::all) {
      keys.emplace(data::plain_key(each), static_cast<FileKey>(keys.size()));
    }
    return keys;
  }();
  name = trim(name);
  if (name.size() > 2 && (name.front() == '"' || name.front() == '\''))
    name = name.substr(1, name.size() - 2);
  const auto found = known.find(data::plain_key(name));
  return found == known.end() ? std::optional<FileKey>{} : found->second;
}

bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t");
}

std::string_view first_line(std::string_view text) {
  return trim(text.substr(0, text.find('\n')));
}

bool is_list_item(std::string_view line) {
  line = trim(line);
  return line.starts_with('-') && (line.size() == 1 || is_blank(line[1]));
}

/// Where the line's key ends. Only a key of Grid's is known without a space after its colon.
std::size_t colon_in(std::string_view line) {
  if (is_list_item(line) || trim(line).find_first_of("[]{}:") == 0) return npos;
  for (auto colon = line.find(':'); colon != npos; colon = line.find(':', colon + 1)) {
    if (colon + 1 == line.size() || is_blank(line[colon + 1])) return colon;
    if (colon == line.find(':') && key_named(line.substr(0, colon))) return colon;
  }
  return npos;
}

bool opens_a_block(std::string_view value) {
  static const RE2 header(R"([|>][-+0-9]{0,2}(\s+#.*)?)");
  return full_match(value, header);
}

char closer_of(std::string_view value) {
  const std::size_t opener = value.empty() ? npos : std::string_view("[{\"'").find(value.front());
  return opener == npos ? '\0' : "]}\"'"[opener];
}

std::string_view without_comment(std::string_view line, std::optional<FileKey> key) {
  line = trim(line);
  return trim(line.substr(0, line.size() - comment_in(line, key).size()));
}

/// Whether the entry goes on in a line that is neither blank nor a comment.
bool goes_on(const Entry& entry, std::string_view line) {
  if (entry.lead.empty()) return false;
  const bool is_deeper = indent_of(line) > indent_of(entry.lines);
  const std::string_view head = without_comment(first_line(entry.value), entry.key);
  if (head.empty() || head.starts_with('&')) return is_deeper || is_list_item(line);
  if (opens_a_block(head)) return is_deeper;
  const char closer = closer_of(head);
  const bool is_open = closer != '\0' && (head.size() == 1 || head.back() != closer);
  // After a whole value, a key is the next entry, whatever stray spaces stand before it.
  if (colon_in(line) != npos) return is_deeper && is_open;
  return is_deeper || is_open;
}

/// Whether it is more than text. "[WIP] Fix it" and "*/5 * * * *" are not.
bool needs_yaml(std::string_view head, bool is_title) {
  static const RE2 alias(R"([*&]\w.*)");
  if (head.empty() || opens_a_block(head)) return true;
  const char closer = closer_of(head);
  if (closer == '\0') return !is_title && full_match(head, alias);
  const bool is_closed_early = head.find(closer, 1) != npos && head.back() != closer;
  return !is_closed_early || head.back() == ',';
}

std::string flattened(const data::Value& value) {
  if (value.kind == data::Value::Kind::scalar) return value.text;
  const data::Value& model = value["model"];
  const data::Value& effort = value["effort"];
  if (!model.empty() || !effort.empty()) return model.text + ":" + effort.text;
  std::vector<std::string> items;
  for (const data::Value& item : value.items) {
    items.push_back(item.key.empty() ? flattened(item) : item.key + "=" + flattened(item));
  }
  return join(items, ", ");
}

tl::expected<std::string, Fault> read_yaml(const Entry& entry) {
  static const RE2 card_number(R"(#(\d))");
  // The entry's own indent is kept, for the lines after the first are measured against it.
  std::string yaml = fmt::format("{:{}}key: {}", "", indent_of(entry.lines), entry.value);
  std::replace(yaml.begin(), yaml.end(), '@', at_sign);
  if (names_cards(entry.key)) RE2::GlobalReplace(&yaml, card_number, R"(\1)");
  const auto parsed = data::parse_plain_yaml(yaml);
  if (!parsed) {
    const auto line = static_cast<std::size_t>(std::max(parsed.error().line, 0));
    return tl::unexpected(
        Fault{parsed.error().reason, std::min(line, lines_of(entry.lines).size() - 1)});
  }
  const data::Value& value = (*parsed)["key"];
  const bool is_bracketed_title = entry.key == FileKey::title && !value.items.empty();
  std::string text = is_bracketed_title ? std::string(entry.value) : flattened(value);
  std::replace(text.begin(), text.end(), at_sign, '@');
  return text;
}

tl::expected<std::string, Fault> read_value(const Entry& entry) {
  const bool is_title = entry.key == FileKey::title;
  const std::string_view head = first_line(entry.value);
  const std::string_view bare = without_comment(head, entry.key);
  if (needs_yaml(bare, is_title)) {
    auto value = read_yaml(entry);
    // As in `"Save" and "Load"`.
    const bool is_prose =
        is_title && head == trim(entry.value) && head.size() > 1 && head.back() == closer_of(head);
    return value || !is_prose ? value : std::string(head);
  }
  std::string text;
  for (const std::string_view line : lines_of(entry.value)) {
    if (text.empty() || !trim(line).starts_with('#'))
      text.append(without_comment(line, entry.key)).append(" ");
  }
  return !is_title && (bare == "~" || bare == "null") ? "" : text;
}

bool is_a_plain_word(const std::string& value) {
  static const RE2 word(R"([a-zA-Z][\w./-]*)");
  static const RE2 reserved(R"((?i)y|n|yes|no|on|off|true|false|null)");
  return full_match(value, word) && !full_match(value, reserved);
}

std::string yaml_of_pins(const std::string& pins) {
  std::vector<std::string> items;
  for (const std::string_view pin : split(pins, ',')) {
    const auto equals = pin.find('=');
    items.push_back(
        fmt::format("{}: {}", trim(pin.substr(0, equals)), json_string(pin.substr(equals + 1))));
  }
  return "{" + join(items, ", ") + "}";
}

}  // namespace

bool names_cards(std::optional<FileKey> key) {
  return key == FileKey::id || key == FileKey::parent_card || key == FileKey::blocked_by ||
         key == FileKey::run_of;
}

std::vector<Entry> entries_of(std::string_view keys) {
  std::vector<Entry> entries;
  for (const std::string_view line : whole_lines_of(keys)) {
    if (trim(line).empty()) continue;
    const bool continues = !entries.empty() && goes_on(entries.back(), line);
    const bool is_comment = trim(line).starts_with('#');
    if (is_comment && !(continues && opens_a_block(first_line(entries.back().value)))) continue;
    if (continues) {
      Entry& entry = entries.back();
      entry.lines = {entry.lines.begin(), line.end()};
      entry.value = {entry.value.begin(), line.end()};
    } else if (const std::size_t colon = colon_in(line); colon != npos) {
      std::string_view value = line.substr(colon + 1);
      while (trim(value).starts_with(no_break_space))
        value.remove_prefix(value.find(no_break_space) + no_break_space.size());
      entries.push_back({line, line.substr(0, colon + 1), value, key_named(line.substr(0, colon))});
    } else {
      entries.push_back({.lines = line});
    }
  }
  return entries;
}

tl::expected<std::string, Fault> value_of(const Entry& entry) {
  if (entry.lead.empty())
    return tl::unexpected(Fault{"it is not `key: value`; write it so, or put a \"#\" before it"});
  auto value = read_value(entry);
  return value && entry.key ? usual_spelling(*entry.key, *value) : value;
}

std::string_view comment_in(std::string_view line, std::optional<FileKey> key) {
  line = trim(line);
  // A title without quotes is all of its line.
  const bool is_quoted = line.starts_with('"') || line.starts_with('\'');
  if (key == FileKey::title && !is_quoted && !opens_a_block(line)) return {};
  char quote = '\0';
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char character = line[at];
    const char before = at == 0 ? ' ' : line[at - 1];
    if (quote != '\0') {
      const bool is_escape = quote == '"' ? character == '\\' : line.substr(at, 2) == "''";
      if (is_escape) ++at;
      if (!is_escape && character == quote) quote = '\0';
    } else if (character == '"' || character == '\'') {
      if (at == 0 || (closer_of(line) != '\0' && std::string_view(" [{,").find(before) != npos))
        quote = character;
    } else if (character == '#' && is_blank(before)) {
      const bool is_a_number = names_cards(key) && parse_count(line.substr(at + 1, 1));
      if (!is_a_number) return line.substr(at);
    }
  }
  return {};
}

std::string yaml_of(FileKey key, const std::string& value) {
  if (key == FileKey::blocked_by) return "[" + value + "]";
  if (key == FileKey::stage_models) return yaml_of_pins(value);
  const bool is_bare = names_cards(key) || key == FileKey::rev || key == FileKey::run_count ||
                       switch_keys.contains(key);
  return is_bare || (key != FileKey::title && is_a_plain_word(value)) ? value : json_string(value);
}

}  // namespace grid::front_matter
