#include "actors/desk/access.hpp"

#include "rules/assistant.hpp"
#include "rules/decide.hpp"

namespace grid::actors {
namespace {

bool is_open_to_agents(const Ask& ask) {
  // The rules check the last four themselves, since it matters whose card it is.
  return (reads_the_log(ask) && !is_one_of<CheckoutRequest>(ask)) ||
         is_one_of<PreviewRequest, BlameRequest, VerifyRequest, DoctorRequest, ServerStatusRequest,
                   SuggestRequest, NoteRequest, HeartbeatRequest, TickRequest, NewCardRequest>(ask);
}

/// The rules get a mission with its policy settled, and cannot tell who asked for which part.
bool is_open_to_assistants(const Ask& ask) {
  const auto* run = ask.as<RunRequest>();
  return run != nullptr &&
         *run == RunRequest{.goal = run->goal, .changes = {.difficulty = run->changes.difficulty}};
}

}  // namespace

bool reads_the_log(const Ask& ask) {
  if (const auto* memory = ask.as<LearningsRequest>()) {
    return memory->add.empty() && memory->forget == 0;
  }
  if (const auto* budget = ask.as<BudgetRequest>()) return budget->verb != BudgetVerb::reset;
  return is_one_of<ShowRequest, ListRequest, MissionsRequest, CatalogRequest, DiffRequest,
                   LogRequest, OutputRequest, ConfigListRequest, WhyRequest, DiscRequest,
                   TimelineRequest, CheckRequest, CheckoutRequest>(ask);
}

Result<Author> identify(const Site& site, const rules::World& world, const Peer& peer,
                        bool as_agent) {
  const auto place = GRID_TRY(peer.place_in(site.home));
  Author author = place ? site.author_at(world, *place)
                        : Author{.kind = AuthorKind::person, .name = peer.login};
  author.login = peer.login;
  author.door = peer.door;
  // What is left of a run that has ended has no card, and must not pass for an assistant.
  if (as_agent && (!place || author.card != 0)) author.door = Door::mcp;
  if (as_agent && !place) {
    author.kind = AuthorKind::agent;
    author.name = "assistant";
  }
  return author;
}

Result<> admit(const Author& author, const Ask& ask) {
  const bool is_open =
      is_open_to_agents(ask) || (rules::is_an_assistant(author) && is_open_to_assistants(ask));
  return is_open ? Result<>{} : rules::refuse_agents(author);
}

Request without_settings(Request request) {
  std::erase_if(request.variables, [](const Variable& one) { return one.name != "PATH"; });
  return request;
}

}  // namespace grid::actors
