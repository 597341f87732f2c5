// Lists of cards.

#include "events/schema/rpc.codec.hpp"
#include "events/support/text.hpp"
#include "rules/policy/types.hpp"
#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// Small enough to fit into a socket's buffer, and for its memory to be used again.
constexpr std::size_t cards_per_piece = 128;

/// A client with a sink is sent the list as encoded CardLists, and only the rest in the reply.
class Pieces {
 public:
  explicit Pieces(const Outlet& outlet) : outlet_(outlet) {}

  Result<> add(CardView card) {
    unsent_.cards.push_back(std::move(card));
    if (unsent_.cards.size() != cards_per_piece) return {};
    const Result<> sent = outlet_.write(encode(unsent_));
    if (sent) unsent_.cards.clear();
    return sent || sent.error().code == "no_sink" ? Result<>{} : sent;
  }

  CardList rest() && { return std::move(unsent_); }

 private:
  const Outlet& outlet_;
  CardList unsent_;
};

std::vector<std::string> words_to_find(std::string_view search) {
  const std::string folded = fold_case(one_line(search));
  if (folded.empty()) return {};
  const std::vector<std::string_view> words = split(folded, ' ');
  return {words.begin(), words.end()};
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const ListRequest& ask, TextIndex& index) {
  const auto project = GRID_TRY(context.project_if_any());
  if (project) GRID_TRY(context.require_settings(*project));
  if (ask.to_land) return CardList{cards_to_land(context, project)};
  const rules::World& world = context.world;
  const std::string type =
      ask.type.empty() ? "" : GRID_TRY(rules::find_type(world.workspace(), ask.type)).name;
  const std::vector<std::string> words = words_to_find(ask.search);
  TextIndex empty;  // What is kept of the present says nothing about the past.
  TextIndex& texts = context.is_present() ? index : empty;
  if (context.is_present() && !words.empty()) texts.catch_up(world);

  const auto fits = [&](const rules::Card& card) {
    return (!project || rules::shows_in(world, card, *project)) &&
           (type.empty() || card.type == type) && rules::is_listed(ask, world, card) &&
           (words.empty() || texts.mentions(card, words, context.read));
  };
  Pieces pieces(context.outlet);
  Result<> sent;
  const auto consider = [&](const rules::Card& card) {
    if (sent && fits(card)) sent = pieces.add(context.view(card));
  };
  if (rules::lists_closed_cards(ask)) {
    world.each_card(consider);
  } else {
    for (const rules::Card* card : world.cards_in_memory()) consider(*card);
  }
  GRID_TRY(std::move(sent));
  return std::move(pieces).rest();
}

}  // namespace grid::server
