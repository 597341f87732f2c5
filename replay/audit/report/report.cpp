// The HTML export: one page for an auditor, with a section for each delivered change.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "events/sentences/phrases.hpp"
#include "replay/audit/report/page.hpp"
#include "replay/audit/report/words.hpp"
#include "replay/audit/seal.hpp"

namespace grid::replay::audit {
namespace {

struct Listed {
  CardId card = 0;
  Seq seq = 0;
};

/// What one pass over the log finds in the selection.
struct Survey {
  std::uint64_t events = 0;
  Time first{};
  Time last{};
  std::vector<Listed> deliveries;
  std::vector<Seq> erasures;  // Of the whole workspace, and at any time: they bear on all texts.
  Seal seal;
};

Result<Survey> survey_log(Job& job) {
  Survey survey;
  const auto look = [&](const Record& record) {
    if (is_one_of<TextRedacted, LogRepaired>(record.event)) survey.erasures.push_back(record.seq);
    if (job.selects(record)) {
      if (survey.events++ == 0) survey.first = record.time;
      survey.last = record.time;
      if (is_one_of<WorkDelivered>(record.event)) {
        survey.deliveries.push_back({record.card, record.seq});
      }
    }
    return job.advance(record.seq);
  };
  const store::Tree tree = GRID_TRY(store::tree_of(job.log, job.world.seq(), look));
  survey.seal = GRID_TRY(make_seal(job.signer, tree.size(), tree.root()));
  return survey;
}

/// One pass of the work. Changes are traced again each time, so that only one is ever in memory.
Result<> each_change(Job& job, const Survey& survey,
                     const std::function<Result<>(const Change&)>& visit) {
  job.next_pass();
  const Seq until = job.order.selection.until.value_or(job.world.seq());
  for (const Listed& delivery : survey.deliveries) {
    GRID_TRY(visit(GRID_TRY(trace_change(job.log, delivery.card, delivery.seq, until))));
    GRID_TRY(job.advance(delivery.seq));
  }
  return {};
}

bool is_approved_by_a_person(const Change& change) {
  return change.approval && change.approval->event.by_person;
}

void put_opening(Page& page, const Survey& survey) {
  const Selection& selection = page.job.order.selection;
  std::string scope = "all projects";
  if (selection.project != 0) {
    scope = "the project " + page.job.world.workspace().project(selection.project).name;
  }
  if (selection.card != 0) scope = fmt::format("card {}", selection.card);

  page.put_head("Audit report: " + scope);
  page.put(R"(<h1>Audit report</h1><p class="quiet">Changes delivered for {})", scope);
  if (survey.events > 0) page.put(", from {} to {}", survey.first, survey.last);
  page.put(". Made {}. All times are UTC.</p>\n", page.job.order.time);
  page.put(
      "<p>Grid has AI coding agents make changes to software. Each request is a <i>card</i>. "
      "Agents plan and write the change; Grid runs the project's tests and inspects the result by "
      "fixed "
      "rules; then a person approves one exact commit, or Grid does where its settings allow. "
      "Agents cannot approve. Every step is a numbered <i>event</i> in Grid's log, from which this "
      "page was made.</p>\n"
      "<p>An inspection is <i>clear</i> if the tests pass and it finds no <i>gap</i>, such as "
      "unfinished code or a file that the plan promised and that is missing. An <i>override</i> is "
      "an approval in spite of the checks, or a waiver of a usual step.</p>\n"
      "<p>The <i>evidence</i> is what Grid itself ran. The <i>base</i> is the code before the "
      "change. A test proves a change if it fails without it and passes with it. A <i>mutant</i> "
      "is a deliberate fault in the changed lines, which the tests should catch.</p>\n");
  if (selection.is_partial()) {
    page.put("<p>");
    page.put_badge(Tone::warning, "partial");
    page.put(
        " This report covers {} of the log's {} events. Each change in it is shown with all "
        "that led to it, however early.</p>\n",
        survey.events, survey.seal.size);
  }
}

enum class Approver { nobody, grid, person };

/// These count cards, each by its last delivery. A subcard's work is delivered and approved with
/// its masterplan's, but its override always counts.
Result<> put_figures(Page& page, const Survey& survey) {
  std::map<CardId, Approver> delivered;
  std::set<CardId> unchanged;
  std::set<CardId> overridden;
  GRID_TRY(each_change(page.job, survey, [&](const Change& change) -> Result<> {
    const CardId head = change.masterplan == 0 ? change.card : change.masterplan;
    if (!overrides_in(change).empty()) overridden.insert(head);
    if (head != change.card) return {};
    if (change.is_empty()) {
      unchanged.insert(head);
    } else if (is_approved_by_a_person(change)) {
      delivered[head] = Approver::person;
    } else {
      delivered[head] = change.approval ? Approver::grid : Approver::nobody;
    }
    return {};
  }));
  std::map<Approver, std::uint64_t> approved;
  for (const auto& [card, approver] : delivered) {
    ++approved[approver];
    unchanged.erase(card);
  }
  page.put(R"(<div class="figures"><div><b>{}</b>delivered</div>)"
           "<div><b>{}</b>approved by a person</div><div><b>{}</b>approved automatically</div>"
           "<div><b>{}</b>with an override</div>",
           delivered.size(), approved[Approver::person], approved[Approver::grid],
           overridden.size());
  if (!unchanged.empty()) page.put("<div><b>{}</b>with no change</div>", unchanged.size());
  page.put("</div>\n");
  return {};
}

void put_row(Page& page, const Change& change) {
  page.put(R"(<tr><td>{}</td><td>{}</td><td><a href="#event-{}">{}</a>)", change.delivered.time,
           change.card, change.delivered.seq, change.title);
  page.put(R"(<br><span class="quiet">{}</span></td><td>{}</td><td>)",
           change.is_empty() ? "No change" : delivery_phrase(change.delivered.event),
           name_in_words(change.filed.author));
  if (is_approved_by_a_person(change)) {
    page.put("{}</td><td>", name_in_words(change.approval->author));
  } else if (change.masterplan != 0) {
    page.put("Grid, as a part of card {}</td><td>", change.masterplan);
  } else {
    page.put("{}</td><td>", change.approval ? "Grid, automatically" : "Nobody");
  }
  if (const auto& found = change.verification) {
    page.put_badge(found->event.status == Status::clear ? Tone::good : Tone::warning,
                   in_words(found->event.status));
  }
  page.put(" ");
  if (!overrides_in(change).empty()) page.put_badge(Tone::warning, "override");
  page.put("</td></tr>\n");
}

Result<> put_index(Page& page, const Survey& survey) {
  if (survey.deliveries.empty()) {
    page.put("<p>No change was delivered.</p>\n");
    return {};
  }
  page.put(
      "<table><thead><tr><th>Delivered</th><th>Card</th><th>Change</th><th>Asked for by</th>"
      "<th>Approved by</th><th>Checks</th></tr></thead><tbody>\n");
  GRID_TRY(each_change(page.job, survey, [&](const Change& change) -> Result<> {
    put_row(page, change);
    return {};
  }));
  page.put("</tbody></table>\n");
  return {};
}

/// Attempts, and subcards that were given up, have delivered nothing and still led to the change.
Result<> put_other_work(Page& page, const Survey& survey) {
  const Job& job = page.job;
  const Seq until = job.order.selection.until.value_or(job.world.seq());
  for (const CardId id : job.order.selection.subcards) {
    const auto is_its = [&](const Listed& delivery) { return delivery.card == id; };
    if (std::any_of(survey.deliveries.begin(), survey.deliveries.end(), is_its)) continue;
    const Change work = GRID_TRY(trace_change(job.log, id, until + 1, until));
    if (!work.runs.empty()) GRID_TRY(put_undelivered(page, work));
  }
  return {};
}

Result<> put_erasures(Page& page, const Survey& survey) {
  page.put("<h2>Erasures and repairs</h2>\n");
  if (survey.erasures.empty()) {
    page.put("<p>The log records no erased text and no repair.</p>\n");
    return {};
  }
  page.put(
      "<p>These concern the whole log. An erased text appears as {}.</p><table><thead><tr>"
      "<th>Event</th><th>Time</th><th>Who</th><th>What</th></tr></thead><tbody>\n",
      erased_text);
  for (const Seq seq : survey.erasures) {
    const Record record = GRID_TRY(page.job.log.record(seq));
    page.put("<tr><td>{}</td><td>{}</td><td>{}</td><td>", seq, record.time,
             identity_in_words(record.author));
    page.put_sentence(record);
    page.put("</td></tr>\n");
  }
  page.put("</tbody></table>\n");
  return {};
}

void put_seal(Page& page, const Seal& seal) {
  page.put(
      "<h2>Checking this report</h2>\n"
      "<p>This page is not signed, and anyone could have edited it. The evidence is the log's "
      "signed JSON Lines export. The <i>seal</i> below is a signed digest of the {} events that "
      "the log had when this page was made. With it saved as <code>seal.txt</code>, "
      "<code>gridctl audit verify EXPORT --against seal.txt</code> shows that an export holds "
      "those same events.</p>\n<pre>{}</pre>\n"
      "<p>The signing key's fingerprint is <code>{}</code>.</p>\n"
      "<p>Whoever holds that key can forge a log. Only a seal that was kept out of their reach "
      "shows that the past has not been rewritten since. Names and addresses are as each person's "
      "git settings gave them; logins are from the operating system.</p>\n",
      seal.size, seal.note, page.job.signer.verifier().fingerprint());
}

}  // namespace

Result<std::uint64_t> write_html(Job& job) {
  job.plan_passes(4);
  const Survey survey = GRID_TRY(survey_log(job));
  Page page(job);
  put_opening(page, survey);
  GRID_TRY(put_figures(page, survey));
  GRID_TRY(put_index(page, survey));
  GRID_TRY(
      each_change(job, survey, [&](const Change& change) { return put_change(page, change); }));
  GRID_TRY(put_other_work(page, survey));
  GRID_TRY(put_erasures(page, survey));
  put_seal(page, survey.seal);
  page.put("</body>\n</html>\n");
  return survey.events;
}

}  // namespace grid::replay::audit
