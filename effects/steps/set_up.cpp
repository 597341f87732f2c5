// Running the project's set-up in a tree. What it makes or changes is no part of the card's work.

#include <fmt/core.h>

#include <set>

#include "effects/context/confinement.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/git/hooks.hpp"
#include "effects/settings/detect.hpp"
#include "effects/settings/monorepo.hpp"
#include "effects/steps/commands.hpp"
#include "effects/steps/warm/giving.hpp"
#include "effects/steps/warm/recording.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Result<git::Paths> paths_once(const EffectContext& context, const std::string& name,
                              const std::function<Result<git::Paths>()>& find) {
  return context.once(name, [&] { return find().map(git::join_with_nul); }).map(git::split_at_nul);
}

git::Paths new_among(git::Paths paths, const git::Paths& earlier) {
  const std::set<std::string_view> known(earlier.begin(), earlier.end());
  std::erase_if(paths, [&](const std::string& path) { return known.contains(path); });
  return paths;
}

}  // namespace

bool Commands::is_cards_own(const Place& place) const {
  return place.folder == context_.worktree().path;
}

Result<Commands::Before> Commands::look_before_set_up(const Place& place) const {
  const git::Repo& repo = context_.repo();
  Before before{GRID_TRY(paths_once(context_, place.name + "-untracked",
                                    [&] { return git::untracked(repo, place.folder); }))};
  if (!is_cards_own(place)) return before;
  before.edited = GRID_TRY(paths_once(context_, place.name + "-edited",
                                      [&] { return git::edited_files(repo, place.folder); }));
  return before;
}

/// Whether the project ignores them or not.
Result<> Commands::keep_products_out(const Place& place, const Before& before) const {
  const git::Repo& repo = context_.repo();
  return git::keep_out(repo, place.folder,
                       new_among(GRID_TRY(git::untracked(repo, place.folder)), before.untracked));
}

Result<git::Paths> Commands::find_churn(const Place& place, const Before& before) const {
  return new_among(GRID_TRY(git::edited_files(context_.repo(), place.folder)), before.edited);
}

Result<> Commands::put_back(const Paths& churn) {
  if (churn.empty()) return {};
  GRID_TRY(context_.writing(
      [&] { return git::put_files_back(context_.repo(), context_.worktree(), churn, "set-up"); }));
  warning_ = fmt::format(
      "Set-up changed {}, which git tracks. That is no part of the work, and was put back. To keep "
      "such changes, run set-up in your checkout and commit them.",
      printable(list_some(churn, ", ", 10)));
  return {};
}

Failure Commands::set_up_failure(const Place& place, const Ran& ran) const {
  std::string message = fmt::format("{}\n({})", trim(ran.tail), ran.ending);
  const auto links = git::dead_links(context_.repo(), place.folder);
  if (links && !links->empty()) {
    message += printable(fmt::format(
        "\n{} is a link to {}, which a worktree lacks unless .worktreeinclude names that too.",
        links->front().path, links->front().target.string()));
  }
  return failed("setup_failed", std::move(message),
                "fix it, or change it with `gridctl config set setup_command CMD`, then retry");
}

Result<> Commands::recall_set_up(const Place& place) {
  recall(place, {Purpose::setup, GRID_TRY(context_.command(context_.settings().setup_command))});
  return {};
}

/// Returns whether the tree was given an earlier set-up's products. If not, it may begin a
/// recording of its own.
Result<bool> Commands::warm_up(const Place& place, Need need, Recording& recording) const {
  GRID_TRY(warm::undo_unfinished_gift(context_, place.folder));
  GRID_TRY(look_before_set_up(place));
  std::optional<warm::Target> target;
  if (need != Need::always) target = warm::target_at(context_, place.folder).value_or(std::nullopt);
  if (target) {
    const warm::Gift gift = GRID_TRY(warm::give(context_, *target, stop_));
    if (gift == warm::Gift::given) return true;
    // The next card begins where this one did, and not where its work has led.
    const bool is_wanted = gift == warm::Gift::no_entry || is_cards_own(place);
    if (is_wanted && warm::can_record(context_, *target))
      recording = std::make_unique<warm::Recording>(context_, std::move(*target));
  }
  return warm::note_cold(context_, place.folder).map([] { return false; });
}

Result<> Commands::run_set_up(const Place& place, const std::string& command, const Before& before,
                              const Recording& recording) {
  const git::Repo& repo = context_.repo();
  const auto churn = [&] { return find_churn(place, before); };
  Invocation call{Purpose::setup, command};
  if (recording) call.before_start = [&] { recording->watch(); };
  const Result<Ran> ran = run(place, call);
  if (!ran) {
    // The next step would take what a stopped one has left for the work.
    if (is_cards_own(place) && keep_products_out(place, before))
      std::ignore = put_back(churn().value_or(Paths()));
    return Failure(ran.error());
  }

  if (recording) recording->end_watch();
  GRID_TRY(git::release_hooks(repo, place.folder));
  GRID_TRY(git::adopt_hooks(repo, place.folder, own_git_folder(context_, place.folder)));
  GRID_TRY(keep_products_out(place, before));
  if (recording && ran->passed()) {
    if (const Result<> kept = recording->keep(stop_); !kept)
      complain("what set-up made is not kept: " + printable(kept.error().message));
  }
  if (is_cards_own(place))
    GRID_TRY(put_back(GRID_TRY(paths_once(context_, place.name + "-churn", churn))));
  if (!ran->passed()) return set_up_failure(place, *ran);
  return {};
}

Result<> Commands::set_up(const Place& place, Need need) {
  const std::string command = GRID_TRY(context_.command(context_.settings().setup_command));
  if (command.empty()) return {};
  const git::Repo& repo = context_.repo();
  const fs::path stamp = GRID_TRY(git::notes_folder(repo, place.folder)) / "set-up";
  const Paths parts = GRID_TRY(project_folders(repo, place.folder));
  const std::string where = runs_elsewhere(context_) ? "on a runner" : "";
  const auto inputs = [&] {
    return hex(sha256({command, dependency_digest(place.folder, parts), where}));
  };
  const std::string is_due =
      GRID_TRY(context_.once(place.name + "-is-due", [&]() -> Result<std::string> {
        return need != Need::always && read_file(stamp).value_or("") == inputs() ? "no" : "yes";
      }));
  if (is_due == "no") return {};

  Recording recording;  // A repetition has none, since it has not seen the job begin.
  const std::string is_warm = GRID_TRY(context_.once(place.name + "-is-warm", [&] {
    return warm_up(place, need, recording).map([](bool is_given) {
      return std::string(is_given ? "yes" : "no");
    });
  }));
  const Before before = GRID_TRY(look_before_set_up(place));
  GRID_TRY(is_warm == "yes" ? keep_products_out(place, before)
                            : run_set_up(place, command, before, recording));
  return replace_file(stamp, inputs());
}

}  // namespace grid
