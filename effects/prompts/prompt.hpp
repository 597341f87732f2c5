#pragma once
// What an agent is told. Start here.

#include "effects/cards/report.hpp"
#include "effects/prompts/circumstances.hpp"
#include "events/note.hpp"

namespace grid {

inline constexpr std::uint32_t default_context_window = 200'000;

struct Prompt {
  std::string text;
  ContextUse context;
  std::vector<std::uint64_t> learnings;  // That it holds.
  std::optional<Ending> refusal;         // needs_summary or prompt_too_large: it must not be used.
};

/// The prompt of the card's live run. It is self-contained, also where a conversation goes on.
Prompt prompt_for(const rules::Card& card, const Plan& plan, const Circumstances& around,
                  const BlobReader& read);

/// Why a refused prompt is of no use, and what to do about it.
std::string describe_refusal(const Prompt& prompt);

ContextLevel level_of(std::uint32_t tokens, std::uint32_t window);

}  // namespace grid
