#include "replay/audit/texts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/references.hpp"

namespace grid::replay::audit {

Result<std::optional<std::string>> Texts::salted(const Blob& blob, Seq seq) {
  auto text = log_.salted_text(blob);
  if (!text && text.error().kind == ErrorKind::damaged) {
    text.error().message += fmt::format(" (it belongs to event {})", seq);
  }
  if (!text || text->has_value() || GRID_TRY(was_erased(blob))) return text;
  return store::log_damage(
      fmt::format("a text of event {} is missing, and no event says that it was erased", seq));
}

Result<bool> Texts::was_erased(const Blob& blob) {
  if (erased_.contains(blob.id)) return true;
  // To the present end of the log, since it may have been erased a moment ago.
  const auto note = [&](const Record& record) {
    for (const Blob& erased : erased_by(record.event)) erased_.insert(erased.id);
    searched_ = record.seq;
    return !erased_.contains(blob.id);
  };
  GRID_TRY(log_.scan(searched_, note, store::Detail::for_folding));
  return erased_.contains(blob.id);
}

std::uint64_t TextCount::total() {
  std::sort(marks_.begin(), marks_.end());
  marks_.erase(std::unique(marks_.begin(), marks_.end()), marks_.end());
  return marks_.size();
}

}  // namespace grid::replay::audit
