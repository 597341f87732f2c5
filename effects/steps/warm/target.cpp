#include "effects/steps/warm/target.hpp"

#include <algorithm>

#include "effects/context/confinement.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/git/parts/kept_out.hpp"
#include "effects/settings/detect.hpp"
#include "effects/settings/monorepo.hpp"
#include "effects/steps/check/trial_runner.hpp"
#include "effects/steps/warm/inputs.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid::warm {
namespace {

/// Is there once a set-up has begun, and holds the key if the tree is warm.
constexpr const char* warmth_note = "warmth";

Result<bool> may_be_warm(const EffectContext& context, const fs::path& folder) {
  if (runs_elsewhere(context)) return false;
  // What is deployed may carry its commit's name, which a set-up learns from git unseen.
  if (!context.settings().warm_trees || context.card().is_in(StepKind::deploy)) return false;
  const std::string command = GRID_TRY(context.command(context.settings().setup_command));
  return !is_for_one_card(command) && !is_there(folder / ".gitmodules");
}

Result<std::string> key_for(const EffectContext& context, const Target& target) {
  const fs::path& folder = target.folder;
  std::string parts = GRID_TRY(describe_set_up(context));
  parts += dependency_digest(folder, GRID_TRY(project_folders(context.repo(), folder)));
  // Such as .npmrc, which changes a set-up by being there at all.
  for (const std::string& name : names_in(folder)) {
    if (name.starts_with('.') && name != ".git" && is_file(folder / name))
      parts += sha256({name, "/", digest_at(folder, name)});
  }
  // Without a sandbox it may have left something that a restart of the machine ends.
  if (target.home.empty()) parts += os::boot_id();
  return hex(sha256({parts}));
}

}  // namespace

bool is_for_one_card(std::string_view code) {
  return code.find("GRID_CARD") != std::string_view::npos;
}

Result<std::optional<Target>> target_at(const EffectContext& context, const fs::path& folder) {
  const git::Repo& repo = context.repo();
  if (!GRID_TRY(may_be_warm(context, folder))) return std::nullopt;
  Target target{folder, GRID_TRY(git::notes_folder(repo, folder)), sandbox_home(context, folder)};
  if (is_there(target.notes / warmth_note) || !GRID_TRY(git::edited_files(repo, folder)).empty())
    return std::nullopt;
  target.copied_in = GRID_TRY(git::read_paths(repo, folder, {"ls-files", "-z", "--others"}));
  const git::KeptOut kept = GRID_TRY(git::KeptOut::of(GRID_TRY(git::enter(repo, folder))));
  const auto is_copied_in = [&](const std::string& path) { return kept.covers(path); };
  if (!std::all_of(target.copied_in.begin(), target.copied_in.end(), is_copied_in))
    return std::nullopt;
  target.key = GRID_TRY(key_for(context, target));
  return target;
}

Result<std::string> key_given_to(const EffectContext& context, const fs::path& folder) {
  return read_file(GRID_TRY(git::notes_folder(context.repo(), folder)) / warmth_note).value_or("");
}

Result<> note_given(const Target& target) {
  return replace_file(target.notes / warmth_note, target.key);
}

Result<> note_cold(const EffectContext& context, const fs::path& folder) {
  const fs::path home = sandbox_home(context, folder);
  if (!home.empty() && entry_in_home(home)) GRID_TRY(replace_file(home / home_use_note, ""));
  return replace_file(GRID_TRY(git::notes_folder(context.repo(), folder)) / warmth_note, "");
}

std::optional<std::string> entry_in_home(const fs::path& home) {
  if (!is_there(home / home_use_note)) return std::nullopt;
  return read_file(home / home_use_note).value_or("");
}

}  // namespace grid::warm
