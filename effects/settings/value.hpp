#pragma once
// What a setting can hold, and how that is checked.

#include "effects/settings/document.hpp"

namespace grid::settings {

using Words = std::vector<std::string>;
using Value =
    std::variant<std::monostate, bool, std::uint32_t, Duration, Money, std::string, Words>;

enum class Form {
  flag,
  count,
  seconds,
  hours,  // These two may be 0.
  days,
  score,  // 1 to 100, or "off", which is held as 0.
  dollars,
  cores,  // These two are held as text, in the spelling of Kubernetes.
  bytes,
  choice,
  name,       // Of an account, a branch or a model.
  names,      // A list of those, or one alone.
  command,    // For `sh -c`; empty or null is none.
  commands,   // A list of those, or one alone.
  prose,      // For an agent to read; empty or null is none.
  secret,     // Text that is never shown.
  variables,  // Their names.
  argv,
  paths,
  stages,
  zone,
  folder,   // Below the project's root.
  globs,    // Patterns of files below that root, or one alone.
  hosts,    // What a sandbox may reach, or one alone.
  address,  // A URL that is never shown; empty is none.
  group,    // No key's own: a value that is given for several at once.
};

struct Type {
  Form form = Form::flag;
  Words choices;
};

/// The error's message goes on from the key's name ("must be ..."), and quotes no value.
Result<Value> read_value(const Type& type, const Node& node);

/// What a person means by `text` on a command line or in a variable. It is not checked yet.
Node node_of_text(const Type& type, const std::string& text);

/// Whether its value is a list to which a person may add.
bool is_a_list(Form form);

/// What `read_value` would read as `value`.
Node node_of_value(const Type& type, const Value& value);

/// As JSON, with secrets masked.
std::string show_value(const Type& type, const Value& value);

}  // namespace grid::settings
