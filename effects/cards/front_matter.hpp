#pragma once
// A card's front matter, read as people type it and changed line by line.

#include <functional>
#include <map>

#include "events/support/error.hpp"

namespace grid {

/// The keys that mirror a card's state, in the order of a new file.
enum class FileKey {
  id,
  title,
  status,
  type,
  difficulty,
  project,
  parent_card,
  blocked_by,
  base_ref,
  author,
  stage_models,
  target,
  cadence,
  cadence_at,
  cadence_cron,
  trigger,
  trigger_stage,
  trigger_notif,
  on_overlap,
  run_of,
  run_count,
  last_run_at,
  contract,
  rev,
};

template <>
struct Names<FileKey> {
  static constexpr std::string_view all[] = {
      "id",          "title",      "status",       "type",        "difficulty",    "project",
      "parent_card", "blocked_by", "base_ref",     "author",      "stage_models",  "target",
      "cadence",     "cadence_at", "cadence_cron", "trigger",     "trigger_stage", "trigger_notif",
      "on_overlap",  "run_of",     "run_count",    "last_run_at", "contract",      "rev"};
};

/// The keys that are on or off, each with the position that a file need not state.
inline const std::map<FileKey, std::string_view> switch_keys{{FileKey::contract, "on"}};

/// Each value in the one spelling that `usual_spelling` gives. Empty is nothing.
using FileKeys = std::map<FileKey, std::string>;

/// Lists are joined by ", ", and a pin is "STAGE=MODEL:EFFORT".
std::string usual_spelling(FileKey key, std::string_view value);

/// The parts of a text, which add up to it. Without front matter, all but a BOM is body.
struct TextFrame {
  std::string_view opening;  // To the end of the first "---" line.
  std::string_view keys;
  std::string_view closing;
  std::string_view body;
  bool is_unclosed = false;
};

TextFrame frame_of(std::string_view text);
/// With front matter, be it empty, that ends in a line end.
std::string framed(std::string_view text);

/// The keys that the text has. Fails, naming the line, if any of its front matter cannot be read.
Result<FileKeys> read_keys(std::string_view text);

/// Changes only the lines of keys whose values differ. An empty value removes its key.
std::string with_keys(std::string_view text, const FileKeys& keys);
/// What is left is the person's own.
std::string without_keys(std::string_view text);

/// Of a body, at any level. Empty if it has none.
std::string_view first_heading(std::string_view body);

/// Applies `erase` to all that a person wrote, and leaves the fences whole.
std::string erased_from_card(std::string_view text,
                             const std::function<std::string(std::string_view)>& erase);

}  // namespace grid
