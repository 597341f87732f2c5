#include "effects/cards/data.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "effects/pattern.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::data {
namespace {

using Kind = Value::Kind;

/// Grows a tree from the events of either parser.
class Builder {
 public:
  void add(Value value, int line = -1) {
    if (value.text.find('\0') != std::string::npos) throw Fault{"it holds a NUL character", line};
    if (open_.empty()) {
      if (value.empty()) return;
      if (!root_.empty()) throw Fault{"a second document starts here; write one mapping", line};
      root_ = std::move(value);
      return;
    }
    Open& parent = open_.back();
    if (parent.value.kind == Kind::map && !parent.key) return take_key(parent, value, line);
    value.key = std::exchange(parent.key, std::nullopt).value_or("");
    parent.value.items.push_back(std::move(value));
  }

  void open(Kind kind, int line = -1) {
    if (open_.size() == limits::block_depth) {
      throw Fault{fmt::format("it is nested past the depth limit of {}", limits::block_depth),
                  line};
    }
    open_.push_back({.value = {.kind = kind}, .line = line});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.value), closed.line);
  }

  Value take() { return std::move(root_); }

 private:
  struct Open {
    Value value;
    int line = -1;
    std::optional<std::string> key;  // Waits for its value.
    std::set<std::string> keys;
  };

  static void take_key(Open& map, const Value& key, int line) {
    if (key.kind != Kind::scalar) throw Fault{"a key must be a plain name", line};
    if (!map.keys.insert(plain_key(key.text)).second) {
      throw Fault{
          fmt::format("duplicate key \"{}\"; give it once", shorten(one_line(key.text), 40)), line};
    }
    map.key = key.text;
  }

  std::vector<Open> open_;
  Value root_;
};

/// JSON has a parser of its own, because yaml-cpp cannot read a surrogate pair.
std::optional<Value> parse_json(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  if (!nlohmann::json::accept(text)) return std::nullopt;
  Builder builder;
  const auto on_event = [&](int, Event event, nlohmann::json& json) {
    if (event == Event::object_start || event == Event::array_start) {
      builder.open(event == Event::object_start ? Kind::map : Kind::list);
    } else if (event == Event::object_end || event == Event::array_end) {
      builder.close();
    } else if (json.is_string()) {
      builder.add({.kind = Kind::scalar, .text = json.get<std::string>(), .quoted = true});
    } else {
      builder.add(json.is_null() ? Value{} : Value{.kind = Kind::scalar, .text = json.dump()});
    }
    // What the parser kept, it would go through again after each object.
    return event == Event::object_start || event == Event::array_start || event == Event::key;
  };
  std::ignore = nlohmann::json::parse(text, on_event, false);
  return builder.take();
}

/// yaml-cpp lets an open quote run to the end. It then takes in this comment, which shows it up.
constexpr std::string_view end_mark = "#\x1F\x1E\x1F";
/// yaml-cpp cannot read `{question: Which?}`, so this stands in for "?" while it parses.
constexpr char question_mark = '\x1D';

std::string swapped(std::string text, char from, char to) {
  std::replace(text.begin(), text.end(), from, to);
  return text;
}

class YamlEvents : public YAML::EventHandler {
 public:
  explicit YamlEvents(std::string_view text) : text_(text) {}

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t) override { builder.add({}, mark.line); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override { refuse_alias(mark); }
  void OnAnchor(const YAML::Mark& mark, const std::string&) override { refuse_alias(mark); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                const std::string& text) override {
    if (text.find(end_mark) != std::string::npos) throw Fault{"a quote is never closed", mark.line};
    // YAML would drop the "!" of `! grep ...`, and so turn a check into its opposite.
    if (text_.substr(std::min<std::size_t>(mark.pos, text_.size())).starts_with('!')) {
      throw Fault{"a value that starts with \"!\" must be in quotes", mark.line};
    }
    const std::string restored = swapped(valid_utf8(text), question_mark, '?');
    builder.add({.kind = Kind::scalar, .text = restored, .quoted = tag != "?"}, mark.line);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    builder.open(Kind::list, mark.line);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    builder.open(Kind::map, mark.line);
  }
  void OnSequenceEnd() override { builder.close(); }
  void OnMapEnd() override { builder.close(); }

  Builder builder;

 private:
  [[noreturn]] static void refuse_alias(const YAML::Mark& mark) {
    throw Fault{"anchors and aliases are not allowed; write the value out, in quotes", mark.line};
  }

  std::string_view text_;
};

