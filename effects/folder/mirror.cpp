#include "effects/folder/mirror.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "effects/folder/attachments.hpp"
#include "effects/folder/disk.hpp"
#include "effects/folder/keys.hpp"
#include "effects/folder/save.hpp"
#include "events/support/encoding.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"

namespace grid {
namespace {

using Next = Mirror::Next;

fs::path attachments_beside(fs::path file) {
  return file.replace_extension(".files");
}

/// One look at one card's file.
class Reflection {
 public:
  Reflection(Mirror& mirror, CardId id)
      : mirror_(mirror),
        id_(id),
        noted_(read_written(mirror.cards, card())),
        written_(noted_.value_or(Written{.file = rules::file_of(mirror.world, card())})) {}

  Result<Next> reflect(bool has_waited) {
    if (card().is_deleted()) return noted_ ? remove() : Next::rest;
    GRID_TRY(follow_move());
    seen_ = look_at(path());
    if (seen_.kind == Sight::Kind::being_written) return Next::rest;
    if (seen_.is_blank() && noted_ && !has_waited) return Next::await_save;

    const bool is_readable = GRID_TRY(read());
    GRID_TRY(write_attachments(attachments_beside(path()), mirror_.log, card(), written_));
    const bool is_done = !is_readable || is_current() || GRID_TRY(write());
    if (noted_ != written_) GRID_TRY(note_written(mirror_.cards, card(), written_));
    return is_done && written_.file == rules::file_of(mirror_.world, card()) ? Next::rest
                                                                             : Next::again;
  }

 private:
  const rules::Card& card() const { return *mirror_.world.card(id_); }
  const std::string& project() const {
    return mirror_.world.workspace().project(card().project).name;
  }
  fs::path path() const { return mirror_.cards / written_.file; }
  bool is_grids(const Sight& sight) const {
    return sight.is_blank() || digest_of(sight.bytes) == written_.digest;
  }
  bool is_marked_broken() const { return card().last_save && card().last_save->is_broken; }

  /// The log has been restored or repaired, so the file may be all that is left of a later text.
  bool is_ahead_of_log(Seq rev) const {
    return rev > card().file_seq && (!noted_ || written_.rev > card().file_seq);
  }

  bool is_current() const {
    return written_.rev == card().file_seq && written_.project == project() &&
           digest_of(seen_.bytes) == written_.digest;
  }

  Result<Next> remove() {
    seen_ = look_at(path());
    if (seen_.kind == Sight::Kind::being_written) return Next::rest;
    if (seen_.kind == Sight::Kind::unreadable) {
      move_file(path(), path().concat(".edited"));
    } else {
      if (!is_grids(seen_) || is_ahead_of_log(written_.rev))
        GRID_TRY(keep_beside(path(), seen_.bytes));
      GRID_TRY(clear_up(""));
      if (!GRID_TRY(replace_if_unchanged(path(), seen_, std::nullopt))) return Next::again;
    }
    remove_attachments(attachments_beside(path()), card(), written_);
    forget_written(mirror_.cards, card());
    return Next::rest;
  }

  /// To another project, or with its project's new name.
  Result<> follow_move() {
    const fs::path from = path();
    const std::string file = rules::file_of(mirror_.world, card());
    if (file == written_.file) return {};
    const fs::path to = mirror_.cards / file;
    GRID_TRY(make_folder(to.parent_path()));
    move_file(attachments_beside(from), attachments_beside(to));
    if (!move_file(from, to) && errno != ENOENT) {
      if (errno != EEXIST) return system_failure("move " + from.string());
      const Sight left = look_at(from);
      if (is_grids(left)) GRID_TRY(replace_if_unchanged(from, left, std::nullopt));
    }
    if (mirror_.world.workspace().project_named(from.parent_path().filename().string()) == nullptr)
      ::rmdir(from.parent_path().c_str());
    written_.file = file;
    noted_ = written_;
    return note_written(mirror_.cards, card(), written_);
  }

  /// Brings the log up to date with the file. False if that cannot be read.
  Result<bool> read() {
    if (seen_.kind == Sight::Kind::unreadable) return mark_broken(seen_.why_unreadable);
    if (is_grids(seen_)) {
      if (!seen_.is_blank() && is_ahead_of_log(written_.rev)) return keep_later_text();
      return mark_readable();
    }
    const Result<Save> save = read_save(seen_.bytes);
    if (!save) return mark_broken(save.error().message);
    if (is_ahead_of_log(save->rev()) && save->value(FileKey::id) == std::to_string(id_) &&
        card().text.file.size > 0)
      return keep_later_text();
    if (GRID_TRY(was_last_read(save->text)) && !is_marked_broken()) return true;

    const Meaning meaning =
        GRID_TRY(meaning_of(*save, mirror_.log, mirror_.world, card(), written_.rev));
    if (meaning.is_grids) return mark_readable();
    GRID_TRY(submit(*save, meaning));
    return true;
  }

