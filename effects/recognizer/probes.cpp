#include "effects/recognizer/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "effects/git/screen/tokens.hpp"
#include "effects/recognizer/cases/kinds.hpp"
#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/guards/secrets.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t most_of_a_kind = 50;
constexpr std::size_t quoted_characters = 200;

void note_failure(const Result<>& result, std::string_view what, Observations& seen) {
  if (result) return;
  seen.push_back({.kind = FindingKind::unreadable,
                  .reason = fmt::format("{} could not be checked", what),
                  .quote = result.error().message});
}

void find_unread_source(const Changes& changes, Observations& seen) {
  for (const Change& change : changes) {
    if (!change.too_large || change.after.kind != FileKind::source) continue;
    seen.push_back({FindingKind::unreadable, change.path(), 0,
                    fmt::format("source of more than {} MiB is too large to be checked",
                                largest_file / limits::mib)});
  }
}

Result<> read_history(const git::Repo& repo, const Case& subject, const Secrets& secrets,
                      Observations& seen) {
  for (Committed& one : GRID_TRY(find_unwanted(repo, subject, secrets)))
    seen.push_back(std::move(one.seen));
  if (secrets.unreadable().empty()) return {};
  return failed("unreadable", "cannot read " + join(secrets.unreadable(), ", "));
}

/// Markers break a file's syntax, so its functions and tests cannot be told until they are gone.
void drop_misreadings(Observations& seen) {
  std::set<std::string> conflicted;
  for (const Observation& one : seen) {
    if (one.kind == FindingKind::conflict_marker) conflicted.insert(one.file);
  }
  std::erase_if(seen, [&](const Observation& one) {
    const bool is_of_syntax =
        one.kind == FindingKind::stub || one.kind == FindingKind::tests_removed;
    return is_of_syntax && conflicted.contains(one.file);
  });
}

Result<> run_probes(const git::Repo& repo, const Case& subject, Observations& seen) {
  Diff diff = GRID_TRY(read_diff(repo, subject.base, subject.commit));
  GRID_TRY(settle_kinds(diff));
  if (diff.changes.empty()) {
    seen.push_back({.kind = FindingKind::empty_diff,
                    .reason = "nothing differs from the base; make the change, or say under "
                              "no_change why none is needed"});
  }
  find_unread_source(diff.changes, seen);
  find_todos(diff.changes, seen);
  find_stubs(diff.changes, seen);
  find_conflict_markers(diff.changes, seen);
  find_removed_tests(diff.changes, seen);
  drop_misreadings(seen);
  find_mass_deletion(diff, subject.named, seen);
  find_new_dependencies(diff.changes, seen);
  find_schema_changes(diff.changes, seen);
  find_files_outside(diff.changes, subject.plan, seen);
  note_failure(check_artifacts(diff.tip, subject.plan, seen), "the plan's artifacts", seen);
  note_failure(check_links(diff.tip, subject.plan, seen), "the plan's key links", seen);
  note_failure(find_guarded_files(diff, subject, seen), "guarded files", seen);
  return {};
}

/// By kind, with the last place of a kind that has too many given to a count of the rest.
Observations capped(Observations seen) {
  std::stable_sort(seen.begin(), seen.end(),
                   [](const auto& a, const auto& b) { return a.kind < b.kind; });
  Observations kept;
  for (auto first = seen.begin(); first != seen.end();) {
    const FindingKind kind = first->kind;
    const auto last =
        std::find_if(first, seen.end(), [&](const auto& one) { return one.kind != kind; });
    const auto count = static_cast<std::size_t>(last - first);
    const bool fits = count <= most_of_a_kind || kind == FindingKind::guarded;
    std::move(first, fits ? last : first + most_of_a_kind - 1, std::back_inserter(kept));
    if (!fits) {
      kept.push_back(
          {.kind = kind,
           .reason = fmt::format("and {} more of this kind", count - most_of_a_kind + 1)});
    }
    first = last;
  }
  return kept;
}

}  // namespace

std::vector<Observation> examine(const git::Repo& repo, const Case& subject) {
  Observations seen;
  const Secrets secrets = Secrets::of(repo.root, subject.copied_files);
  const Result<> probed = run_probes(repo, subject, seen);
  note_failure(probed, "the work", seen);
  // Of commits that cannot be read at all, once is enough to say so.
  const Result<> history = read_history(repo, subject, secrets, seen);
  if (probed) note_failure(history, "the commits' secrets", seen);

  std::set<std::string> leaking;
  for (const Observation& one : seen) {
    if (one.kind == FindingKind::secret) leaking.insert(one.file);
  }
  Observations kept = capped(std::move(seen));
  for (Observation& one : kept) {
    // Before it is cut, or a part of a secret would go unnoticed.
    if (leaking.contains(one.file) || !secrets.found_in(one.quote).empty()) one.quote.clear();
    one.quote = shorten(one_line(valid_utf8(git::without_tokens(one.quote))), quoted_characters);
    one.file = valid_utf8(one.file);
    one.reason = one_line(valid_utf8(one.reason));
    if (!one.quote.empty() && !one.reason.ends_with(':')) one.reason += ':';
  }
  return kept;
}

}  // namespace grid::recognizer