Value parse_yaml_once(const std::string& text) {
  constexpr int most_documents = 3;  // On a stray comma yaml-cpp yields empty ones without end.
  std::istringstream stream(fmt::format("{}\n{}\n", swapped(text, '?', question_mark), end_mark));
  YAML::Parser parser(stream);
  YamlEvents events(text);
  for (int read = 0; parser.HandleNextDocument(events); ++read) {
    if (read == most_documents) throw Fault{"it has a stray comma or \"---\"; write one mapping"};
  }
  return events.builder.take();
}

/// Fixes a slip that leaves no doubt of what was meant: "cart\.total" with one backslash, or a
/// sentence that needs quotes because it holds ": " or starts with a backtick.
bool fix_slip(std::string& text, const YAML::Exception& error) {
  static const RE2 sentence(
      R"(\s*(?:- +)?(?:title|done|verify|question|default|no_change|escalate|hypothesis|suggested|)"
      R"(partial_work|gap|reason): +([^\s"'\[{|>&*!#].*?)\s*|\s*- +([`@].*?)\s*)");
  const auto at = static_cast<std::size_t>(error.mark.pos);
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE)) {
    if (at < 2 || at > text.size() || text[at - 2] != '\\') return false;
    text.insert(at - 2, 1, '\\');
    return true;
  }
  if (error.msg != YAML::ErrorMsg::MAP_VALUE && error.msg != YAML::ErrorMsg::UNKNOWN_TOKEN) {
    return false;
  }
  const std::vector<std::string_view> lines = lines_of(text);
  const auto line = static_cast<std::size_t>(error.mark.line);
  re2::StringPiece after_key;
  re2::StringPiece item;
  if (line >= lines.size() || !full_match(lines[line], sentence, &after_key, &item)) return false;
  const re2::StringPiece value = item.empty() ? after_key : item;
  std::string quoted(value);
  RE2::GlobalReplace(&quoted, "'", "''");
  text.replace(value.data() - text.data(), value.size(), "'" + quoted + "'");
  return true;
}

Value parse_yaml(std::string text) {
  constexpr int most_fixes = 32;
  for (int fixes = 0;; ++fixes) {
    try {
      return parse_yaml_once(text);
    } catch (const YAML::Exception& error) {
      if (fixes < most_fixes && fix_slip(text, error)) continue;
      throw Fault{fmt::format("it is not valid YAML or JSON ({}); close every quote and bracket, "
                              "and quote any text that holds punctuation",
                              one_line(error.msg)),
                  error.mark.line};
    }
  }
}

Failure explain(const Fault& fault, std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  if (fault.line < 0 || lines.empty()) return malformed("in the grid block: " + fault.reason);
  const std::size_t line = std::min<std::size_t>(fault.line, lines.size() - 1);
  return malformed(fmt::format("in line {} of the grid block, `{}`: {}", line + 1,
                               shorten(one_line(lines[line]), 80), fault.reason));
}

}  // namespace

bool Value::empty() const {
  return items.empty() && trim(text).empty();
}

const Value& Value::operator[](std::string_view name) const {
  static const Value absent;
  if (kind != Kind::map) return absent;
  const std::string wanted = plain_key(name);
  for (const Value& item : items) {
    if (plain_key(item.key) == wanted) return item;
  }
  return absent;
}

std::string plain_key(std::string_view key) {
  std::string plain = normal_name(key);
  std::erase(plain, '-');
  return plain;
}

Result<Value> parse(std::string_view text) {
  if (text.size() > limits::block_bytes) {
    return malformed(fmt::format("the grid block is longer than the limit of {} KiB",
                                 limits::block_bytes / limits::kib));
  }
  try {
    // yaml-cpp would take it for UTF-16.
    if (text.find('\0') != std::string_view::npos) throw Fault{"it holds a NUL character"};
    if (auto json = parse_json(text)) return std::move(*json);
    return parse_yaml(std::string(text));
  } catch (const Fault& fault) {
    return explain(fault, text);
  }
}

tl::expected<Value, Fault> parse_plain_yaml(std::string text) {
  try {
    return parse_yaml(std::move(text));
  } catch (const Fault& fault) {
    return tl::unexpected(fault);
  }
}

Failure malformed(std::string message) {
  return bad_input("malformed_report", std::move(message),
                   "send the whole report again, ending in one corrected grid block");
}

}  // namespace grid::data
