#pragma once
// Queries of a world, be it the present one or an earlier.

#include "events/note.hpp"
#include "events/schema/rpc.hpp"
#include "events/support/error.hpp"
#include "rules/state/world.hpp"

namespace grid::rules {

/// By number, file stem, mission id, or a slug's start that fits only one card.
Result<CardId> find_card(const World& world, std::string_view ref);

/// The card whose checkpoint an answer to this one means: a masterplan stands for its one subcard
/// that waits.
Result<CardId> find_waiting(const World& world, CardId id);

/// The card that `ref` names by its number, which needs no world.
std::optional<CardId> number_in(std::string_view ref);

VerificationView view_of(const Verification& found, const BlobReader& read);
/// The major and critical ones, of earlier reviews too.
std::vector<FindingView> unfixed_findings(const Card& card, const BlobReader& read);

// These are under the workspace's folder of cards.
std::string file_of(const World& world, const Card& card);
std::string file_of(const World& world, const Label& card);
std::string attachments_of(const World& world, const Card& card);

/// All but the body and the drift. Paths are under `cards_folder`.
CardView view_of(const World& world, const Card& card, const std::string& cards_folder,
                 const BlobReader& read);

/// Its mission's policy keeps it off the board; with `for_good`, also from `card list --all`.
bool is_hidden(const World& world, const Card& card, bool for_good = false);

/// A project also shows what its masterplans have under way in others.
bool shows_in(const World& world, const Card& card, ProjectId project);
/// Whether a list shows it, by all but the type and the words, which have to be looked up first.
bool is_listed(const ListRequest& ask, const World& world, const Card& card);

/// Whether a card that is no longer in memory could be.
bool lists_closed_cards(const ListRequest& ask);

}  // namespace grid::rules
