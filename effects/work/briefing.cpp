#include "effects/work/briefing.hpp"

#include "events/schema/events.codec.hpp"

namespace grid {
namespace {

fs::path note_of(const Bench& bench) {
  return bench.folder() / "briefing";
}

RunLaunched noted(const Bench& bench) {
  const Result<std::string> bytes = read_file(note_of(bench));
  try {
    return bytes ? decode<RunLaunched>(*bytes) : RunLaunched{};
  } catch (const std::exception&) {
    return {};  // A lost measure is no reason to lose the run.
  }
}

}  // namespace

Result<Prompt> brief(const Bench& bench) {
  const Site& site = bench.site();
  const rules::Card& card = bench.card();
  if (card.run->intent.role == Role::deliverer) {
    GRID_TRY(bench.command(card.settings().deliver_instructions));
  }
  const Plan plan = bench.plan().value_or(Plan{});
  Circumstances around = circumstances_of(bench.world(), card, site.home.cards());
  around.type_prompt = GRID_TRY(site.settings.type_prompt(card.type));
  around.learnings = learnings_for(bench.world(), card, plan, *site.recall, site.read);
  Prompt prompt = prompt_for(card, plan, around, site.read);
  if (prompt.refusal) return prompt;
  GRID_TRY(make_folder(bench.folder()));
  const RunLaunched measure{.context = prompt.context, .learnings = prompt.learnings};
  GRID_TRY(replace_file(note_of(bench), encode(measure)));
  return prompt;
}

RunLaunched launch_of(const Bench& bench, Blob prompt) {
  RunLaunched launch = noted(bench);
  launch.run = bench.card().run->intent.run;
  launch.prompt = std::move(prompt);
  launch.grid_version = grid_version();
  return launch;
}

}  // namespace grid
