#pragma once
// The audit exports. docs/audit.md describes what they hold.

#include "events/support/outlet.hpp"
#include "replay/audit/keys.hpp"
#include "rules/state/world.hpp"
#include "store/log.hpp"

namespace grid::replay::audit {

/// An event must meet all that is set.
struct Selection {
  CardId card = 0;
  std::vector<CardId> subcards;  // Whose work went into that card's. They count as that card.
  ProjectId project = 0;
  std::optional<Seq> after;
  std::optional<Seq> until;

  bool is_partial() const { return card != 0 || project != 0 || after || until; }
};

struct ExportOrder {
  ExportFormat format = ExportFormat::jsonl;
  Selection selection;
  bool with_content = false;
  Time time{};
  /// Picks the plan out of a card's text, for the HTML report.
  std::function<std::string(const std::string& card_text)> plan_in;
};

/// Writes the log, as far as `world` has it, to the outlet. It holds one text at a time.
Result<Exported> export_log(const store::Log& log, const rules::World& world, const Signer& signer,
                            const ExportOrder& order, const Outlet& outlet);

}  // namespace grid::replay::audit
