#include "effects/sandbox/refused_paths.hpp"

#include "effects/pattern.hpp"
#include "effects/sandbox/packages.hpp"
#include "effects/sandbox/places.hpp"
#include "effects/sandbox/view.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::sandbox {
namespace {

constexpr std::size_t most_refusals = 5;
constexpr std::size_t most_complaints = 200;
constexpr std::size_t longest_complaint = 2 * limits::kib;

bool says_read_only(std::string_view line) {
  static const RE2 words(R"((?i)read-only file ?system|EROFS|n.t writable)", RE2::Latin1);
  return partial_match(line, words);
}

bool says_missing(std::string_view line) {
  static const RE2 words(
      R"((?i)no such (?:file|dir)|ENOENT|not ?found|n.t (?:exist|find|open|read|load|access|stat))"
      R"(|(?:unable|failed) to (?:find|open|read|load|access)|nonexistent|missing|permission denied)"
      R"(|EACCES)",
      RE2::Latin1);
  return partial_match(line, words);
}

bool says_writing(std::string_view line) {
  static const RE2 words(R"((?i)\b(?:create|write|writing|touch|mkdir)\b)", RE2::Latin1);
  return partial_match(line, words);
}

bool says_making_a_folder(std::string_view line) {
  static const RE2 words(R"((?i)mkdir|create (?:the )?(?:dir|folder))", RE2::Latin1);
  return partial_match(line, words);
}

bool says_private_npm_package(std::string_view output) {
  static const RE2 words(R"(40[134].*registry\.(?:npmjs\.org|yarnpkg\.com)/@)", RE2::Latin1);
  return partial_match(output, words);
}

/// Each path in the line, as every reading of it: a space may end a name or be part of it. The
/// longest reading comes first.
std::vector<std::vector<std::string>> paths_named_in(std::string_view line) {
  static const RE2 path(
      R"((?:^|[\s'"`(\[=:,\x98\x9C])(?:file://)?(~?/[^/\s][^\x00-\x1F'"`:,;()\[\]]*))",
      RE2::Latin1);
  std::vector<std::vector<std::string>> paths;
  re2::StringPiece rest = to_piece(line);
  for (re2::StringPiece found; partial_match(from_piece(rest), path, &found);) {
    std::string name(found.data(), found.size());
    name.resize(
        std::min({name.size(), name.find("\xE2\x80"), name.find(" /")}));  // A closing quote.
    rest.remove_prefix(static_cast<std::size_t>(found.data() - rest.data()) + name.size());
    std::vector<std::string>& readings = paths.emplace_back();
    for (std::size_t end = name.size(); end != std::string::npos; end = name.rfind(' ', end - 1)) {
      const std::string reading = name.substr(0, end);
      readings.push_back(reading.substr(0, reading.find_last_not_of(". ") + 1));
    }
  }
  return paths;
}

class Complaints {
 public:
  Complaints(const Bounds& bounds, const Environment& variables)
      : bounds_(bounds),
        variables_(variables),
        view_(view_for(bounds, variables)),
        home_(real_path(value_of(variables, "HOME"))) {}

  void read(std::string_view line) {
    for (const std::vector<std::string>& readings : paths_named_in(line)) {
      const fs::path path = likeliest(readings);
      if (is_beyond_settings(path)) continue;
      if (says_read_only(line) || says_writing(line)) {
        consider_writing(says_making_a_folder(line) ? path : place_to_write(path), line);
      } else if (is_there(path) && !view_.shows(path) && !has_a_stand_in(path)) {
        add(RefusalKind::read, path);
      }
    }
  }

  void consider_link(const std::string& link, const fs::path& target) {
    if (!is_beyond_settings(target) && !has_a_stand_in(target) && !view_.shows(target))
      add(RefusalKind::read, target, printable(link));
  }

  void consider_npm_login() {
    const fs::path login = npm_login(variables_);
    if (!login.empty() && !view_.shows(login)) add(RefusalKind::read, login);
  }

  std::vector<Refusal> refusals;

 private:
  fs::path path_named(const std::string& name) const {
    const fs::path path = expand_home(name, variables_).lexically_normal();
    return path.has_filename() ? path : path.parent_path();
  }

  fs::path likeliest(const std::vector<std::string>& readings) const {
    for (const std::string& name : readings) {
      if (is_there(path_named(name))) return path_named(name);
    }
    for (auto name = readings.rbegin(); name != readings.rend(); ++name) {
      if (place_to_write(path_named(*name)) != path_named(*name)) return path_named(*name);
    }
    return path_named(readings.back());
  }

  /// Grid's own, the kernel's, or what the program was given to work in.
  bool is_beyond_settings(const fs::path& path) const {
    const fs::path real = real_path(path);
    const auto holds_it = [&](const fs::path& folder) { return is_within(real, folder); };
    return holds_it(real_path(bounds_.home.root)) || holds_it("/proc") || holds_it("/dev") ||
           contains(real, fs::path(".git"));
  }

  /// The home, /tmp and the folders on the way to them are there, though they hold other things.
  bool has_a_stand_in(const fs::path& path) const {
    const fs::path real = real_path(path);
    return is_within(home_, real) || real == "/tmp" || real == "/var/tmp";
  }

  /// The folder, for a file that is yet to be made.
  fs::path place_to_write(const fs::path& path) const {
    const fs::path folder = path.parent_path();
    return !is_there(path) && is_there(folder) && !has_a_stand_in(folder) ? folder : path;
  }

  void consider_writing(const fs::path& path, std::string_view line) {
    if (has_a_stand_in(path) || view_.look_at(path) == Look::write) return;
    const fs::path place = place_to_write(path);
    const bool was_hidden = is_there(place) && !view_.shows(place);
    if (says_read_only(line) || was_hidden) add(RefusalKind::write, path);
  }

  void add(RefusalKind kind, const fs::path& path, const std::string& link = {}) {
    const bool is_in_home = home_.has_relative_path() && is_within(path, home_);
    const std::string name = is_in_home ? "~" / path.lexically_relative(home_) : path;
    const Refusal refusal{kind, name, /*explains_failure=*/true, link};
    if (name == printable(name) && refusals.size() < most_refusals && !contains(refusals, refusal))
      refusals.push_back(refusal);
  }

  const Bounds& bounds_;
  const Environment& variables_;
  View view_;
  fs::path home_;
};

}  // namespace

std::vector<Refusal> refused_paths(std::string_view output, const Bounds& bounds,
                                   const Environment& variables, const Links& links) {
  if (output.empty()) return {};
  Complaints complaints(bounds, variables);
  for (const auto& [link, target] : links) complaints.consider_link(link, target);
  if (says_private_npm_package(output)) complaints.consider_npm_login();
  const std::vector<std::string_view> lines = lines_of(output);
  std::size_t count = 0;
  for (auto line = lines.rbegin(); line != lines.rend() && count < most_complaints; ++line) {
    const std::string_view start = line->substr(0, longest_complaint);
    if (start.find('/') == start.npos || (!says_read_only(start) && !says_missing(start))) continue;
    complaints.read(start);
    ++count;
  }
  return std::move(complaints.refusals);
}

}  // namespace grid::sandbox
