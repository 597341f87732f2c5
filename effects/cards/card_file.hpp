#pragma once
// A card's text is a file: front matter, then the body. The log keeps the text; the keys that
// mirror the card's state are laid over it whenever the file is written.

#include "effects/cards/markdown.hpp"
#include "events/schema/events.hpp"

namespace grid {

/// The text of a card that has no keys of its own.
std::string card_text(std::string_view body);
/// With the line ends that its file has.
std::string_view body_of(std::string_view text);
/// The same however the file was saved: its lines end in LF.
std::string plain_body_of(std::string_view text);

// Changes to the body. They are applied to whatever it is when the command is decided.

struct SetBody {
  std::string opening;              // Goes before the body.
  std::optional<std::string> body;  // Unset keeps the present one.
};

/// A body that was edited from `base`. Whatever the card has gained since is kept.
struct MergeBody {
  std::string base;
  std::string body;
  bool prevails = false;  // Where both have changed the same line. Otherwise that is refused.
};

struct TickBox {
  std::uint32_t task = 0;
};

struct ClearBox {
  std::uint32_t task = 0;
};

/// Ticks all tasks up to this one.
struct TickBoxes {
  std::uint32_t through = 0;
};

struct AddTasks {
  std::vector<std::string> titles;
};

struct AddSections {
  std::vector<markdown::Part> parts;
  bool replace = false;
};

/// A whole text, front matter too, that is only valid for the one that it was made from.
struct ReplaceText {
  std::string before;
  std::string after;
};

/// The code of the refusal that it gets if the card's text is another by then.
inline constexpr std::string_view text_moved = "text_moved";

using TextEdit = std::variant<SetBody, MergeBody, TickBox, ClearBox, TickBoxes, AddTasks,
                              AddSections, ReplaceText>;

/// The body that `edit` describes, for a card with none yet too. Enforces the limit on it.
Result<std::string> set_body(std::string_view present, const SetBody& edit);

Result<std::string> edit_text(std::string_view text, const TextEdit& edit);

/// Records a question and its answer on the card.
AddSections decision_section(std::string_view question, std::string_view answer,
                             std::string_view decided_by);
AddSections delivery_section(const WorkDelivered& delivered);

}  // namespace grid
