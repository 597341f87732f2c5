#include "effects/folder/save.hpp"

#include <fmt/core.h>

#include "effects/cards/lines.hpp"
#include "effects/cards/merge.hpp"
#include "effects/folder/keys.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// Of the earlier saves from one version: enough for a few editors that take turns.
constexpr std::size_t most_recalled = 8;

/// The file as Grid wrote it at some time.
struct Version {
  Save file;
  bool is_erased = false;
};

Result<Version> version_of(CardLog& log, const rules::World& world, const rules::Card& card) {
  const auto text = GRID_TRY(log.text(card.text.file));
  FileKeys keys = keys_of(world, card);
  std::string file = with_keys(text.value_or(""), keys);
  return Version{{std::move(file), std::move(keys)}, !text};
}

/// Nothing if the card's file never had that rev.
Result<std::optional<Version>> version_at(CardLog& log, const rules::World& world,
                                          const rules::Card& card, Seq rev) {
  if (rev == card.file_seq) return GRID_TRY(version_of(log, world, card));
  if (rev == 0 || rev > card.file_seq) return std::nullopt;
  const rules::World then = GRID_TRY(log.world_at(rev, card.id));
  const rules::Card* older = then.card(card.id);
  if (older == nullptr || older->file_seq != rev) return std::nullopt;
  return GRID_TRY(version_of(log, then, *older));
}

/// The latest first.
Result<std::vector<Save>> earlier_saves(CardLog& log, const rules::Card& card, Seq rev) {
  std::vector<Save> saves;
  if (!card.last_save || rev == card.file_seq) return saves;
  const std::vector<Blob> blobs = GRID_TRY(log.saves_from(card.id, rev));
  for (auto blob = blobs.rbegin(); blob != blobs.rend() && saves.size() < most_recalled; ++blob) {
    const auto text = GRID_TRY(log.text(*blob));
    if (!text) break;
    if (auto save = read_save(*text)) saves.push_back(std::move(*save));
  }
  return saves;
}

FileKeys keys_changed(const Save& before, const Save& save) {
  FileKeys edits;
  for (const FileKeys* keys : {&before.keys, &save.keys}) {
    for (const auto& [key, ignored] : *keys) {
      if (save.value(key) != before.value(key)) edits[key] = save.value(key);
    }
  }
  return edits;
}

/// An editor that does not reload repeats its edits with every save.
void drop_repeated(FileKeys& edits, const Save& base, const std::vector<Save>& earlier) {
  std::erase_if(edits, [&](const auto& edit) {
    for (const Save& save : earlier) {
      if (save.value(edit.first) != base.value(edit.first))
        return save.value(edit.first) == edit.second;
    }
    return false;
  });
}

/// The earlier save that this one goes on from, if its text shows that.
const Save* continued(const Save& base, const std::vector<Save>& earlier, const Save& save) {
  const std::string base_text = without_keys(base.text);
  const std::string text = without_keys(save.text);
  for (const Save& candidate : earlier) {
    const Kept kept = additions_kept(base_text, without_keys(candidate.text), text);
    // A line of an older save has been typed into since, and would conflict.
    if (kept == Kept::all || (kept == Kept::all_with_more && &candidate == earlier.data()))
      return &candidate;
  }
  return nullptr;
}

/// A file that has just become a card has its project from its folder. A copy starts over.
void keep_for_a_new_card(FileKeys& edits, bool is_a_copy) {
  std::erase_if(edits, [&](const auto& edit) {
    const FileKey key = edit.first;
    const bool is_grids =
        key == FileKey::id || (FileKey::run_of <= key && key <= FileKey::last_run_at);
    const bool is_the_originals =
        key == FileKey::status || key == FileKey::project || is_of_the_schedule(key);
    return is_grids || (is_a_copy && is_the_originals);
  });
}

void merge_into(Meaning& meaning, const Save& base, const Save& save) {
  // With the base's keys on both, only what people wrote can differ between them.
  const std::string base_text = with_keys(base.text, base.keys);
  const std::string our_text = with_keys(meaning.text.before, base.keys);
  const std::string their_text = framed(save.text);
  const TextFrame common = frame_of(base_text);
  const TextFrame ours = frame_of(our_text);
  const TextFrame theirs = frame_of(their_text);
  const std::string_view line_end = line_end_in(their_text);
  const bool has_same_keys = lines_of(frame_of(without_keys(base_text)).keys) ==
                             lines_of(frame_of(without_keys(our_text)).keys);
  const Merged keys = has_same_keys ? Merged{std::string(theirs.keys)}
                                    : merge_texts(common.keys, ours.keys, theirs.keys, line_end);
  const Merged body = merge_texts(common.body, ours.body, theirs.body, line_end);

  meaning.text.after =
      fmt::format("{}{}{}{}", theirs.opening, keys.text, theirs.closing, body.text);
  meaning.is_whole = keys.is_whole && body.is_whole;
  if (read_save(meaning.text.after)) return;
  // Each side has added the same key, or the two together are too long.
  meaning.text.after = meaning.text.before;
  meaning.is_whole = false;
}

}  // namespace

Seq Save::rev() const {
  return parse_count(value(FileKey::rev)).value_or(0);
}

Result<Save> read_save(std::string_view bytes) {
  Save save{.text = GRID_TRY(decode_card_file(bytes))};
  save.keys = GRID_TRY(read_keys(save.text));
  if (plain_body_of(save.text).size() > limits::text_bytes) {
    return bad_input("too_long",
                     "its body is longer than the limit of 1 MiB; put the long part in a file of "
                     "the repository");
  }
  return save;
}

Result<Meaning> meaning_of(const Save& save, CardLog& log, const rules::World& world,
                           const rules::Card& card, Seq written) {
  Meaning meaning;
  meaning.text.before = GRID_TRY(log.text(card.text.file)).value_or("");
  const bool names_the_card = save.value(FileKey::id) == std::to_string(card.id);
  std::optional<Version> named = GRID_TRY(version_at(log, world, card, save.rev()));
  std::vector<Save> earlier;
  if (named || !names_the_card) earlier = GRID_TRY(earlier_saves(log, card, save.rev()));

  Version base;
  if (named) {
    meaning.is_grids = save.text == named->file.text;
    base = std::move(*named);
    const Save* previous = continued(base.file, earlier, save);
    meaning.edits = keys_changed(previous != nullptr ? *previous : base.file, save);
    if (previous != earlier.data()) drop_repeated(meaning.edits, base.file, earlier);
    if (previous != nullptr) base = {*previous};
  } else if (!earlier.empty()) {
    // The editor that made the file has never seen what Grid added to it.
    base = {earlier.front()};
    meaning.edits = keys_changed(base.file, save);
  } else {
    const auto last_written = GRID_TRY(version_at(log, world, card, written));
    base = last_written ? *last_written : GRID_TRY(version_of(log, world, card));
    meaning.edits = keys_changed(base.file, save);
    // Whoever wrote it without the card's keys has not taken any away.
    if (!names_the_card)
      std::erase_if(meaning.edits,
                    [&](const auto& edit) { return !save.keys.contains(edit.first); });
    const bool id_is_used = world.card(parse_count(save.value(FileKey::id)).value_or(0)) != nullptr;
    if (written == 0) keep_for_a_new_card(meaning.edits, save.rev() != 0 || id_is_used);
  }

  // Without its base, nothing tells the erased text in a save from what is new in it.
  if (base.is_erased && base.file.rev() != card.file_seq) {
    meaning.text.after = meaning.text.before;
    meaning.is_whole = false;
  } else {
    merge_into(meaning, base.file, save);
  }
  return meaning;
}

}  // namespace grid
