// What Grid can tell of a card before it is filed.

#include "actors/desk/visit.hpp"
#include "events/text.hpp"
#include "rules/capture/guesses.hpp"

namespace grid::actors {
namespace {

Suggestions guesses_from(const Visit& visit, std::string_view title, std::string_view body) {
  std::vector<std::string> names;
  for (const rules::ProjectEntry& entry : visit.world.workspace().projects) {
    names.push_back(entry.name);
  }
  return rules::guess(title, body, names);
}

}  // namespace

Suggestions suggest(Visit& visit, ProjectId project, std::string_view title,
                    std::string_view body) {
  Suggestions found = guesses_from(visit, title, body);
  TextIndex& texts = visit.desk.texts;
  found.duplicates = texts.duplicates(visit.world, project, rules::terms_of(title));
  const auto files = rules::files_in(std::string(title).append("\n").append(body));
  found.overlaps = texts.overlaps(visit.world, project, files, visit.desk.site.read);
  return found;
}

Result<Outcome> answer(Visit& visit, const SuggestRequest& ask) {
  GRID_TRY(check_text(ask.title, "the title"));
  GRID_TRY(check_text(ask.body, "the card's body"));
  if (const auto project = GRID_TRY(visit.project_if_any())) {
    return suggest(visit, *project, ask.title, ask.body);
  }
  Suggestions guesses = guesses_from(visit, ask.title, ask.body);
  const rules::ProjectEntry* named = visit.world.workspace().project_named(guesses.project);
  if (named == nullptr) return guesses;
  return suggest(visit, named->id, ask.title, ask.body);
}

}  // namespace grid::actors
