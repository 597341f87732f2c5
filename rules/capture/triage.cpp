#include "rules/capture/triage.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"
#include "rules/capture/vocabulary.hpp"
#include "rules/capture/words.hpp"

namespace grid::rules {
namespace {

namespace lists = vocabulary;

constexpr std::size_t most_words_in_an_order = 12;
constexpr std::size_t most_words_in_a_line = 24;

struct Weight {
  Complexity complexity;
  std::string reason;
};

std::size_t count_words(const std::string& words) {
  return static_cast<std::size_t>(std::count(words.begin(), words.end(), ' ')) - 1;
}

/// A full stop inside a word, as in a file's name, ends nothing.
std::vector<std::string_view> sentences_of(std::string_view text) {
  std::vector<std::string_view> sentences;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = std::string_view(".;:!?").find(text[at]) != std::string_view::npos;
    if (text[at] != '\n' && !(is_mark && text.substr(at + 1, 1) == " ")) continue;
    sentences.push_back(text.substr(begin, at - begin));
    begin = at + 1;
  }
  sentences.push_back(text.substr(begin));
  return sentences;
}

/// Spaced, and each from its verb on.
std::vector<std::string> clauses_of(std::string_view sentence) {
  std::vector<std::string> clauses{" "};
  for (const std::string& word : words_of(sentence)) {
    const bool is_opener = contains(lists::clause_openers, word) || parse_count(word);
    if (word == "and" || word == "then") {
      clauses.emplace_back(" ");
    } else if (clauses.back() != " " || !is_opener) {
      clauses.back() += word + " ";
    }
  }
  return clauses;
}

Hazard hazard_of(const std::string& clause) {
  if (has_phrase(clause, lists::destroying) && has_phrase(clause, lists::data) &&
      !has_phrase(clause, lists::code)) {
    return Hazard::destroys_data;
  }
  if (const std::string_view said = find_phrase(clause, lists::rewriting_history); !said.empty()) {
    const std::string before = clause.substr(0, clause.find(" " + std::string(said)) + 1);
    if (!has_phrase(before, lists::denying)) return Hazard::rewrites_history;
  }
  const bool operates =
      has_phrase(clause, lists::operating) && has_phrase(clause, lists::live_system);
  return operates ? Hazard::touches_live_system : Hazard::none;
}

std::string_view risky_subject(const std::string& words) {
  for (const lists::Subject& subject : lists::risky) {
    if (has_phrase(words, subject.phrases)) return subject.name;
  }
  return {};
}

bool crosses_subsystems(const std::string& words) {
  constexpr int several = 3;
  const auto is_named = [&](std::string_view phrases) { return has_phrase(words, phrases); };
  return has_phrase(words, lists::across_systems) ||
         std::count_if(lists::subsystems.begin(), lists::subsystems.end(), is_named) >= several;
}

bool is_one_thing(const std::string& words, std::size_t most_words) {
  return count_words(words) <= most_words && !has_phrase(words, lists::several_things);
}

bool is_rewording(const std::string& words) {
  if (!is_one_thing(words, most_words_in_a_line)) return false;
  if (has_phrase(words, lists::rewording)) return !has_phrase(words, lists::comments_as_a_feature);
  return has_phrase(words, lists::slips) && !has_phrase(words, lists::building);
}

bool is_housekeeping(const std::string& words) {
  return is_one_thing(words, most_words_in_an_order) && has_phrase(words, lists::housekeeping);
}

/// The short value that it sets something to. Empty if it does no such thing.
std::string value_set_by(const std::string& words) {
  constexpr std::size_t longest_value = 2;
  const std::size_t to = words.rfind(" to ");
  if (!is_one_thing(words, most_words_in_an_order) || !has_phrase(words, lists::setting) ||
      to == std::string::npos) {
    return {};
  }
  const std::string value = words.substr(to + 3);
  return count_words(value) <= longest_value ? std::string(trim(value)) : "";
}

bool is_a_tweak(const std::string& words) {
  constexpr std::size_t most_words = 10;
  return count_words(words) <= most_words &&
         (has_phrase(words, lists::tweaking) || has_phrase(words, lists::small_things));
}

/// By more than its verb or its object alone, since its subject would have it be large.
bool is_clearly_small(const std::string& words) {
  if (!is_one_thing(words, most_words_in_a_line) || has_phrase(words, lists::building))
    return false;
  const bool is_of_a_detail =
      has_phrase(words, lists::small_things) || has_phrase(words, lists::prose);
  return has_phrase(words, lists::defects) ||
         (is_of_a_detail && has_phrase(words, lists::tweaking)) ||
         value_set_by(words).find_first_of("0123456789") == 0;
}

Weight weigh_mechanical(const std::string& words) {
  if (has_phrase(words, lists::tests))
    return {Complexity::simple, "it is a mechanical change, but touches tests"};
  return {Complexity::trivial, "it is one mechanical change"};
}

/// The act outranks a weighty subject, but for security, and for what is stored. `why` says what
/// the subject is.
Weight weigh_against_subject(const std::string& words, const std::string& why) {
  const bool is_delicate = has_phrase(words, lists::security) ||
                           has_phrase(words, lists::breaches) ||
                           (is_housekeeping(words) && has_phrase(words, lists::stored));
  if (is_delicate) return {Complexity::complex, "it " + why};
  if (is_housekeeping(words)) return weigh_mechanical(words);
  if (is_clearly_small(words)) return {Complexity::medium, "it is a small change, but " + why};
  return {Complexity::complex, "it " + why};
}

bool asks_for_something_new(const std::string& words) {
  return has_phrase(words, lists::building) && !has_phrase(words, lists::defects);
}

Weight weigh(const std::string& words, Hazard hazard) {
  if (hazard == Hazard::none && is_rewording(words)) return weigh_mechanical(words);
  if (has_phrase(words, lists::new_architecture) ||
      (has_phrase(words, lists::remaking) && has_phrase(words, lists::everything))) {
    return {Complexity::massive, "it changes the architecture"};
  }
  if (hazard != Hazard::none) return {Complexity::complex, fmt::format("it {}", describe(hazard))};
  if (const std::string_view subject = risky_subject(words); !subject.empty())
    return weigh_against_subject(words, fmt::format("concerns {}", subject));
  if (crosses_subsystems(words)) return weigh_against_subject(words, "crosses several subsystems");
  if (is_housekeeping(words) || !value_set_by(words).empty()) return weigh_mechanical(words);
  if (is_a_tweak(words)) return {Complexity::simple, "it is a small tweak or fix"};
  return {Complexity::medium, asks_for_something_new(words)
                                  ? "it is a feature of ordinary size"
                                  : "it is a fix or a change of ordinary size"};
}

/// The lists look for a verb at the very start.
std::string without_courtesy(std::string words) {
  for (const std::string_view opener : {" can you ", " could you ", " please ", " just "}) {
    if (words.starts_with(opener)) words.erase(0, opener.size() - 1);
  }
  return words;
}

Route route_of(Complexity complexity) {
  if (complexity == Complexity::trivial) return Route::simple;
  const bool is_large = complexity == Complexity::complex || complexity == Complexity::massive;
  return is_large ? Route::pipeline : Route::flow;
}

}  // namespace

