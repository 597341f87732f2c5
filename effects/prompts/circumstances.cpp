#include "effects/prompts/circumstances.hpp"

#include <fmt/core.h>

#include "effects/prompts/card_sections.hpp"
#include "rules/capture/words.hpp"
#include "rules/queries/cards.hpp"
#include "rules/stages/attempts.hpp"

namespace grid {
namespace {

constexpr std::size_t most_related = 20;

bool points_at(const rules::Card& card, CardId other) {
  return card.follows == other || contains(card.blocked_by, other);
}

/// A subcard's work is its masterplan's.
bool has_unmerged_work(const rules::Card& card) {
  const rules::Progress& progress = card.progress;
  if (!card.is_open()) return rules::may_land(card);
  return card.delivers_itself() && !card.branch().empty() && progress.reported && !progress.landed;
}

/// Linked cards first, then by the likeness of their titles, then work in progress, then the
/// newest.
std::vector<const rules::Card*> related_to(const rules::World& world, const rules::Card& card,
                                           const std::function<bool(const rules::Card&)>& counts) {
  using Nearness = std::tuple<bool, double, bool, CardId>;
  const rules::Terms terms = rules::terms_of(card.title);
  std::vector<Nearness> ranked;
  for (const rules::Card* at_hand : world.cards_in_memory()) {
    const rules::Card& other = *at_hand;
    const CardId id = other.id;
    if (id == card.id || other.parent == card.id || !counts(other)) continue;
    const bool is_linked = points_at(card, id) || points_at(other, card.id);
    if (!is_linked && (other.project != card.project || other.is_idea)) continue;
    ranked.emplace_back(is_linked, rules::likeness(terms, rules::terms_of(other.title)),
                        other.is_active(), id);
  }
  std::sort(ranked.rbegin(), ranked.rend());
  ranked.resize(std::min(ranked.size(), most_related));
  std::vector<const rules::Card*> related;
  for (const Nearness& nearness : ranked) related.push_back(world.card(std::get<3>(nearness)));
  return related;
}

void add_projects(Circumstances& found, const rules::World& world, const rules::Card& card) {
  for (const rules::ProjectEntry& entry : world.workspace().projects) {
    if (entry.id == card.project) continue;
    found.project_names[entry.id] = entry.name;
    if (entry.has_a_folder() && world.project(entry.id)->settings)
      found.other_projects.push_back(entry.name);
  }
}

}  // namespace

Circumstances circumstances_of(const rules::World& world, const rules::Card& card,
                               const std::string& cards_folder) {
  const rules::Card& original = rules::original_of(world, card);
  Circumstances found{.masterplan = world.card(original.parent)};
  if (card.is_attempt()) found.original = &original;
  for (const CardId id : world.card(card.head())->subcards) {
    const rules::Card* subcard = world.card(id);
    if (id != original.id && subcard->is_part() && !subcard->is_deleted())
      found.subcards.push_back(subcard);
  }
  if (card.progress.contest.is_tied()) {
    for (const CardId id : rules::best_attempts(world, card)) found.tied.push_back(world.card(id));
  }
  add_projects(found, world, card);
  if (card.stage == Stage::prepare) {
    found.related = related_to(world, card, &rules::Card::is_open);
    found.unmerged = related_to(world, card, [&](const rules::Card& other) {
      return other.project == card.project && has_unmerged_work(other);
    });
  }
  if (const auto& gaps = card.progress.waves.gaps) found.stuck = world.card(gaps->card);
  const rules::Card& head = found.masterplan != nullptr ? *found.masterplan : card;
  if (head.errand == Errand::refine) found.inspected = world.card(head.follows);
  if (card.run) {
    found.account = world.workspace().account(card.run->intent.account);
    if (found.account != nullptr) found.context_window = found.account->context_window;
  }
  for (const rules::Card* owner : {&original, found.masterplan, world.card(original.run_of)}) {
    if (owner == nullptr) continue;
    for (const Attachment& attachment : owner->attachments) {
      found.attachments.push_back(fmt::format(
          "{}/{}/{}", cards_folder, rules::attachments_of(world, *owner), attachment.name));
    }
  }
  return found;
}

std::vector<Recalled> learnings_for(const rules::World& world, const rules::Card& card,
                                    const Plan& plan, Recall& recall, const BlobReader& read) {
  const Role seat = rules::base_role(card.run->intent.role);
  if (seat != Role::planner && seat != Role::executor) return {};
  const Occasion occasion{card.project, goal_of(card, read), card.run->since};
  if (seat == Role::planner) return recall.for_planner(world, occasion, read);
  std::vector<std::string> files = files_of(plan);
  files.insert(files.end(), card.files.begin(), card.files.end());
  for (const Artifact& artifact : plan.artifacts) files.push_back(artifact.path);
  for (const rules::NamedFile& named : rules::files_in(occasion.goal)) files.push_back(named.path);
  return recall.for_executor(world, occasion, files, read);
}

}  // namespace grid
