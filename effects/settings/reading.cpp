#include "effects/settings/reading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/agents/agent.hpp"
#include "effects/settings/fallbacks.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"

namespace grid::settings {
namespace {

constexpr std::size_t most_warnings = 20;
constexpr std::size_t most_entries = 5000;

std::string snake_case(std::string_view camel) {
  std::string snake;
  for (const char letter : camel) {
    const bool follows_lower_case = !snake.empty() && snake.back() >= 'a' && snake.back() <= 'z';
    if (letter >= 'A' && letter <= 'Z' && follows_lower_case) snake += '_';
    snake += letter;
  }
  return lower_ascii(snake);
}

/// Says nothing, like {"webhook": null}.
bool is_blank(const Node& node) {
  if (node.kind == Node::Kind::text) return trim(node.text).empty();
  if (node.kind != Node::Kind::object) return node.kind == Node::Kind::null;
  return std::all_of(node.children.begin(), node.children.end(), is_blank);
}

Path within(Path path, std::string name) {
  path.push_back(std::move(name));
  return path;
}

/// A part of a file whose keys are named from its own top.
struct Section {
  Layer& layer;
  Reach needs;  // Keys that reach less far do not apply here.
  Path prefix;

  std::string name_of(const Path& path) const {
    Path whole = prefix;
    whole.insert(whole.end(), path.begin(), path.end());
    return quotable_key(whole);
  }
};

enum class Strictness { file, change };

class Reader {
 public:
  Reader(std::string file, FileKind kind, Strictness strictness)
      : file_(std::move(file)), kind_(kind), strictness_(strictness) {}

  Result<Reading> read(const Node& root) {
    const Reach needs = kind_ == FileKind::workspace ? Reach::workspace : Reach::trusted;
    GRID_TRY(read_object({reading_.top, needs, {}}, {}, root));
    if (strictness_ == Strictness::file) GRID_TRY(check_fallbacks(reading_));
    return std::move(reading_);
  }

 private:
  Failure error(const Node& node, std::string_view message, std::string hint) const {
    return bad_input("bad_settings", located(file_, node.line, message), std::move(hint));
  }

  Result<> warn(const Node& node, const std::string& message, const std::string& hint) {
    if (strictness_ == Strictness::change) {
      return error(node, message, hint.empty() ? "`gridctl config list` shows every key" : hint);
    }
    if (reading_.warnings.size() < most_warnings) {
      const std::string text = hint.empty() ? message : message + "; " + hint;
      reading_.warnings.push_back(located(file_, node.line, text));
    }
    return {};
  }

  Result<> require_object(const Node& node, const std::string& name) const {
    if (node.kind == Node::Kind::object || node.kind == Node::Kind::null) return {};
    return error(node, (name.empty() ? "the settings" : name) + " must be a JSON object",
                 R"(write it like {"key": "value"})");
  }

  Result<> read_object(const Section& section, const Path& path, const Node& object) {
    GRID_TRY(require_object(object, section.name_of(path)));
    for (const Node& child : object.children) {
      if (++entries_ > most_entries) {
        return error(child, fmt::format("there are more keys than the limit of {}", most_entries),
                     "remove what is no setting");
      }
      const std::string name = kind_ == FileKind::claude ? snake_case(child.name) : child.name;
      GRID_TRY(read_member(section, within(path, usual_spelling(path, name)), child));
    }
    return {};
  }

