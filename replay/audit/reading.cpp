#include "replay/audit/reading.hpp"

#include <fmt/core.h>

#include "replay/audit/examiner.hpp"
#include "replay/audit/layout.hpp"
#include "replay/audit/line_reader.hpp"

namespace grid::replay::audit {
namespace {

using EventVisitor = std::function<Result<>(EventLine&)>;

/// An export whose start is damaged still shows one of these further on.
bool looks_like_an_export(std::string_view start) {
  constexpr std::string_view opening = R"({"specversion":"1.0","gridformat")";
  return opening.starts_with(start) || start.find(R"("gridformat":)") != std::string_view::npos ||
         start.find(R"("gridchain":)") != std::string_view::npos;
}

Result<Verified> examine(const fs::path& file, Examiner& examiner, const Outlet& outlet,
                         const EventVisitor& visit) {
  LineReader lines = GRID_TRY(LineReader::open(file));
  if (lines.at_end()) return export_damage("the file is empty");
  if (!looks_like_an_export(GRID_TRY(lines.peek()))) {
    return bad_input("not_an_export", file.string() + " is not a JSON Lines export of Grid's",
                     "make one with `gridctl audit export --format jsonl`; CSV and HTML exports "
                     "are not signed");
  }
  while (!lines.at_end()) {
    const std::optional<std::string> line = GRID_TRY(lines.next(layout::longest_line));
    if (!line) return examiner.overlong_line();
    if (auto event = GRID_TRY(examiner.take(*line))) GRID_TRY(visit(*event));
    GRID_TRY(outlet.progress(lines.position(), lines.size()));
  }
  return examiner.finish();
}

/// Fills a new log, many records to a sync.
class Copier {
 public:
  explicit Copier(fs::path folder) : folder_(std::move(folder)) {}

  Result<> add(EventLine& event, const std::string& origin) {
    constexpr std::size_t bytes_per_write = 4 * limits::mib;
    bytes_ += event.stored.size();
    records_.push_back(std::move(event.stored));
    for (Blobs::Entry& text : event.texts) {
      bytes_ += text.salted->size();
      texts_.push_back(std::move(text));
    }
    return bytes_ < bytes_per_write ? Result<>{} : flush(origin);
  }

  Result<> flush(const std::string& origin) {
    if (!log_) {
      log_ = GRID_TRY(store::Log::create_copy(folder_, origin.substr(origin_prefix.size())));
    }
    bytes_ = 0;
    return log_->append_copies(std::exchange(records_, {}), std::exchange(texts_, {}));
  }

  /// Only what it has made itself.
  void discard() {
    if (!std::exchange(log_, nullptr)) return;
    for (const char* part : {"db", "head"}) remove_tree(folder_ / part);
  }

 private:
  fs::path folder_;
  std::unique_ptr<store::Log> log_;
  std::vector<std::string> records_;
  std::vector<Blobs::Entry> texts_;
  std::size_t bytes_ = 0;
};

Result<> copy(const fs::path& file, Copier& copier, const Outlet& outlet) {
  Examiner examiner;
  const Verified found = GRID_TRY(examine(file, examiner, outlet, [&](EventLine& event) {
    return event.proof ? Result<>{} : copier.add(event, examiner.origin());
  }));
  if (found.partial) {
    return bad_input("partial_export", file.string() + " holds only part of a log",
                     "export again without --card, --project, --since and --until");
  }
  return copier.flush(examiner.origin());
}

}  // namespace

Result<Verified> verify_export(const VerifyExportRequest& ask, const Outlet& outlet) {
  const std::string expected = ask.key.empty() ? "" : GRID_TRY(fingerprint_in(ask.key));
  std::optional<Seal> kept;
  if (!ask.against.empty()) kept = GRID_TRY(read_seal(ask.against));

  Examiner examiner(std::move(kept));
  Verified found = GRID_TRY(
      examine(ask.file, examiner, outlet, [](EventLine& /*event*/) { return Result<>{}; }));
  if (expected.empty()) return found;
  if (found.fingerprint != expected) {
    return Failure({ErrorKind::damaged, "wrong_signer",
                    fmt::format("the export is signed by the key {}, and not by {}",
                                found.fingerprint, expected),
                    "if that is the right key, someone else has made or changed this file"});
  }
  found.signer_checked = true;
  return found;
}

Result<> import_export(const fs::path& file, const fs::path& folder, const Outlet& outlet) {
  Copier copier(folder);
  Result<> copied = copy(file, copier, outlet);
  if (!copied) copier.discard();
  return copied;
}

}  // namespace grid::replay::audit
