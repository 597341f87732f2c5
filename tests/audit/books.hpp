#pragma once
// A small log that the real rules have decided, with no daemon, and ways to export and forge it.

#include "replay/audit/export.hpp"
#include "replay/recorder.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {

namespace audit = replay::audit;
using Lines = std::vector<std::string>;

/// Two projects, "shop" with cards 1 and 3 and "blog" with card 2. Card N's body is "BODY_N", and
/// card 1 has the note "FIRST_NOTE".
class Books {
 public:
  Books();

  CardId file_card(ProjectId project, const std::string& title, const std::string& body);
  Blob add_note(CardId card, const std::string& text);
  void erase(const Blob& text);

  Seq last() const { return recorder.world().seq(); }
  Seal seal() const;

  Result<std::string> try_export(audit::ExportOrder order) const;
  /// JSON Lines, without their line feeds.
  Lines exported(const audit::Selection& selection = {}, bool with_content = false) const;
  /// Writes them to a file, and returns its path.
  fs::path saved(const Lines& lines) const;
  Result<Verified> verify(const Lines& lines, const std::string& key = {},
                          const std::string& against = {}) const;

  Scratch scratch;
  std::unique_ptr<store::Log> log;
  replay::Recorder recorder;
  audit::Signer signer;

 private:
  void submit(CardId card, Action action, Blobs blobs = {});
};

/// `text` with the first `from`, which must be there, replaced.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The lines with their running hashes made right again, and signed again if there is a signer.
Lines rechained(Lines lines, const audit::Signer* signer = nullptr);

/// The message of a result that must be a `damaged` error.
template <class T>
std::string damage_in(const Result<T>& result) {
  const Error error = error_of(result);
  BOOST_TEST(error.kind == ErrorKind::damaged, error.message);
  return error.message;
}

}  // namespace grid::test
