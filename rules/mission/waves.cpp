#include "rules/mission/waves.hpp"

#include <fmt/core.h>

#include <limits>

#include "rules/board/blockers.hpp"
#include "rules/board/family.hpp"
#include "rules/card/acts.hpp"

namespace grid::rules {
namespace {

struct Standing {
  std::uint32_t wave = 1;
  bool is_blocked = false;
  bool is_stuck = false;  // It waits for a person or a card outside, or for one that does.
};

class Standings {
 public:
  explicit Standings(Turn& turn) : turn_(turn) {}

  // Cycles of blockers are refused, so this ends.
  // NOLINTNEXTLINE(misc-no-recursion)
  Standing of(CardId id) {
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    const Card& card = *turn_.neighbour(id);
    Standing standing{.is_stuck = card.checkpoint && !card.is_busy()};
    for (const CardId other : card.blocked_by) {
      const Card& blocker = *turn_.neighbour(other);
      const bool is_sibling = blocker.parent == card.parent;
      const Standing behind = is_sibling ? of(other) : Standing{.wave = 0, .is_stuck = true};
      standing.wave = std::max(standing.wave, behind.wave + 1);
      standing.is_blocked |= holds_others_up(blocker);
      standing.is_stuck |= holds_others_up(blocker) && behind.is_stuck;
    }
    return known_[id] = standing;
  }

 private:
  Turn& turn_;
  std::map<CardId, Standing> known_;
};

bool share_a_file(const Card& one, const Card& other) {
  return std::find_first_of(one.files.begin(), one.files.end(), other.files.begin(),
                            other.files.end()) != one.files.end();
}

/// The last wave of which no subcard is open.
std::uint32_t last_finished(Turn& turn) {
  std::uint32_t last = 0;
  std::uint32_t first_open = std::numeric_limits<std::uint32_t>::max();
  for (const auto& [id, wave] : waves_of(turn)) {
    last = std::max(last, wave);
    if (turn.neighbour(id)->is_open()) first_open = std::min(first_open, wave);
  }
  return std::min(last, first_open - 1);
}

/// The open subcards that nothing but their turn holds up, by wave.
std::vector<std::pair<std::uint32_t, const Card*>> candidates(Turn& turn, bool is_eager) {
  Standings standings(turn);
  std::uint32_t current = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::pair<std::uint32_t, const Card*>> ready;
  for (const CardId id : open_subcards(turn)) {
    const Card& subcard = *turn.neighbour(id);
    const Standing standing = standings.of(id);
    if (standing.is_stuck || subcard.stage != Stage::doing) continue;
    current = std::min(current, standing.wave);
    const Waves& own = subcard.progress.waves;
    if (!standing.is_blocked && !own.released && !own.escalated && !subcard.checkpoint) {
      ready.emplace_back(standing.wave, &subcard);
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

Due release(Turn& turn, const Policy& policy) {
  std::vector<const Card*> going;
  for (const CardId id : open_subcards(turn)) {
    // One that has been given a blocker since would keep that from ever having its turn.
    const Card& subcard = *turn.neighbour(id);
    const auto is_blocked = [&] {
      return !turn.on(id, [&] { return open_blockers(turn); }).empty();
    };
    if (subcard.progress.waves.released && (subcard.is_busy() || !is_blocked()))
      going.push_back(&subcard);
  }
  Elsewhere releases;
  for (const auto& candidate : candidates(turn, policy.eager)) {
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

std::map<CardId, std::uint32_t> waves_of(Turn& turn) {
  Standings standings(turn);
  std::map<CardId, std::uint32_t> waves;
  for (const CardId id : turn.card().subcards) {
    const Card& subcard = *turn.neighbour(id);
    if (!subcard.is_deleted() && !subcard.is_inspector()) waves[id] = standings.of(id).wave;
  }
  return waves;
}

std::uint32_t wave_of(Turn& turn) {
  return turn.card().is_inspector() ? 0 : Standings(turn).of(turn.card().id).wave;
}

Due run_waves(Turn& turn) {
  const Card& master = turn.card();
  const Waves& waves = master.progress.waves;
  if (waves.finished_unseen) {
    const std::string text =
        fmt::format("Wave {} is finished, and is on the masterplan's branch. Approve to go on.",
                    waves.finished);
    return numbered(
        master,
        {.kind = CheckpointKind::human_verify, .subject = Subject::wave, .message = {text}});
  }
  if (const std::uint32_t finished = last_finished(turn); finished > waves.finished) {
    return WaveFinished{finished, master.mission && master.mission->mode != Mode::autopilot};
  }
  return release(turn, master.mission ? master.mission->policy : Policy{});
}

}  // namespace grid::rules