Hazard hazard_in(std::string_view text) {
  for (const std::string_view sentence : sentences_of(text)) {
    for (const std::string& clause : clauses_of(sentence)) {
      if (const Hazard hazard = hazard_of(clause); hazard != Hazard::none) return hazard;
    }
  }
  return Hazard::none;
}

std::string_view describe(Hazard hazard) {
  switch (hazard) {
    case Hazard::destroys_data:
      return "destroys data";
    case Hazard::rewrites_history:
      return "rewrites git history";
    case Hazard::touches_live_system:
      return "acts on a live system";
    case Hazard::none:
      break;
  }
  return "can be undone";
}

Difficulty difficulty_of(Complexity complexity) {
  if (complexity == Complexity::massive) return Difficulty::very_hard;
  if (complexity == Complexity::complex) return Difficulty::hard;
  return complexity == Complexity::medium ? Difficulty::normal : Difficulty::easy;
}

Triage triage(std::string_view goal) {
  const std::string words = without_courtesy(spaced(goal));
  const Hazard hazard = hazard_in(goal);
  Weight weight = weigh(words, hazard);
  return {
      .complexity = weight.complexity,
      .route = route_of(weight.complexity),
      .reason = std::move(weight.reason),
      .is_risky = hazard != Hazard::none || (!is_rewording(words) && !risky_subject(words).empty()),
      .hazard = hazard,
      .is_new = asks_for_something_new(words),
      .names_files = !files_in(goal).empty(),
      .wants_plan = has_phrase(words, lists::wants_plan),
      .is_as_is = has_phrase(words, lists::as_is)};
}

}  // namespace grid::rules