  Result<bool> was_last_read(const std::string& text) const {
    const auto& last = card().last_save;
    if (!last || !last->saved || last->saved->size != text.size()) return false;
    return GRID_TRY(mirror_.log.text(*last->saved)) == text;
  }

  Result<> submit(const Save& save, Meaning meaning) {
    const BaseCheck check_base = [&](const std::string& branch) {
      return mirror_.log.check_base(card().project, branch);
    };
    KeyRequests asked = ask_for(meaning.edits, mirror_.world, card(), check_base);
    if (!asked.opening.empty()) {
      auto opened = edit_text(meaning.text.after, SetBody{asked.opening});
      meaning.is_whole &= opened.has_value();
      if (opened) meaning.text.after = std::move(*opened);
    }
    if (!meaning.is_whole) {
      asked.refusals.push_back(fmt::format(
          "The save could not be merged with what had changed since, and is kept as {}.",
          GRID_TRY(keep_beside(path(), seen_.bytes))));
    }
    Blobs blobs;
    asked.action.read = {.saved = blobs.add(save.text), .rev = save.rev()};
    if (!asked.refusals.empty())
      asked.action.read.problem = blobs.quote("", join(asked.refusals, " "));
    return submit(std::move(asked.action), std::move(blobs), std::move(meaning.text));
  }

  Result<> submit(ReadFile action, Blobs blobs, std::optional<TextEdit> edit = {}) {
    mirror_.world =
        GRID_TRY(mirror_.log.submit(id_, std::move(action), std::move(blobs), std::move(edit)))
            .world;
    return {};
  }

  Result<bool> mark_broken(const std::string& why) {
    // The same fault is logged once.
    const auto said =
        is_marked_broken() ? card().last_save->problem.value_or(Note{}).quote : std::nullopt;
    if (said && GRID_TRY(mirror_.log.text(*said)) == why) return false;
    Blobs blobs;
    const FileRead read{.problem = blobs.quote("its file cannot be read:", why), .is_broken = true};
    GRID_TRY(submit({read}, std::move(blobs)));
    return false;
  }

  Result<bool> mark_readable() {
    if (is_marked_broken()) GRID_TRY(submit(ReadFile{}, {}));
    return true;
  }

  Result<bool> keep_later_text() {
    const std::string copy = GRID_TRY(keep_beside(path(), seen_.bytes));
    const FileRead read{
        .problem = Note{fmt::format("its file was newer than the log, and is kept as {}", copy)}};
    GRID_TRY(submit({read}, {}));
    return true;
  }

  Result<> clear_up(const std::string& next) const {
    return clear_up_after_crash(path(), [&](const std::string& left) {
      return left == next || left == seen_.bytes || digest_of(left) == written_.digest;
    });
  }

  /// False if a save came first.
  Result<bool> write() {
    const auto text = GRID_TRY(mirror_.log.text(card().text.file));
    // A repair may have lost the text, and left the file as its only copy.
    if (!text && !seen_.is_blank() && !body_of(seen_.bytes).empty())
      GRID_TRY(keep_beside(path(), seen_.bytes));
    const std::string file = with_keys(text.value_or(""), keys_of(mirror_.world, card()));
    const std::string bytes = encode_text(without_mark(file), encoding_of(seen_.bytes));
    GRID_TRY(make_folder(path().parent_path()));
    GRID_TRY(clear_up(bytes));
    if (bytes != seen_.bytes && !GRID_TRY(replace_if_unchanged(path(), seen_, bytes))) return false;
    written_.rev = card().file_seq;
    written_.digest = digest_of(bytes);
    written_.project = project();
    return true;
  }

  Mirror& mirror_;
  CardId id_;
  std::optional<Written> noted_;  // As it is on disk.
  Written written_;
  Sight seen_;
};

}  // namespace

Result<Next> Mirror::reflect(CardId card, bool has_waited) {
  Result<Next> next = Reflection(*this, card).reflect(has_waited);
  const bool is_outdated =
      !next && (next.error().code == text_moved || next.error().code == "card_deleted");
  return is_outdated ? Next::again : next;
}

}  // namespace grid
