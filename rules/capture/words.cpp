#include "rules/capture/words.hpp"

#include <algorithm>
#include <array>

#include "events/support/text.hpp"

namespace grid::rules {
namespace {

using List = std::vector<std::string_view>;

const List& filler_words() {
  static const List words = split(
      "a an the to of for in on at by with and or is are be it its this that we i our my please "
      "should can could would so new some",
      ' ');
  return words;
}

/// Each of a row means the same as its first.
constexpr std::array<std::array<std::string_view, 4>, 4> synonyms{{
    {"add", "implement", "create", "introduce"},
    {"fix", "repair", "resolve", "correct"},
    {"remove", "delete", "drop", "eliminate"},
    {"update", "upgrade", "bump", "refresh"},
}};

const List& extensions() {
  static const List words = split(
      "c cc cpp cxx h hpp cs go rs java kt swift m py pyi rb php pl lua ex exs erl hs ml scala clj "
      "dart zig js jsx mjs cjs ts tsx vue svelte html css scss sql sh bash ps1 md rst txt json yml "
      "yaml toml ini cfg conf xml csv proto capnp graphql tf cmake gradle lock mod ipynb tex svg",
      ' ');
  return words;
}

constexpr std::array<std::string_view, 5> bare_file_names{"Makefile", "Dockerfile", "Gemfile",
                                                          "Jenkinsfile", "Procfile"};
constexpr std::array<std::string_view, 8> products{"node.js", "next.js",  "vue.js",   "nuxt.js",
                                                   "d3.js",   "three.js", "react.js", "express.js"};

/// Any byte of another script counts as a letter.
bool is_letter_or_digit(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || static_cast<unsigned char>(byte) > 0x7F;
}

/// The runs of letters, digits and `joiners`.
List tokens_of(std::string_view text, std::string_view joiners) {
  const auto belongs = [&](char byte) {
    return is_letter_or_digit(byte) || joiners.find(byte) != std::string_view::npos;
  };
  List tokens;
  for (auto end = text.begin(); end != text.end();) {
    const auto begin = std::find_if(end, text.end(), belongs);
    end = std::find_if_not(begin, text.end(), belongs);
    if (begin != end) tokens.emplace_back(begin, end);
  }
  return tokens;
}

std::string_view without_ending(std::string_view word) {
  constexpr std::size_t shortest_stem = 3;
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.size() < shortest_stem + ending.size() || word.ends_with("ss")) continue;
    if (word.ends_with(ending)) return word.substr(0, word.size() - ending.size());
  }
  return word;
}

std::string_view stem_of(std::string_view word) {
  const std::string_view stem = without_ending(word);
  for (const auto& row : synonyms) {
    const auto is_it = [&](std::string_view other) { return without_ending(other) == stem; };
    if (std::any_of(row.begin(), row.end(), is_it)) return row.front();
  }
  return stem;
}

bool is_a_file(std::string_view token) {
  constexpr std::size_t longest_path = 200;
  const bool is_of_a_url = token.starts_with("//") || token.starts_with("www.");
  if (is_of_a_url || token.size() > longest_path) return false;
  const std::string_view name = file_name(token);
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return contains(bare_file_names, name);
  if (dot == 0 || contains(products, lower_ascii(token))) return false;
  const std::string_view extension = name.substr(dot + 1);
  const bool is_an_abbreviation = token.size() == 3 && extension == "m";  // As in "9 a.m."
  return !is_an_abbreviation && contains(extensions(), extension);
}

}  // namespace

std::string spaced(std::string_view text) {
  constexpr std::size_t most_bytes = 8192;  // What a card asks is said early.
  return " " + join(words_of(text.substr(0, most_bytes)), " ") + " ";
}

std::string_view find_phrase(const std::string& words, std::string_view phrases) {
  for (std::string_view phrase : split(phrases, '|')) {
    if (phrase.empty()) continue;
    const bool opens = phrase.starts_with('^');
    const bool goes_on = phrase.ends_with('*');
    phrase.remove_prefix(opens ? 1 : 0);
    phrase.remove_suffix(goes_on ? 1 : 0);
    const std::size_t at = words.find(" " + std::string(phrase) + (goes_on ? "" : " "));
    if (opens ? at == 0 : at != std::string::npos) return phrase;
  }
  return {};
}

std::vector<std::string> words_of(std::string_view text) {
  std::string folded = fold_case(text);
  for (const auto& [mark, plain] :
       {std::pair{"’", "'"}, {"…", " "}, {"—", " "}, {"“", " "}, {"”", " "}}) {
    for (auto at = folded.find(mark); at != std::string::npos; at = folded.find(mark, at)) {
      folded.replace(at, std::string_view(mark).size(), plain);
    }
  }
  std::vector<std::string> words;
  for (std::string_view token : tokens_of(folded, "'._/")) {
    while (!token.empty() && !is_letter_or_digit(token.front())) token.remove_prefix(1);
    while (!token.empty() && !is_letter_or_digit(token.back())) token.remove_suffix(1);
    if (!token.empty()) words.emplace_back(token);
  }
  return words;
}

Terms terms_of(std::string_view title) {
  Terms terms;
  for (const std::string& word : words_of(title)) {
    if (!contains(filler_words(), word))
      terms.push_back(std::hash<std::string_view>{}(stem_of(word)));
  }
  std::sort(terms.begin(), terms.end());
  terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
  return terms;
}

double likeness(const Terms& one, const Terms& other) {
  std::size_t shared = 0;
  for (const std::size_t term : one) shared += std::count(other.begin(), other.end(), term);
  if (shared == 0) return 0;
  return 2 * static_cast<double>(shared) / static_cast<double>(one.size() + other.size());
}

bool ask_the_same(const Terms& one, const Terms& other) {
  // One term more than three will do, but one in place of another only among seven.
  return likeness(one, other) >= 0.85;
}

NamedFile::NamedFile(std::string typed)
    : path(std::move(typed)), name_hash(std::hash<std::string_view>{}(file_name(path))) {}

bool NamedFile::may_be(const NamedFile& other) const {
  if (name_hash != other.name_hash) return false;
  return path == other.path || path.ends_with("/" + other.path) || other.path.ends_with("/" + path);
}

std::vector<NamedFile> files_in(std::string_view text) {
  std::vector<NamedFile> files;
  for (std::string_view token : tokens_of(text, "._/-")) {
    while (!token.empty() && !is_letter_or_digit(token.back())) token.remove_suffix(1);
    while (token.starts_with("./")) token.remove_prefix(2);
    const auto is_it = [&](const NamedFile& file) { return file.path == token; };
    if (!is_a_file(token) || std::any_of(files.begin(), files.end(), is_it)) continue;
    files.emplace_back(std::string(token));
    if (files.size() == most_named_files) break;
  }
  return files;
}

}  // namespace grid::rules
