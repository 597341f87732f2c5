#include "replay/backup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "events/support/text.hpp"
#include "replay/audit/soundness.hpp"
#include "store/upkeep.hpp"

namespace grid::replay {
namespace {

constexpr std::string_view draft_prefix = ".grid-backup-";

/// Has the draft's name, and says which folder holds it.
fs::path note_of_draft(const Home& home, const Home& draft) {
  return home.daemon() / draft.workspace;
}

void discard(const Home& home, const Home& draft) {
  std::error_code stays;
  fs::remove_all(draft.folder(), stays);
  if (!stays) fs::remove(note_of_draft(home, draft), stays);
}

Result<fs::path> usable_folder(const Home& home, const fs::path& wanted) {
  std::error_code error;
  fs::path folder = fs::weakly_canonical(wanted, error);
  if (!wanted.is_absolute() || error) {
    return bad_input("bad_folder", wanted.string() + " cannot be used", "name another folder");
  }
  if (!folder.has_filename()) folder = folder.parent_path();
  if (is_within(folder, real_path(home.folder()))) {
    return bad_input("bad_folder", folder.string() + " is inside the workspace",
                     "name a folder outside it, best on another disk");
  }
  if (is_there(folder) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    return bad_input("folder_not_empty", folder.string() + " is there, and is no empty folder",
                     "name a new folder; a backup replaces nothing");
  }
  return folder;
}

Result<> sync_path(const fs::path& path) {
  if (::fsync(GRID_TRY(open_file(path, O_RDONLY)).get()) == 0) return {};
  return system_failure("write " + path.string());
}

Result<> move_path(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return {};
  return system_failure("create " + to.string());
}

Result<> copy_files(const fs::path& from, const fs::path& to) {
  for (const fs::path& file : paths_in(from)) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes && !is_there(file)) continue;  // The draft of one that was being replaced.
    GRID_TRY(make_folder(to));
    GRID_TRY(replace_file(to / file.filename(), GRID_TRY(bytes)));
  }
  return {};
}

/// Returns the last event of the copy.
Result<Seq> fill(const Home& copy, const store::Log& log, Seq last, const Home& home,
                 const Outlet& outlet) {
  GRID_TRY(store::copy_log(log, last, copy.log()));
  last = GRID_TRY(audit::verify_folder(copy.log(), outlet));
  if (is_there(home.config())) {
    GRID_TRY(replace_file(copy.config(), GRID_TRY(read_file(home.config()))));
  }
  GRID_TRY(copy_files(home.keys(), copy.keys()));
  for (const fs::path& project : paths_in(home.projects())) {
    GRID_TRY(copy_files(project, copy.projects() / project.filename()));
  }
  std::error_code none;
  for (const auto& entry : fs::recursive_directory_iterator(copy.folder(), none)) {
    GRID_TRY(sync_path(entry));
  }
  return last;
}

/// A folder that is there may be a mount point, or a shell's, so it is filled and not replaced.
Result<> put_in_place(const Home& draft, const fs::path& folder) {
  if (draft.root != folder) {
    GRID_TRY(move_path(draft.folder(), folder));
  } else {
    for (const fs::path& part : {draft.config(), draft.projects(), draft.keys(), draft.log()}) {
      if (is_there(part)) GRID_TRY(move_path(part, folder / part.filename()));
    }
  }
  GRID_TRY(sync_path(folder));
  return sync_path(draft.root);
}

}  // namespace

Result<Backup> back_up(const store::Log& log, Seq last, const Home& home, const fs::path& wanted,
                       const Outlet& outlet) {
  const fs::path folder = GRID_TRY(usable_folder(home, wanted));
  const Home draft{is_there(folder) ? folder : folder.parent_path(),
                   std::string(draft_prefix) + hex(random_bytes(4))};
  // A backup is wanted most when the workspace's own disk is full.
  std::ignore = replace_file(note_of_draft(home, draft), draft.root.native(), Durability::synced);
  const auto made = fill(draft, log, last, home, outlet).and_then([&](Seq seq) -> Result<Backup> {
    GRID_TRY(put_in_place(draft, folder));
    return Backup{folder, seq};
  });
  discard(home, draft);
  return made;
}

void discard_unfinished_backups(const Home& home) {
  for (const fs::path& note : paths_in(home.daemon())) {
    const std::string name = note.filename();
    if (!name.starts_with(draft_prefix)) continue;
    if (const auto holder = read_file(note)) discard(home, {*holder, name});
  }
}

}  // namespace grid::replay
