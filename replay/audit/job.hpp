#pragma once
// One export being written: what the three formats share.

#include "events/note.hpp"
#include "events/references.hpp"
#include "replay/audit/export.hpp"
#include "replay/audit/texts.hpp"

namespace grid::replay::audit {

/// After the first failure to read a text or to write, nothing more is written, and `advance` and
/// `flush` return that failure. So a writer need not check each step, and a file that has failed
/// never gets its end.
class Job {
 public:
  Job(const store::Log& log, const rules::World& world, const Signer& signer,
      const ExportOrder& order, const Outlet& outlet)
      : log(log), world(world), signer(signer), order(order), outlet_(outlet), texts_(log) {}

  bool selects(const Record& record) const;
  ProjectId project_of(const Record& record) const;

  /// Visits the selected records, as one pass of the work. Returns how many there were.
  Result<std::uint64_t> each_selected(const store::Log::RangeVisitor& visit);

  /// Those of an event's texts that this export holds.
  std::vector<Reference> texts_in(const Event& event) const;
  /// With its salt before it. Nothing if it has been erased.
  std::optional<std::string> salted(const Blob& blob, Seq seq);
  /// For the texts of that event.
  BlobReader reader(Seq seq);

  void write(std::string_view bytes);
  Result<> flush();

  /// For progress: the work is this many passes, each of which counts up to the log's last event.
  void plan_passes(std::uint64_t count) { passes_ = count; }
  void next_pass() { ++pass_; }
  Result<> advance(Seq seq) const;

  const store::Log& log;
  const rules::World& world;
  const Signer& signer;
  const ExportOrder& order;

 private:
  const Outlet& outlet_;
  Texts texts_;
  std::string unsent_;
  Result<> status_;
  std::uint64_t passes_ = 1;
  std::uint64_t pass_ = 0;
};

/// Cuts a text between characters and outside line ends, so that a long one can be escaped without
/// a second copy.
std::vector<std::string_view> pieces_of(std::string_view text);

// In jsonl.cpp, csv.cpp and report/. Each returns how many events it covered.
Result<std::uint64_t> write_jsonl(Job& job);
Result<std::uint64_t> write_csv(Job& job);
Result<std::uint64_t> write_html(Job& job);

}  // namespace grid::replay::audit
