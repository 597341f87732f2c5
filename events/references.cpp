#include "events/references.hpp"

#include <algorithm>

namespace grid {
namespace {

class Collector {
 public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (take(fields), ...);
  }

  std::vector<Reference> found;

 private:
  void add(const Blob& blob, bool is_quoted) {
    if (blob.id.empty()) return;
    const auto known = std::find_if(found.begin(), found.end(),
                                    [&](const Reference& other) { return other.blob == blob; });
    if (known == found.end()) {
      found.push_back({blob, is_quoted});
    } else {
      known->is_quoted |= is_quoted;
    }
  }

  void take(const Blob& blob) { add(blob, false); }
  void take(const Note& note) { add(note.quote.value_or(Blob{}), true); }
  void take(const TextRedacted& event) { take(event.reason); }
  void take(const LogRepaired& /*event*/) {}

  template <class T>
  void take(const std::optional<T>& value) {
    if (value) take(*value);
  }

  template <class T>
  void take(const std::vector<T>& values) {
    for (const T& value : values) take(value);
  }

  template <class T>
  void take(const Box<T>& value) {
    if (value) take(*value);
  }

  void take(const Event& event) {
    event.visit([this](const auto& member) { this->take(member); });
  }

  void take(const Action& action) {
    action.visit([this](const auto& member) { this->take(member); });
  }

  template <class T>
  void take(const T& value) {
    // serialize() only hands the fields over, and nothing here changes one.
    if constexpr (requires(T fields) { fields.serialize(*this); })
      const_cast<T&>(value).serialize(*this);
  }
};

}  // namespace

std::vector<Reference> texts_of(const Event& event) {
  Collector collect;
  collect(event);
  return collect.found;
}

std::vector<Reference> texts_of(const Record& record) {
  Collector collect;
  collect(record.event, record.command);
  return collect.found;
}

std::vector<Blob> erased_by(const Event& event) {
  if (const auto* redacted = event.as<TextRedacted>()) return redacted->blobs;
  if (const auto* repaired = event.as<LogRepaired>()) return repaired->lost_texts;
  return {};
}

}  // namespace grid
