#pragma once
// Writing HTML so that no text can become markup.

#include "replay/audit/job.hpp"
#include "replay/audit/report/change.hpp"

namespace grid::replay::audit {

enum class Tone { good, neutral, warning };

class Page {
 public:
  explicit Page(Job& job) : job(job) {}

  /// Each "{}" in `markup`, which must be a literal, stands for a value. Values are escaped.
  template <std::size_t size, class... Values>
  void put(const char (&markup)[size], const Values&... values) {
    std::string_view rest = markup;
    ((put_up_to_gap(rest), show(values)), ...);
    job.write(rest);
  }

  void put_badge(Tone tone, std::string_view words);
  void put_sentence(const Record& record);
  /// Nothing if it is empty.
  void put_quotation(std::string_view text);
  /// Bulk content of the event `seq`, folded away. Nothing unless the export is with content.
  void put_content(std::string_view label, const std::optional<Blob>& blob, Seq seq);
  /// All up to the body's content, with the styles.
  void put_head(std::string_view title);

  Job& job;

 private:
  void put_up_to_gap(std::string_view& markup);
  void show(std::string_view text);
  void show(std::uint64_t number);
  void show(Time time);
};

/// The section on one change. In section.cpp.
Result<> put_change(Page& page, const Change& change);
/// The shorter one on a card that has delivered nothing itself.
Result<> put_undelivered(Page& page, const Change& work);
/// Its part on the last check before the delivery. In evidence.cpp.
void put_evidence(Page& page, const Change& change);
/// Its part on what the reviewer found. Likewise.
void put_review(Page& page, const Change& change);

}  // namespace grid::replay::audit
