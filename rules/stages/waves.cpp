#include "rules/stages/waves.hpp"

#include <fmt/core.h>
#include <limits>

#include "rules/policy/checkpoints.hpp"
#include "rules/stages/blockers.hpp"

namespace grid::rules {
namespace {

struct WavePosition {
  std::uint32_t wave = 1;
  bool is_blocked = false;
  bool is_stuck = false;  // It waits for a person or a card outside, or for one that does.
};

class WavePositions {
 public:
  explicit WavePositions(Decision& decision) : turn_(decision) {}

  // Cycles of blockers are refused, so this ends.
  // NOLINTNEXTLINE(misc-no-recursion)
  WavePosition of(CardId id) {
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    const Card& card = *turn_.card(id);
    WavePosition position{.is_stuck = card.checkpoint && !card.is_busy()};
    for (const CardId other : card.blocked_by) {
      const Card& blocker = *turn_.card(other);
      const bool is_sibling = blocker.parent == card.parent;
      const WavePosition behind =
          is_sibling ? of(other) : WavePosition{.wave = 0, .is_stuck = true};
      position.wave = std::max(position.wave, behind.wave + 1);
      position.is_blocked |= holds_others_up(blocker);
      position.is_stuck |= holds_others_up(blocker) && behind.is_stuck;
    }
    return known_[id] = position;
  }

 private:
  Decision& turn_;
  std::map<CardId, WavePosition> known_;
};

bool share_a_file(const Card& one, const Card& other) {
  return one.project == other.project &&
         std::find_first_of(one.files.begin(), one.files.end(), other.files.begin(),
                            other.files.end()) != one.files.end();
}

/// The last wave of which no subcard is open.
std::uint32_t last_finished(Decision& decision) {
  std::uint32_t last = 0;
  std::uint32_t first_open = std::numeric_limits<std::uint32_t>::max();
  for (const auto& [id, wave] : waves_of(decision)) {
    last = std::max(last, wave);
    if (decision.card(id)->is_open()) first_open = std::min(first_open, wave);
  }
  return std::min(last, first_open - 1);
}

/// The open subcards that nothing but their turn holds up, by wave.
std::vector<std::pair<std::uint32_t, const Card*>> candidates(Decision& decision, bool is_eager) {
  WavePositions positions(decision);
  std::uint32_t current = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::pair<std::uint32_t, const Card*>> ready;
  for (const CardId id : open_subcards(decision)) {
    const Card& subcard = *decision.card(id);
    if (!subcard.is_part()) continue;
    const WavePosition position = positions.of(id);
    if (position.is_stuck || subcard.stage != Stage::doing) continue;
    current = std::min(current, position.wave);
    const Waves& own = subcard.progress.waves;
    if (!position.is_blocked && !own.released && !own.escalated && !subcard.checkpoint) {
      ready.emplace_back(position.wave, &subcard);
    }
  }
  // One that has begun goes on, whichever wave has been taken up again meanwhile.
  std::erase_if(ready, [&](const auto& one) {
    return !is_eager && one.first > current && !one.second->tree;
  });
  std::stable_sort(ready.begin(), ready.end(),
                   [](const auto& one, const auto& other) { return one.first < other.first; });
  return ready;
}

Due release(Decision& decision, const Policy& policy) {
  std::vector<const Card*> going;
  for (const CardId id : open_subcards(decision)) {
    // One that has been given a blocker since would keep that from ever having its turn.
    const Card& subcard = *decision.card(id);
    const auto is_blocked = [&] {
      return !decision.on(id, [&] { return open_blockers(decision); }).empty();
    };
    if (subcard.progress.waves.released && (subcard.is_busy() || !is_blocked()))
      going.push_back(&subcard);
  }
  Elsewhere releases;
  for (const auto& candidate : candidates(decision, policy.eager)) {
    if (policy.parallel != 0 && going.size() >= policy.parallel) break;
    const Card& subcard = *candidate.second;
    const auto collides = [&](const Card* other) { return share_a_file(subcard, *other); };
    if (std::any_of(going.begin(), going.end(), collides)) continue;
    going.push_back(&subcard);
    releases.events.emplace_back(subcard.id, SubcardReleased{candidate.first});
  }
  if (releases.events.empty()) return {};
  return releases;
}

}  // namespace

std::map<CardId, std::uint32_t> waves_of(Decision& decision) {
  WavePositions positions(decision);
  std::map<CardId, std::uint32_t> waves;
  for (const CardId id : decision.card().subcards) {
    const Card& subcard = *decision.card(id);
    if (!subcard.is_deleted() && subcard.is_part() && !subcard.is_inspector())
      waves[id] = positions.of(id).wave;
  }
  return waves;
}

std::uint32_t wave_of(Decision& decision) {
  const Card& card = original_of(decision, decision.card());
  return card.is_part() && !card.is_inspector() ? WavePositions(decision).of(card.id).wave : 0;
}

Due run_waves(Decision& decision) {
  const Card& master = decision.card();
  const Waves& waves = master.progress.waves;
  if (waves.finished_unseen) {
    const std::string text =
        fmt::format("Wave {} is finished, and is on the masterplan's branch. Approve to go on.",
                    waves.finished);
    return numbered(
        master,
        {.kind = CheckpointKind::human_verify, .subject = Subject::wave, .message = {text}});
  }
  if (const std::uint32_t finished = last_finished(decision); finished > waves.finished) {
    return WaveFinished{finished, master.mission && master.mission->mode != Mode::autopilot};
  }
  return release(decision, master.mission ? master.mission->policy : Policy{});
}

}  // namespace grid::rules
