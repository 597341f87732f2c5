#include "replay/audit/job.hpp"

#include "events/support/limits.hpp"

namespace grid::replay::audit {
namespace {

constexpr std::size_t bytes_per_write = 256 * limits::kib;
constexpr std::size_t piece_bytes = 48 * limits::kib;

const Settings* settings_in(const Event& event) {
  if (const auto* card = event.as<CardConfigured>()) return &card->settings;
  if (const auto* project = event.as<ProjectConfigured>()) return &project->settings;
  return nullptr;
}

bool continues_a_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

}  // namespace

ProjectId Job::project_of(const Record& record) const {
  if (const rules::Card* card = world.card(record.card)) return card->project;
  if (record.stream.kind == StreamKind::project) return record.stream.id;
  if (const auto* added = record.event.as<ProjectRegistered>()) return added->project;
  if (const auto* renamed = record.event.as<ProjectRenamed>()) return renamed->project;
  if (const auto* located = record.event.as<ProjectLocated>()) return located->project;
  if (const auto* removed = record.event.as<ProjectRemoved>()) return removed->project;
  return 0;
}

bool Job::selects(const Record& record) const {
  const Selection& wanted = order.selection;
  return record.seq > wanted.after.value_or(0) && record.seq <= wanted.until.value_or(record.seq) &&
         (wanted.card == 0 || record.card == wanted.card ||
          contains(wanted.subcards, record.card)) &&
         (wanted.project == 0 || project_of(record) == wanted.project);
}

Result<std::uint64_t> Job::each_selected(const store::Log::RangeVisitor& visit) {
  const Selection& wanted = order.selection;
  // Where most records are passed over, it is quicker to read the others twice.
  const bool skims = wanted.card != 0;
  std::uint64_t count = 0;
  const auto take = [&](const Record& record, std::string_view stored) -> Result<> {
    if (selects(record)) {
      GRID_TRY(skims ? visit(GRID_TRY(log.record(record.seq)), stored) : visit(record, stored));
      ++count;
    }
    return advance(record.seq);
  };
  GRID_TRY(log.scan_up_to(wanted.after.value_or(0), wanted.until.value_or(world.seq()), take,
                          skims ? store::Detail::for_folding : store::Detail::whole));
  return count;
}

std::vector<Reference> Job::texts_in(const Event& event) const {
  std::vector<Reference> texts = texts_of(event);
  if (const Settings* settings = settings_in(event)) {
    // These are settings, which an auditor needs, and no bulk content.
    for (Reference& text : texts) {
      text.is_quoted |= text.blob == settings->test_command ||
                        text.blob == settings->setup_command ||
                        contains(settings->check_commands, text.blob);
    }
  }
  if (!order.with_content) std::erase_if(texts, [](const auto& text) { return !text.is_quoted; });
  return texts;
}

std::optional<std::string> Job::salted(const Blob& blob, Seq seq) {
  auto text = texts_.salted(blob, seq);
  if (text) return std::move(*text);
  if (status_) status_ = Failure(text.error());
  return std::nullopt;
}

BlobReader Job::reader(Seq seq) {
  return [this, seq](const Blob& blob) -> std::string {
    std::optional<std::string> text = salted(blob, seq);
    if (!text) return std::string(erased_text);
    text->erase(0, Blobs::salt_bytes);
    return std::move(*text);
  };
}

void Job::write(std::string_view bytes) {
  unsent_ += bytes;
  if (unsent_.size() >= bytes_per_write) flush();
}

Result<> Job::flush() {
  if (status_ && !unsent_.empty()) status_ = outlet_.write(unsent_);
  unsent_.clear();
  return status_;
}

Result<> Job::advance(Seq seq) const {
  if (!status_) return status_;
  return outlet_.progress((pass_ * world.seq() + seq) / passes_, world.seq());
}

std::vector<std::string_view> pieces_of(std::string_view text) {
  constexpr std::size_t longest_character = 4;
  std::vector<std::string_view> pieces;
  while (text.size() > piece_bytes + longest_character) {
    std::size_t size = piece_bytes;
    while (size < piece_bytes + longest_character && continues_a_character(text[size])) ++size;
    if (text[size - 1] == '\r') --size;
    pieces.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  pieces.push_back(text);
  return pieces;
}

}  // namespace grid::replay::audit
