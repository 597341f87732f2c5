#include "effects/memory/recall.hpp"

#include <algorithm>
#include <tuple>

#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::size_t most_of_a_group = 10;
constexpr std::size_t budget_bytes = 10'000 * bytes_per_token;
constexpr std::size_t bytes_around_each = 24;  // Its bullet and its count of evidence.

Recall::Keywords keywords_of(const Lesson& lesson, const BlobReader& read) {
  Recall::Keywords keywords{.text = rules::terms_of(text_of(lesson.text, read))};
  const std::string tags = text_of(lesson.tags, read);
  for (const std::string_view tag : split(tags, ' ')) {
    rules::Terms terms = rules::terms_of(tag);
    if (!terms.empty() && !contains(keywords.tags, terms))
      keywords.tags.push_back(std::move(terms));
  }
  for (const std::string& path : lesson.files) keywords.files.emplace_back(path);
  return keywords;
}

/// In tenths, so that equal scores compare equal.
int relevance_of(const rules::Learning& learning, const Recall::Keywords& keywords,
                 const rules::Terms& goal, Time time) {
  const auto is_in_goal = [&](std::size_t term) {
    return std::binary_search(goal.begin(), goal.end(), term);
  };
  int tenths = 0;
  for (const rules::Terms& tag : keywords.tags) {
    if (std::all_of(tag.begin(), tag.end(), is_in_goal)) tenths += 3;
  }
  const auto shared = std::count_if(keywords.text.begin(), keywords.text.end(), is_in_goal);
  tenths += std::min(static_cast<int>(shared), 3);
  if (learning.evidence >= 3) tenths += learning.evidence >= 5 ? 2 : 1;
  const auto idle = std::chrono::floor<std::chrono::days>(time - learning.last_used);
  if (idle <= std::chrono::days(7)) ++tenths;
  return std::min(tenths, 10);
}

bool is_below(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path[folder.size()] == '/' && path.starts_with(folder);
}

bool is_about(const Recall::Keywords& keywords, const std::vector<rules::NamedFile>& files) {
  for (const rules::NamedFile& own : keywords.files) {
    for (const rules::NamedFile& file : files) {
      if (own.may_be(file) || is_below(file.path, own.path) || is_below(own.path, file.path)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

struct Recall::Scored {
  const rules::Learning* learning = nullptr;
  const Keywords* keywords = nullptr;
  int tenths = 0;

  bool is_a_preference() const { return learning->lesson.group == LearningGroup::user_preferences; }

  auto rank() const {
    return std::tuple(is_a_preference(), tenths, learning->evidence, learning->id);
  }
  /// The lesser is chosen later.
  bool operator<(const Scored& other) const { return rank() < other.rank(); }
};

std::vector<Recall::Scored> Recall::score_all(const rules::World& world, const Occasion& occasion,
                                              const BlobReader& read) {
  const rules::Terms goal = rules::terms_of(occasion.goal);
  std::vector<Scored> scored;
  const std::lock_guard lock(mutex_);
  for (std::uint64_t id = 1; id <= world.last_learning(); ++id) {
    const rules::Learning* learning = world.learning(id);
    if (learning == nullptr || learning->is_forgotten) continue;
    if (learning->project != occasion.project) continue;
    auto known = keywords_.find(id);
    if (known == keywords_.end()) {
      known = keywords_.emplace(id, keywords_of(learning->lesson, read)).first;
    }
    const Keywords& keywords = known->second;
    scored.push_back({learning, &keywords, relevance_of(*learning, keywords, goal, occasion.time)});
  }
  return scored;
}

std::vector<Recalled> Recall::choose(std::vector<Scored> scored, const BlobReader& read) {
  std::vector<Recalled> chosen;
  std::array<std::size_t, std::size(Names<LearningGroup>::all)> taken{};
  std::size_t room = budget_bytes;
  std::sort(scored.rbegin(), scored.rend());
  for (const Scored& one : scored) {
    const Lesson& lesson = one.learning->lesson;
    std::size_t& of_its_group = taken.at(static_cast<std::size_t>(lesson.group));
    if (!one.is_a_preference() && of_its_group == most_of_a_group) continue;
    if (!lesson.text.quote || lesson.text.quote->size + bytes_around_each > room) continue;
    std::string text = text_of(lesson.text, read);
    if (text.empty()) continue;
    room -= text.size() + bytes_around_each;
    ++of_its_group;
    chosen.push_back({one.learning->id, lesson.group, std::move(text), one.learning->evidence,
                      one.tenths / 10.0});
  }
  return chosen;
}

std::vector<Recalled> Recall::for_planner(const rules::World& world, const Occasion& occasion,
                                          const BlobReader& read) {
  std::vector<Scored> scored = score_all(world, occasion, read);
  std::erase_if(scored,
                [](const Scored& one) { return one.tenths == 0 && !one.is_a_preference(); });
  return choose(std::move(scored), read);
}

std::vector<Recalled> Recall::for_executor(const rules::World& world, const Occasion& occasion,
                                           const std::vector<std::string>& files,
                                           const BlobReader& read) {
  const std::vector<rules::NamedFile> named(files.begin(), files.end());
  std::vector<Scored> scored = score_all(world, occasion, read);
  std::erase_if(scored, [&](const Scored& one) { return !is_about(*one.keywords, named); });
  return choose(std::move(scored), read);
}

std::string text_of(const Note& lesson_part, const BlobReader& read) {
  return lesson_part.quote ? read_intact(*lesson_part.quote, read).value_or("") : "";
}

}  // namespace grid
