#include "effects/settings/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "effects/settings/mask.hpp"
#include "events/support/encoding.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(std::string_view text, const std::string& file, Duplicates duplicates)
      : text_(text), input_(std::string(text)), file_(file), duplicates_(duplicates) {}

  Result<Node> build() {
    if (!nlohmann::json::sax_parse(input_, this)) return Failure(std::move(error_));
    return std::move(root_);
  }

  bool null() override { return add(Node::Kind::null, {}); }
  bool boolean(bool value) override { return add(Node::Kind::flag, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_number(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_number(value); }
  bool number_float(number_float_t /*value*/, const string_t& spelling) override {
    return add(Node::Kind::number, spelling);
  }
  bool string(string_t& value) override { return add(Node::Kind::text, std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Node::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    advance_to(static_cast<std::size_t>(input_.tellg()));
    if (duplicates_ == Duplicates::refused && !open_.back().names.insert(name).second) {
      return fail(fmt::format("the key {} appears twice", quotable(name)), "remove one of the two");
    }
    name_ = std::move(name);
    return true;
  }

  // The library's own message quotes what it read last, which may be a secret.
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    if (position > text_.size()) {
      advance_to(text_.find_last_not_of(" \t\r\n"));
      return fail("the JSON ends too early", "close each quotation mark and bracket");
    }
    const std::size_t offset = position - 1;
    const char found = text_[offset];
    const std::size_t before = text_.substr(0, offset).find_last_not_of(" \t\r\n");
    if ((found == '}' || found == ']') && before < offset && text_[before] == ',') {
      advance_to(before);
      return fail("JSON allows no trailing comma", "remove the comma after the last entry");
    }
    advance_to(offset);
    if (found == '/' || found == '#') return fail("JSON allows no comments", "remove the comment");
    return fail("this is not valid JSON",
                "look for a missing comma, or for text that is not in double quotes");
  }

 private:
  struct OpenNode {
    Node node;
    std::set<std::string> names;
  };

  void advance_to(std::size_t offset) {
    for (; counted_ < std::min(offset, text_.size()); ++counted_) {
      if (text_[counted_] == '\n') ++line_;
    }
  }

  Node make(Node::Kind kind, std::string text) {
    return {.kind = kind, .text = std::move(text), .name = std::exchange(name_, {}), .line = line_};
  }

  bool attach(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
    } else {
      open_.back().node.children.push_back(std::move(node));
    }
    return true;
  }

  bool add(Node::Kind kind, std::string text) { return attach(make(kind, std::move(text))); }

  bool add_number(auto value) { return add(Node::Kind::number, std::to_string(value)); }

  bool open(Node::Kind kind) {
    if (open_.size() == limits::block_depth) {
      return fail(fmt::format("it is nested deeper than the limit of {}", limits::block_depth),
                  "remove the deeply nested part");
    }
    open_.push_back({.node = make(kind, {})});
    return true;
  }

  bool close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    return attach(std::move(node));
  }

  bool fail(std::string_view message, std::string hint) {
    error_ = bad_input("bad_settings", located(file_, line_, message), std::move(hint)).value();
    return false;
  }

  std::string_view text_;
  std::istringstream input_;
  const std::string& file_;
  Duplicates duplicates_;
  std::size_t counted_ = 0;  // `line_` is the line of this offset.
  std::size_t line_ = 1;
  std::string name_;
  std::vector<OpenNode> open_;
  Node root_;
  Error error_;
};

bool is_container(const Node& node) {
  return node.kind == Node::Kind::list || node.kind == Node::Kind::object;
}

std::string render(const Node& node, const std::string& line_start) {
  if (node.kind == Node::Kind::null) return "null";
  if (node.kind == Node::Kind::text) return json_string(node.text);
  if (!is_container(node)) return node.text;

  const bool is_object = node.kind == Node::Kind::object;
  const std::string inner = line_start + "  ";
  std::vector<std::string> parts;
  for (const Node& child : node.children) {
    parts.push_back((is_object ? json_string(child.name) + ": " : "") + render(child, inner));
  }
  const bool one_line =
      is_object ? parts.empty()
                : std::none_of(node.children.begin(), node.children.end(), is_container);
  const std::string body =
      one_line ? join(parts, ", ") : inner + join(parts, "," + inner) + line_start;
  return is_object ? "{" + body + "}" : "[" + body + "]";
}

}  // namespace

const Node* Node::member(std::string_view wanted) const {
  const auto found = std::find_if(children.rbegin(), children.rend(),
                                  [&](const Node& child) { return child.name == wanted; });
  return found == children.rend() ? nullptr : &*found;
}

Result<Node> parse_document(std::string_view bytes, const std::string& file,
                            Duplicates duplicates) {
  const std::string subject = file.empty() ? "the value" : file;
  if (bytes.size() > file_bytes) {
    return bad_input("bad_settings", subject + " is larger than the limit of 1 MiB",
                     "remove what is no setting");
  }
  const std::string text = GRID_TRY(decode_text(bytes, subject));
  if (trim(text).empty()) return Node{.kind = Node::Kind::object, .line = 1};
  return TreeBuilder(text, file, duplicates).build();
}

std::string render_document(const Node& root, std::string_view earlier) {
  const std::string line_end = to_utf8(earlier).find("\r\n") == std::string::npos ? "\n" : "\r\n";
  return encode_text(render(root, line_end) + line_end, encoding_of(earlier));
}

std::string located(const std::string& file, std::size_t line, std::string_view message) {
  if (file.empty()) return std::string(message);
  return fmt::format("{}, line {}: {}", file, line, message);
}

}  // namespace grid::settings
