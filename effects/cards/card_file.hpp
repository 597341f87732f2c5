#pragma once
// A card's text is a file: front matter, then the body. The log keeps the text; the keys that
// mirror the card's state are laid over it whenever the file is written.

#include "effects/cards/markdown.hpp"
#include "events/schema/events.hpp"

namespace grid {

/// The text of a card that has no keys of its own.
std::string card_text(std::string_view body);
std::string_view body_of(std::string_view text);

struct FrontMatterKey {
  std::string name;
  std::string value;  // As YAML.
};

/// The file that shows `text`.
std::string card_file(std::string_view text, const std::vector<FrontMatterKey>& keys);

// Changes to the body. They are applied to whatever it is when the command is decided.

struct SetBody {
  std::string opening;              // Goes before the body.
  std::optional<std::string> body;  // Unset keeps the present one.
};

struct TickBox {
  std::uint32_t task = 0;
};

struct AddSections {
  std::vector<markdown::Part> parts;
  bool replace = false;
};

using TextEdit = std::variant<SetBody, TickBox, AddSections>;

/// The body that `edit` describes, for a card with none yet too. Enforces the limit on it.
Result<std::string> set_body(std::string_view present, const SetBody& edit);

Result<std::string> edit_text(std::string_view text, const TextEdit& edit);

/// Records a question and its answer on the card.
AddSections decision_section(std::string_view question, std::string_view answer,
                             std::string_view decided_by);
AddSections delivery_section(const WorkDelivered& delivered);

}  // namespace grid
