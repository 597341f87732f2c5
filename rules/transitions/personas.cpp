#include "rules/transitions/personas.hpp"

#include <algorithm>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

constexpr std::size_t most_personas = 3;

}  // namespace

void file_personas(Decision& decision, std::vector<std::string> users) {
  const Card& card = decision.card();
  const auto is_persona = [&](CardId id) { return decision.card(id)->errand == Errand::persona; };
  if (card.stage != Stage::prepare || card.server_url.empty() ||
      std::any_of(card.subcards.begin(), card.subcards.end(), is_persona)) {
    return;
  }
  if (users.empty()) {
    users = {"a first-time visitor", "a regular user in a hurry",
             "a keyboard user with low vision"};
  }
  users.resize(std::min(users.size(), most_personas));
  for (const std::string& user : users) {
    file_subcard(decision, {.title = shorten("Persona: " + user, limits::title_characters),
                            .errand = Errand::persona});
  }
}

}  // namespace grid::rules