  Result<> read_member(const Section& section, const Path& path, const Node& node) {
    if (path == Path{"projects"}) {
      return section.needs == Reach::workspace ? read_projects(node)
                                               : warn_misplaced(section, path, node);
    }
    if (const Key* key = find_key(path)) return read_key(section, path, *key, node);

    const std::vector<const Key*> below = keys_below(path);
    if (below.empty()) return warn_unknown(section, path, node);
    const auto applies = [&](const Key* key) { return key->reach >= section.needs; };
    if (std::none_of(below.begin(), below.end(), applies)) {
      return warn_misplaced(section, path, node);
    }
    GRID_TRY(read_object(section, path, node));
    if (path.size() > 2 && path[0] == "accounts" && path[2] == "prices") {
      return finish_price(path, node);
    }
    if (path.size() != 2 || node.kind != Node::Kind::object) return {};
    if (path[0] == "accounts") return finish_account(path, node);
    if (path[0] == "runners") return finish_runner(path, node);
    return path[0] == "card_types" ? finish_type(path, node) : Result<>{};
  }

  Result<> read_key(const Section& section, const Path& path, const Key& key, const Node& node) {
    const Form form = key.type.form;
    const bool null_is_none =
        form == Form::command || form == Form::commands || form == Form::prose;
    if (node.kind == Node::Kind::null && !null_is_none) return {};
    const std::string name = section.name_of(path);
    if (key.reach == Reach::shell) {
      return warn(node, name + " does not apply in a file", "set " + key.variable + " instead");
    }
    if (key.reach < section.needs) return warn_misplaced(section, path, node);
    if (path.back().empty() || path.back().find_first_of({'=', '\0'}) != std::string::npos) {
      return error(node, name + " is no usable name", R"(write it like {"NAME": "value"})");
    }

    auto value = read_value(key.type, node);
    if (!value) return error(node, name + " " + value.error().message, value.error().hint);
    const std::string source =
        section.prefix.empty() ? file_ : fmt::format("{} ({})", file_, section.name_of({}));
    if (!section.layer.emplace(path, Entry{&key, std::move(*value), source, node.line}).second) {
      return error(node, "the key " + name + " appears twice", "remove one of the two spellings");
    }
    return {};
  }

  Result<> read_projects(const Node& projects) {
    GRID_TRY(require_object(projects, "projects"));
    for (const Node& project : projects.children) {
      if (project.children.empty() && is_blank(project)) continue;
      const Section section{
          reading_.projects[project.name], Reach::workspace_project, {"projects", project.name}};
      GRID_TRY(read_object(section, {}, project));
    }
    return {};
  }

  Result<> finish_account(const Path& path, const Node& node) {
    if (strictness_ == Strictness::change) return {};
    const std::string& name = path[1];
    const std::string key = quotable_key(path);
    if (name.empty()) return error(node, "an account has no name", "name it");
    reading_.accounts.insert(name);

    const auto kind = reading_.top.find(within(path, "kind"));
    if (kind == reading_.top.end()) {
      if (name == "claude" || name == "codex") return {};
      return error(node, key + " has no kind",
                   "set " + key + ".kind to claude, codex, acp or command");
    }
    // Only a warning, so that an account can be set up one key at a time.
    const auto named = parse_enum<AccountKind>(std::get<std::string>(kind->second.value), "kind");
    if (named && needs_a_command(*named) && !reading_.top.contains(within(path, "command"))) {
      return warn(node, key + " has no command, so it cannot run", "set " + key + ".command");
    }
    return {};
  }

  Result<> finish_runner(const Path& path, const Node& node) {
    const std::string key = quotable_key(path);
    if (path[1].empty() || path[1] == rules::this_machine)
      return error(node, key + " is no usable name for a runner", "local is this machine");
    if (strictness_ == Strictness::change) return {};
    const auto kind = reading_.top.find(within(path, "kind"));
    if (kind == reading_.top.end())
      return error(node, key + " has no kind", "set " + key + ".kind to container or kubernetes");
    reading_.runners.insert(path[1]);
    const auto& its = std::get<std::string>(kind->second.value);
    const Words others = its == "container" ? Words{"namespace", "pod_template"} : Words{"options"};
    for (const std::string& other : others) {
      if (!reading_.top.contains(within(path, other))) continue;
      return error(node, fmt::format("{}.{} does not apply to the kind {}", key, other, its),
                   "remove it");
    }
    return {};
  }

