// Trackers that export JSON: Beads, with an issue on each line, and `gh issue list --json`.

#include <fmt/core.h>

#include "effects/cards/markdown.hpp"
#include "effects/import/document.hpp"
#include "events/support/encoding.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/json_nesting.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::importing {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t largest_export = 256 * limits::mib;

Result<std::string> read_export(const fs::path& file, const std::string& hint) {
  if (!is_file(file))
    return bad_input("nothing_to_import", fmt::format("{} is not a file", file.string()), hint);
  const std::string bytes = GRID_TRY(read_file(file, largest_export + 1));
  if (bytes.size() > largest_export) {
    return bad_input("too_large", fmt::format("{} is over the limit of 256 MiB", file.string()),
                     "export it in parts");
  }
  return to_utf8(bytes);  // Not checked as a whole: the other lines go on after a bad one.
}

struct Fault {
  std::uint32_t line;
  std::string reason;
};

tl::expected<Json, Fault> parse(std::string_view text) {
  // Writing a value out recurses.
  if (extent_of_json(text).depth > limits::block_depth)
    return tl::unexpected(Fault{0, "its JSON is nested too deeply"});
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte - 1);
    const auto line = static_cast<std::uint32_t>(std::count(before.begin(), before.end(), '\n'));
    const char* reason = check_utf8(text, "it")
                             ? "it is not valid JSON"
                             : "it is neither UTF-8 nor UTF-16 with a byte order mark";
    return tl::unexpected(Fault{line + 1, reason});
  } catch (const Json::out_of_range&) {
    return tl::unexpected(Fault{0, "its JSON holds too large a number"});
  }
}

/// Empty unless the field is a text or a number.
std::string text_of(const Json& record, const char* field) {
  const Json& value = member(record, field);
  return value.is_number() ? value.dump() : std::string(text_in(record, field));
}

/// Takes it out of the fields that are kept as they are.
std::string take_text(Json& record, const char* field) {
  std::string text = text_of(record, field);
  if (!text.empty()) record.erase(field);
  return text;
}

const Json& list_in(const Json& record, const char* field) {
  static const Json none = Json::array();
  const auto found = record.find(field);
  return found != record.end() && found->is_array() ? *found : none;
}

void add_section(std::vector<markdown::Part>& sections, const std::string& heading,
                 const std::string& text) {
  if (!trim(text).empty()) sections.push_back({heading, fmt::format("## {}\n{}\n", heading, text)});
}

/// Their texts become sections. Who wrote them, and when, stays among the fields.
void take_comments(Json& record, const char* field, std::vector<markdown::Part>& sections) {
  if (list_in(record, "comments").empty()) return;
  std::size_t number = 0;
  for (Json& comment : record["comments"])
    add_section(sections, fmt::format("Comment {}", ++number), take_text(comment, field));
}

void link_bead(const Json& bead, Entry& entry) {
  for (const Json& link : list_in(bead, "dependencies")) {
    const std::string type = text_of(link, "type");
    const std::string other = text_of(link, "depends_on_id");
    if (type == "parent-child" && entry.parent_key.empty()) entry.parent_key = other;
    if (type == "blocks" || type == "conditional-blocks" || type == "waits-for")
      entry.blocker_keys.push_back(other);
    if (type == "conditional-blocks") entry.is_conditional = true;
    if (type == "waits-for") entry.awaited_parent_keys.push_back(other);
  }
}

Entry bead_entry(Json bead, Place place) {
  const std::string id = text_of(bead, "id");
  Entry entry{.item = {.source = fmt::format("beads:{}@{}", id, text_of(bead, "created_at")),
                       .name = id,
                       .title = take_text(bead, "title"),
                       .body = take_text(bead, "description"),
                       .type = type_of(text_of(bead, "issue_type")),
                       .resolution = resolution_of(text_of(bead, "status"))},
              .place = std::move(place),
              .key = id};
  std::vector<markdown::Part> sections;
  add_section(sections, "Design", take_text(bead, "design"));
  add_section(sections, "Acceptance criteria", take_text(bead, "acceptance_criteria"));
  add_section(sections, "Notes", take_text(bead, "notes"));
  add_section(sections, "Why it was closed", take_text(bead, "close_reason"));
  take_comments(bead, "text", sections);
  link_bead(bead, entry);
  const std::string body = markdown::append_sections(entry.item.body, sections);
  entry.item.body = with_original(body, "Beads", bead.dump(2), "json");
  return entry;
}

Entry github_entry(Json issue, Place place) {
  const std::string number = text_of(issue, "number");
  const std::string url = text_of(issue, "url");
  Entry entry{.item = {.source = "github:" + (url.empty() ? "#" + number : url),
                       .name = "#" + number,
                       .title = take_text(issue, "title"),
                       .body = take_text(issue, "body"),
                       .resolution = resolution_of(text_of(issue, "state"))},
              .place = std::move(place)};
  Item& item = entry.item;
  if (const auto why = resolution_of(text_of(issue, "stateReason")); why && item.resolution)
    item.resolution = why;
  for (const Json& label : list_in(issue, "labels")) {
    if (item.type.empty()) item.type = type_of(text_of(label, "name"));
  }
  std::vector<markdown::Part> comments;
  take_comments(issue, "body", comments);
  const std::string body = markdown::append_sections(item.body, comments);
  item.body = with_original(body, "GitHub", issue.dump(2), "json");
  return entry;
}

fs::path beads_file_in(const fs::path& path) {
  for (const char* name : {".beads/issues.jsonl", "issues.jsonl"}) {
    if (is_there(path / name)) return path / name;
  }
  return path;
}

}  // namespace

Result<> read_beads(const fs::path& path, Collection& into) {
  const fs::path file = beads_file_in(path);
  const std::string text = GRID_TRY(read_export(file, how_to_export_beads));
  Place place{file};
  for (const std::string_view line : lines_of(text)) {
    ++place.line;
    if (trim(line).empty()) continue;
    auto bead = parse(line);
    if (!bead) {
      into.problem(place, bead.error().reason);
    } else if (text_of(*bead, "status") == "tombstone" || text_of(*bead, "_type") == "memory") {
      into.skip();
    } else if (text_of(*bead, "id").empty()) {
      into.problem(place, "it is no issue: it has no id");
    } else {
      into.add(bead_entry(std::move(*bead), place));
    }
  }
  return {};
}

Result<> read_github(const fs::path& path, Collection& into) {
  const std::string hint =
      "make it with: gh issue list --state all --limit 10000 --json "
      "number,url,title,body,state,labels,comments > issues.json";
  auto issues = parse(GRID_TRY(read_export(path, hint)));
  if (!issues || !issues->is_array()) {
    const Fault fault = issues ? Fault{1, "it is not a list of issues"} : issues.error();
    return bad_input(
        "nothing_to_import",
        fmt::format("{}:{}: {}", path.string(), std::max(fault.line, 1U), fault.reason), hint);
  }
  // gh lists the newest first.
  for (std::size_t count = issues->size(); count > 0; --count) {
    Json& issue = (*issues)[count - 1];
    const bool is_named = !text_of(issue, "number").empty() || !text_of(issue, "url").empty();
    if (!is_named || trim(text_of(issue, "title")).empty()) {
      into.problem({path}, fmt::format("entry {} needs a number and a title", count));
    } else {
      into.add(github_entry(std::move(issue), {path}));
    }
  }
  return {};
}

}  // namespace grid::importing
