// What Grid can tell of a card before it is filed.

#include "events/support/text.hpp"
#include "rules/capture/guesses.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Suggestions guesses_from(const RequestContext& context, std::string_view title,
                         std::string_view body) {
  std::vector<std::string> names;
  for (const rules::ProjectEntry& entry : context.world.workspace().current_projects()) {
    names.push_back(entry.name);
  }
  return rules::guess(title, body, names);
}

}  // namespace

Suggestions suggestions_for(RequestContext& context, TextIndex& texts, ProjectId project,
                            std::string_view title, std::string_view body) {
  Suggestions found = guesses_from(context, title, body);
  found.duplicates = texts.duplicates(context.world, project, rules::terms_of(title));
  const auto files = rules::files_in(std::string(title).append("\n").append(body));
  found.overlaps = texts.overlaps(context.world, project, files, context.read);
  return found;
}

Result<Outcome> answer(RequestContext& context, const SuggestRequest& ask, TextIndex& texts) {
  GRID_TRY(check_text(ask.title, "the title"));
  GRID_TRY(check_text(ask.body, "the card's body"));
  if (const auto project = GRID_TRY(context.project_if_any())) {
    return suggestions_for(context, texts, *project, ask.title, ask.body);
  }
  Suggestions guesses = guesses_from(context, ask.title, ask.body);
  const rules::ProjectEntry* named = context.world.workspace().project_named(guesses.project);
  if (named == nullptr) return guesses;
  return suggestions_for(context, texts, named->id, ask.title, ask.body);
}

}  // namespace grid::server
