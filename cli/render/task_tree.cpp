#include "cli/render/task_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/render/cards.hpp"

namespace grid::cli {
namespace {

using Parts = std::span<const PartView>;

/// Each shows less than the one before.
enum class Detail { all_tasks, live_tasks, live_waves, no_tasks, live_subcards };

bool is_live(const PartView& part) {
  const CardView& card = part.card;
  if (card.resolution) return false;
  return card.running || card.waiting || (card.stage > Stage::doing || !card.worktree.empty());
}

class TreeWriter {
 public:
  TreeWriter(Detail detail, std::string_view spinner) : detail_(detail), spinner_(spinner) {}

  std::vector<Line> write(const MissionView& mission) && {
    if (mission.parts.empty()) add_tasks(mission.head, "");
    for (Parts rest = mission.parts; !rest.empty();) {
      const auto is_later = [&](const PartView& part) {
        return part.card.wave != rest[0].card.wave;
      };
      const auto size = std::find_if(rest.begin(), rest.end(), is_later) - rest.begin();
      add_wave(rest.first(static_cast<std::size_t>(size)));
      rest = rest.subspan(static_cast<std::size_t>(size));
    }
    return std::move(lines_);
  }

 private:
  static Cell twig(const std::string& stem, bool is_last) {
    return {stem + (is_last ? "└─ " : "├─ "), Tone::faint};
  }

  Cell mark(const PartView& part) const {
    if (is_done(part.card)) return {"✓", Tone::good};
    if (part.card.resolution) return {"✗", Tone::bad};
    if (part.card.waiting) return {"!", Tone::attention};
    return is_live(part) ? Cell{spinner_, Tone::accent} : Cell{"░", Tone::faint};
  }

  void add_wave(Parts parts) {
    const auto done = std::count_if(parts.begin(), parts.end(),
                                    [](const PartView& part) { return is_done(part.card); });
    const bool is_under_way = std::any_of(parts.begin(), parts.end(), is_live);
    Cell sign = is_under_way ? Cell{"▸", Tone::accent} : Cell{"░", Tone::faint};
    if (done == std::ssize(parts)) sign = {"✓", Tone::good};
    const std::uint32_t wave = parts[0].card.wave;
    lines_.push_back({sign,
                      {wave == 0 ? " Subcards" : fmt::format(" Wave {}", wave), Tone::strong},
                      {fmt::format(" · {} of {} done", done, parts.size()), Tone::faint}});
    if (!is_under_way && detail_ >= Detail::live_waves) return;

    std::vector<const PartView*> shown;
    for (const PartView& part : parts) {
      if (detail_ < Detail::live_subcards || is_live(part)) shown.push_back(&part);
    }
    for (const PartView* part : shown) add_part(*part, part == shown.back());
  }

  void add_part(const PartView& part, bool is_last) {
    const CardView& card = part.card;
    Line line{twig("  ", is_last),
              mark(part),
              {fmt::format(" #{} ", card.id), Tone::accent},
              {safe_line(card.title)}};
    const Cell state = state_of(card);
    if (!is_done(card) && !state.text.empty() && (is_live(part) || card.resolution)) {
      line.push_back({" · " + safe_line(state.text), state.tone});
    }
    lines_.push_back(std::move(line));
    if (detail_ == Detail::all_tasks || is_live(part)) add_tasks(part, is_last ? "     " : "  │  ");
  }

  void add_tasks(const PartView& part, const std::string& stem) {
    if (detail_ >= Detail::no_tasks) return;
    bool is_next = part.role == Role::executor;
    for (const TaskView& task : part.tasks) {
      Cell sign{"░", Tone::faint};
      if (task.done) {
        sign = {"✓", Tone::good};
      } else if (std::exchange(is_next, false)) {
        sign = {"▸", Tone::accent};
      }
      lines_.push_back(
          {twig(stem, &task == &part.tasks.back()), sign, {" " + safe_line(task.title)}});
    }
  }

  Detail detail_;
  std::string spinner_;
  std::vector<Line> lines_;
};

}  // namespace

std::vector<Line> task_tree(const MissionView& mission, std::size_t rows,
                            std::string_view spinner) {
  using enum Detail;
  std::vector<Line> lines;
  for (const Detail detail : {all_tasks, live_tasks, live_waves, no_tasks, live_subcards}) {
    lines = TreeWriter(detail, spinner).write(mission);
    if (lines.size() <= rows) return lines;
  }
  if (rows < 2) return {};
  const std::size_t cut = lines.size() - rows + 1;
  lines.resize(rows - 1);
  lines.push_back({{fmt::format("… {} more", cut), Tone::faint}});
  return lines;
}

}  // namespace grid::cli
