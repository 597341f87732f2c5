#include "rules/transitions/filing.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/transitions/card.hpp"

namespace grid::rules {
namespace {

/// "20261225-143000"
std::string stamp_of(Time time) {
  std::string stamp;
  for (const char character : format_time(time).substr(0, 19)) {
    if (character == 'T') stamp += '-';
    if (character >= '0' && character <= '9') stamp += character;
  }
  return stamp;
}

void name_card(Decision& decision, CardId id, CardFiled& filed) {
  filed.slug = slug_of(filed.title);
  if (!filed.stem.empty()) return;
  const std::string stamp = stamp_of(decision.now());
  const Time since = std::chrono::floor<std::chrono::seconds>(decision.now());
  std::string name = filed.slug;
  while (decision.stem_is_taken(stamp + "_" + name, since)) name += fmt::format("-{}", id);
  filed.stem = stamp + "_" + name;
  if (filed.mission) filed.mission->id = stamp + "-" + name;
}

void drop_unbegun_subcards(Decision& decision) {
  for (const CardId id : open_subcards(decision)) {
    const Card& subcard = *decision.card(id);
    if (!subcard.is_planned || subcard.has_live_tree()) continue;
    decision.on(id, [&] {
      move_card(decision, {.to = Stage::closed,
                           .reason = {"its masterplan has a new plan"},
                           .resolution = Resolution::dropped});
    });
  }
}

}  // namespace

Result<> check_title(const std::string& title) {
  if (title.empty() || title != one_line(title) ||
      count_characters(title) > limits::title_characters) {
    return bad_input("bad_title", "a title is one line of 1 to 60 characters",
                     "say in a few words what should be done");
  }
  return {};
}

CardId file_card(Decision& decision, CardFiled filed) {
  const CardId id = decision.number_a_card();
  name_card(decision, id, filed);
  const Author author = decision.author();
  if (author.kind != AuthorKind::file) filed.author = author.name;
  if (filed.text == CardText{}) filed.text = decision.further_text(id).value_or(CardText{});
  decision.emit(std::move(filed));
  return id;
}

void attach(Decision& decision, const std::vector<Attachment>& attachments) {
  for (const Attachment& attachment : attachments) decision.emit(FileAttached{attachment});
}

void adopt(Decision& decision, CardId parent) {
  const Card& card = decision.card();
  const SubcardAdded added{card.id, card.is_inspector() ? Errand::none : card.errand};
  decision.emit(CardParented{parent});
  if (parent != 0) decision.on(parent, [&] { decision.emit(added); });
}

CardId file_subcard(Decision& decision, CardFiled filed) {
  const CardId master = decision.card().id;
  if (filed.project == 0) filed.project = decision.card().project;
  filed.type = "sub";
  return decision.on(0, [&] {
    const CardId id = file_card(decision, std::move(filed));
    adopt(decision, master);
    return id;
  });
}

std::vector<CardId> file_subcards(Decision& decision, const std::vector<PlannedSubcard>& planned) {
  std::vector<CardId> filed;
  for (const PlannedSubcard& subcard : planned) {
    BlockersSet links;
    for (const std::uint32_t place : subcard.blocked_by) {
      if (place < filed.size()) links.blockers.push_back(filed[place]);
    }
    const ProjectEntry* project = decision.workspace().project_named(subcard.project);
    filed.push_back(file_subcard(decision, {.project = project == nullptr ? 0 : project->id,
                                            .title = subcard.title,
                                            .difficulty = subcard.difficulty,
                                            .text = subcard.text,
                                            .is_planned = true,
                                            .files = subcard.files}));
    decision.on(filed.back(), [&] {
      if (!links.blockers.empty()) decision.emit(std::move(links));
      decision.emit(PlanRecorded{subcard.plan, subcard.stops, Hazard::none, subcard.is_chore});
    });
  }
  return filed;
}

void file_planned_subcards(Decision& decision, const std::vector<PlannedSubcard>& planned) {
  drop_unbegun_subcards(decision);
  file_subcards(decision, planned);
}

void file_forked_parts(Decision& decision, const std::vector<ForkedPart>& parts) {
  std::vector<CardId> filed;
  for (const ForkedPart& part : parts) filed.push_back(file_subcard(decision, part.filed));
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const ForkedPart& part = parts[at];
    BlockersSet links;
    for (const std::uint32_t place : part.blocked_by) links.blockers.push_back(filed.at(place));
    decision.on(filed[at], [&] {
      if (!links.blockers.empty()) decision.emit(std::move(links));
      attach(decision, part.attachments);
      if (part.plan) decision.emit(*part.plan);
    });
  }
}

}  // namespace grid::rules
