#include "effects/upkeep/leftovers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "effects/git/parts/refs.hpp"
#include "effects/platform/paths.hpp"
#include "effects/runners/local_job.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Result<> move_into(const fs::path& folder, const fs::path& path) {
  GRID_TRY(make_folder(folder));
  if (std::rename(path.c_str(), (folder / path.filename()).c_str()) == 0) return {};
  return system_failure(fmt::format("move {} to {}", path.string(), folder.string()));
}

/// Each takes the other's name, in one step that is durable on return.
Result<> exchange_logs(const fs::path& one, const fs::path& other) {
  if (!os::exchange_names(one, other)) {
    return system_failure("exchange " + one.string() + " and " + other.string());
  }
  for (const fs::path& parent : {one.parent_path(), other.parent_path()}) {
    if (const auto opened = open_file(parent, O_RDONLY)) ::fsync(opened->get());
  }
  return {};
}

Result<> disown_refs(const git::Repo& repo, const git::Owner& owner, const std::string& name) {
  const std::string own = git::refs_of(owner);
  git::Refs refs = git::refs_under(GRID_TRY(git::list_refs(repo, {own})), own);
  std::erase_if(refs, [](const git::Ref& ref) { return ref.name.starts_with("earlier/"); });
  if (refs.empty()) return {};
  git::Transaction transaction;
  for (const git::Ref& ref : refs) {
    transaction.set(fmt::format("{}earlier/{}/{}", own, name, ref.name), ref.commit);
    transaction.remove(own + ref.name, ref.commit);
  }
  return transaction.apply(repo);
}

}  // namespace

Result<> set_leftovers_aside(const Home& home, const rules::World& kept, const fs::path& aside) {
  for (const fs::path& folder : paths_in(home.runs())) {
    const auto run = parse_count(folder.filename().native());
    if (!run || *run <= kept.ledger().last_run) continue;
    end_job_in(folder);  // No daemon would watch it, and its worktree may be given to another.
    GRID_TRY(move_into(aside / home.runs().filename(), folder));
  }
  // They may hold the only copy of what was written last. The daemon writes them again.
  if (is_there(home.cards())) GRID_TRY(move_into(aside, home.cards()));
  return exchange_logs(aside / "log", home.log());
}

Result<> start_afresh(const EffectContext& context) {
  // Once only, since a repetition of the step would find the card's own.
  GRID_TRY(context.once("afresh", [&]() -> Result<std::string> {
    GRID_TRY(context.writing(
        [&] { return disown_refs(context.repo(), context.worktree().owner, context.token()); }));
    return "";
  }));
  return {};
}

}  // namespace grid
