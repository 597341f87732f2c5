#include "effects/git/parts/messages.hpp"

#include <fmt/core.h>

#include "effects/git/hooks.hpp"
#include "effects/git/screen/tokens.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::size_t subject_characters = 200;
constexpr std::size_t usual_subject_characters = 72;
constexpr std::size_t body_characters = 8000;

struct MessageParts {
  std::string subject;
  std::string body;
  bool operator==(const MessageParts&) const = default;
};

std::string subject_from(std::string_view words) {
  const std::string line = shorten(trim(one_line(valid_utf8(words))), subject_characters);
  return line.empty() ? "Save the work so far" : line;
}

/// An agent's words must not pass for Grid's trailers, nor turn a forge's checks off.
MessageParts parts_of(std::string_view message) {
  static const RE2 skips_checks(
      R"((?i) ?\[(?:(?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\])");
  static const RE2 reserved(R"((?i)\s*(?:grid-card|grid-workspace|skip-checks)\s*:.*)");
  std::string text = without_tokens(valid_utf8(trim(message)));
  while (RE2::GlobalReplace(&text, skips_checks, "") > 0) {
  }
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(text)) {
    if (!full_match(line, reserved)) lines.push_back(printable(line));
  }
  if (lines.empty()) return {subject_from("")};
  const std::string body = join({lines.begin() + 1, lines.end()}, "\n");
  return {subject_from(lines.front()), shorten(trim(body), body_characters)};
}

std::string with_trailers(const MessageParts& parts, const Owner& owner,
                          const std::vector<std::string>& co_authors = {}) {
  static const RE2 ends_in_trailers(R"((?:\A|\n\n)(?:[A-Z][\w]*-[\w-]+: .+\n?)+\z)");
  std::string text = parts.subject + "\n\n";
  // Git takes only the last paragraph for trailers.
  if (!parts.body.empty())
    text += parts.body + (partial_match(parts.body, ends_in_trailers) ? "\n" : "\n\n");
  for (const std::string& author : co_authors) text += "Co-authored-by: " + author + "\n";
  return text + fmt::format("Grid-Card: {}\nGrid-Workspace: {}\n", owner.card, owner.workspace_id);
}

/// As commitlint and its kin want a subject by default.
std::string conventional(const std::string& subject, const std::string& kind) {
  static const RE2 prefixed(
      R"(((?i:feat|fix|chore|docs|test|refactor|perf|style|build|ci|revert)(?:\([^)]*\))?!?): *(.+))");
  std::string prefix;
  std::string words;
  if (!full_match(subject, prefixed, &prefix, &words)) {
    prefix = kind;
    words = subject;
  }
  words.replace(0, 1, lower_ascii(words.substr(0, 1)));
  while (words.size() > 1 && words.ends_with('.')) words.pop_back();
  return lower_ascii(prefix) + ": " + words;
}

/// Whole words, with no mark that some are missing.
std::string of_usual_length(const std::string& subject) {
  constexpr std::string_view mark = "…";
  std::string cut = shorten(subject, usual_subject_characters);
  if (cut.ends_with(mark)) cut.resize(cut.size() - mark.size());
  return cut;
}

std::vector<MessageParts> forms_of(const Wording& wording) {
  std::vector<MessageParts> forms;
  for (const std::string& message : wording.messages) {
    const MessageParts whole = parts_of(message);
    const std::string plainer = conventional(whole.subject, wording.kind);
    for (const MessageParts& form : {whole,
                                     {plainer, whole.body},
                                     {plainer},
                                     {of_usual_length(whole.subject), whole.body},
                                     {of_usual_length(plainer), whole.body},
                                     {of_usual_length(plainer)}}) {
      if (!contains(forms, form)) forms.push_back(form);
    }
  }
  return forms;
}

}  // namespace

std::string commit_message(const Owner& owner, std::string_view subject) {
  return with_trailers({subject_from(subject)}, owner);
}

Result<std::string> accepted_message(const Repo& repo, const fs::path& tree, const Owner& owner,
                                     const Wording& wording) {
  const bool is_judged = GRID_TRY(has_any_hook(repo, message_hooks));
  std::optional<Error> first_refusal;
  for (const MessageParts& form : forms_of(wording)) {
    const std::string message = with_trailers(form, owner, wording.co_authors);
    if (!is_judged) return message;
    Result<std::string> judged = run_message_hooks(repo, tree, message);
    if (judged || judged.error().code != "message_refused") return judged;
    if (!first_refusal) {
      first_refusal = judged.error();
      first_refusal->message = fmt::format("\"{}\": {}", form.subject, first_refusal->message);
    }
  }
  return Failure(first_refusal.value());
}

Result<std::string> message_on_branch(const Repo& repo, const fs::path& tree, const Owner& owner,
                                      std::string_view subject) {
  if (!repo.hooks || repo.hooks->makes_steps) return commit_message(owner, subject);
  return accepted_message(repo, tree, owner, {{subject_from(subject)}});
}

}  // namespace grid::git
