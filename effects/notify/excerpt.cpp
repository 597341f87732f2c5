#include "effects/notify/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"

namespace grid::notify {
namespace {

/// The room is in characters of the question. The other parts get a share of it.
constexpr std::size_t most_room = 1000;
constexpr std::size_t least_room = 40;
constexpr std::size_t most_options = 10;

class Cutter {
 public:
  explicit Cutter(std::size_t room) : room_(room) {}

  Excerpt excerpt_of(const Notice& notice) {
    std::string text = fmt::format("{} ({})", line(notice.title), line(notice.project));
    const std::string question = cut(printable(trim(notice.question)), room_);
    if (!question.empty()) text += "\n\n" + question;
    text += options(notice.options);
    return {notice.heading, std::move(text), commands(notice)};
  }

 private:
  std::string cut(std::string_view text, std::size_t characters) {
    std::string kept = shorten(text, characters);
    has_cut_ = has_cut_ || kept != text;
    return kept;
  }

  std::string line(std::string_view text) { return cut(one_line(text), room_ / 4); }

  std::string options(const std::vector<std::string>& all) {
    const std::size_t shown = std::min(all.size(), most_options);
    std::string text;
    for (std::size_t at = 0; at < shown; ++at) text += "\n• " + line(all[at]);
    if (shown == all.size()) return text;
    has_cut_ = true;
    return fmt::format("{}\n• and {} more", text, all.size() - shown);
  }

  /// Part of a command would do something else, so one that is too long is left out.
  std::vector<std::string> commands(const Notice& notice) const {
    std::vector<std::string> kept = notice.commands;
    const std::size_t left_out =
        std::erase_if(kept, [&](const std::string& command) { return command.size() > room_; });
    const std::string show = fmt::format("gridctl card show {}", notice.card);
    if ((has_cut_ || left_out > 0 || kept.empty()) && !contains(kept, show))
      kept.insert(kept.begin(), show);
    return kept;
  }

  std::size_t room_;
  bool has_cut_ = false;
};

}  // namespace

std::string fit(const Notice& notice, std::size_t most_bytes, Layout layout) {
  std::string text;
  for (std::size_t room = most_room; room >= least_room; room -= room / 5) {
    text = layout(Cutter(room).excerpt_of(notice));
    if (text.size() <= most_bytes) break;
  }
  return text;
}

}  // namespace grid::notify