  /// Only a warning, so that it can be set one key at a time.
  Result<> finish_price(const Path& path, const Node& node) {
    const auto has = [&](const char* key) { return reading_.top.contains(within(path, key)); };
    const bool is_begun = has("input") || has("cached_input") || has("output");
    if (strictness_ == Strictness::change || !is_begun || (has("input") && has("output")))
      return {};
    return warn(node, quotable_key(path) + " is not used yet", "give it both input and output");
  }

  Result<> finish_type(const Path& path, const Node& node) {
    const std::string key = quotable_key(path);
    if (slug_of(path[1]) != path[1]) {
      return error(node, key + " is no usable name for a type",
                   R"(use a few letters, digits and "-")");
    }
    // A type may be added with no key at all.
    const Path prompt = within(path, "prompt");
    if (node.children.empty())
      reading_.top.try_emplace(prompt, Entry{find_key(prompt), "", file_, node.line});

    const auto entry = reading_.top.find(within(path, "stages"));
    if (entry == reading_.top.end()) return {};
    Words& given = std::get<Words>(entry->second.value);
    Words stages(std::begin(Names<Stage>::all), std::end(Names<Stage>::all));
    std::erase_if(stages, [&](const std::string& stage) {
      return !contains(given, stage) && !contains(Words{"inbox", "doing", "closed"}, stage);
    });
    if (stages == std::exchange(given, stages)) return {};
    return warn(node, "no type skips inbox, doing or closed, and neither does " + key,
                "add them to its stages");
  }

  Result<> warn_misplaced(const Section& section, const Path& path, const Node& node) {
    return warn(node, section.name_of(path) + " does not apply here",
                "it belongs at the top of the workspace's config.json");
  }

  Result<> warn_unknown(const Section& section, const Path& path, const Node& node) {
    if (reading_.warnings.size() == most_warnings) return {};  // Spares the search for a hint.
    const bool is_dotted = path.size() == 1 && find_key(path_of(path[0])) != nullptr;
    return warn(node, "unknown key " + section.name_of(path),
                is_dotted ? "write a nested object for each dot" : suggest_key(path));
  }

  std::string file_;
  FileKind kind_;
  Strictness strictness_;
  std::size_t entries_ = 0;
  Reading reading_;
};

/// In whatever encoding, so that one which Grid cannot read is refused by name.
bool mentions_grid(std::string_view bytes) {
  std::string text(bytes);
  std::erase(text, '\0');
  return text.find(R"("grid")") != std::string::npos;
}

}  // namespace

Result<Reading> read_settings(std::string_view bytes, const std::string& file, FileKind kind) {
  if (kind == FileKind::claude && !mentions_grid(bytes)) return Reading{};
  const Node document = GRID_TRY(parse_document(bytes, file));
  const Node* root = kind == FileKind::claude ? document.member("grid") : &document;
  if (root == nullptr) return Reading{};
  return Reader(file, kind, Strictness::file).read(*root);
}

Result<> check_change(const Node& root) {
  GRID_TRY(Reader({}, FileKind::workspace, Strictness::change).read(root));
  return {};
}

Result<Layer> read_variables(const std::vector<Variable>& variables) {
  Layer layer;
  for (const Key& key : all_keys()) {
    for (const Variable& variable : variables) {
      if (key.variable.empty() || variable.name != key.variable) continue;
      const std::string text(trim(variable.value));
      // "inherit" is Claude Code's own word for forcing no model.
      if (text.empty() || (key.name == "forced_model" && text == "inherit")) continue;
      auto value = read_value(key.type, node_of_text(key.type, text));
      if (!value) {
        return bad_input("bad_variable", key.variable + " " + value.error().message,
                         "change it in your shell, or run `unset " + key.variable + "`");
      }
      layer[key.pattern] = {&key, std::move(*value), key.variable};
    }
  }
  return layer;
}

}  // namespace grid::settings
