#include "effects/prompts/context_gate.hpp"

#include <algorithm>

namespace grid {
namespace {

// Percent of the window.
constexpr std::size_t warning_from = 80;
constexpr std::size_t compression_from = 90;
constexpr std::size_t emergency_from = 95;
constexpr std::size_t left_by_emergency = 60;

constexpr std::size_t shortest_passage = 2000;  // In bytes. Less would say too little.

constexpr std::array expendable{Priority::routine, Priority::progress, Priority::change};
constexpr std::array history{Priority::failure, Priority::decision, Priority::checkpoint};

std::uint32_t tokens_in(std::size_t bytes) {
  return static_cast<std::uint32_t>((bytes + bytes_per_token - 1) / bytes_per_token);
}

/// The most bytes that are under that share of the window.
std::size_t bytes_under(std::size_t percent, std::size_t window) {
  return (window * percent - 1) / 100 * bytes_per_token;
}

/// The greatest length at which shortening them all saves `excess`, or else the shortest allowed.
std::size_t length_that_saves(const std::vector<Passage*>& passages, std::size_t excess) {
  std::size_t enough = shortest_passage;
  std::size_t too_long = enough;
  for (const Passage* passage : passages) too_long = std::max(too_long, passage->text.size());
  while (enough + 1 < too_long) {
    const std::size_t length = (enough + too_long) / 2;
    std::size_t saved = 0;
    for (const Passage* passage : passages) {
      saved += passage->text.size() - std::min(passage->text.size(), length);
    }
    (saved >= excess ? enough : too_long) = length;
  }
  return enough;
}

/// The longest are shortened before any is dropped, and the oldest are dropped first.
void cut(const std::vector<Passage*>& passages, std::size_t excess) {
  const std::size_t length = length_that_saves(passages, excess);
  std::size_t saved = 0;
  for (Passage* passage : passages) {
    const std::size_t before = passage->text.size();
    shorten(*passage, length);
    saved += before - passage->text.size();
  }
  for (Passage* passage : passages) {
    if (saved >= excess) return;
    passage->is_dropped = true;
    saved += passage->lead.size() + passage->text.size();
  }
}

void compress(Draft& draft, const std::array<Priority, 3>& priorities, std::size_t most_bytes) {
  for (const Priority priority : priorities) {
    for (auto rest = draft.passages_of(priority); !rest.empty();
         rest = draft.passages_of(priority)) {
      const std::size_t size = draft.render().size();
      if (size <= most_bytes) return;
      cut(rest, size - most_bytes);
    }
  }
}

/// The window was too small for the work, whatever the prompt's own share of it.
void make_room_for_work(Draft& draft) {
  for (const Priority priority : {Priority::routine, Priority::progress}) {
    for (Passage* passage : draft.passages_of(priority)) passage->is_dropped = true;
  }
  for (const Priority priority : {Priority::change, Priority::failure}) {
    for (Passage* passage : draft.passages_of(priority)) shorten(*passage, shortest_passage);
  }
}

/// Of a draft that fills the window although all that is expendable has gone.
std::optional<Ending> cut_history(Draft& draft, const Room& room) {
  const std::size_t most = bytes_under(100, room.window);
  Draft bare = draft;
  compress(bare, history, 0);
  const std::size_t least = bare.render().size();
  if (least > most) {
    draft = std::move(bare);
    return Ending::prompt_too_large;
  }
  if (!room.may_cut_history) return Ending::needs_summary;
  // The history and the agent share what the essentials leave.
  compress(draft, history, std::max(bytes_under(warning_from, room.window), (least + most) / 2));
  return std::nullopt;
}

std::vector<std::uint64_t> learnings_in(Draft& draft) {
  std::vector<std::uint64_t> ids;
  for (const Priority priority : expendable) {
    for (const Passage* passage : draft.passages_of(priority)) {
      if (passage->learning != 0) ids.push_back(passage->learning);
    }
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace

ContextLevel level_of(std::uint32_t tokens, std::uint32_t window) {
  const std::size_t percent = std::size_t{tokens} * 100 / window;
  if (percent >= emergency_from) return ContextLevel::emergency;
  if (percent >= compression_from) return ContextLevel::compressed;
  return percent >= warning_from ? ContextLevel::warning : ContextLevel::normal;
}

Prompt fit(Draft draft, const Room& room) {
  Prompt prompt{.context = {.window = room.window}};
  ContextUse& use = prompt.context;
  use.tokens_before = tokens_in(draft.render().size());
  use.level = level_of(use.tokens_before, room.window);
  if (room.has_overflowed) {
    use.level = ContextLevel::emergency;
    make_room_for_work(draft);
  }
  if (use.level >= ContextLevel::compressed) {
    const bool is_hard = use.level == ContextLevel::emergency;
    compress(draft, expendable,
             bytes_under(is_hard ? left_by_emergency : warning_from, room.window));
    if (tokens_in(draft.render().size()) >= room.window) prompt.refusal = cut_history(draft, room);
  }
  prompt.text = draft.render();
  use.tokens = tokens_in(prompt.text.size());
  use.left_out = draft.left_out();
  prompt.learnings = learnings_in(draft);
  return prompt;
}

}  // namespace grid
