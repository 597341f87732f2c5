// The report's section on one delivered change.

#include <fmt/core.h>

#include "events/evidence.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"
#include "replay/audit/report/page.hpp"
#include "replay/audit/report/words.hpp"

namespace grid::replay::audit {
namespace {

template <class Kind>
Result<Happened<Kind>> fetch(const Page& page, Seq seq) {
  Record record = GRID_TRY(page.job.log.record(seq));
  return Happened<Kind>{record.event.get<Kind>(), seq, record.time, record.author};
}

void put_when(Page& page, const auto& happened) {
  page.put(R"( <span class="quiet">· {}, event {}</span>)", happened.time, happened.seq);
}

void put_request(Page& page, const Change& change) {
  const auto& filed = change.filed;
  page.put("<dt>Asked for by</dt><dd><p>{}", identity_in_words(filed.author));
  put_when(page, filed);
  page.put("</p>");
  if (filed.event.mission) {
    page.put("<p>It was started as a mission, which runs unattended while its checks pass.</p>");
  }
  if (change.masterplan != 0) {
    page.put(
        "<p>It is a part of card {}, and landed only on that card's branch. The work goes further "
        "only if that card's is approved as a whole.</p>",
        change.masterplan);
  }
  if (filed.event.run_of != 0) page.put("<p>Card {} fired, and filed it.</p>", filed.event.run_of);
  if (filed.event.reverts) page.put("<p>It undoes card {}.</p>", filed.event.reverts->card);
  if (const auto& origin = filed.event.origin) {
    page.put("<p>It began as a copy of card {} at event {}.</p>", origin->card, origin->seq);
  }
  page.put_content("The request", filed.event.text.file, filed.seq);
  page.put("</dd>\n");
}

void put_plan(Page& page, const Change& change) {
  page.put("<dt>Plan</dt><dd>");
  if (const auto& plan = change.plan) {
    if (plan->author.kind == AuthorKind::engine) {
      page.put("<p>Approved automatically by Grid ({})", plan->event.reason.text);
    } else {
      page.put("<p>Approved by {}", identity_in_words(plan->author));
    }
    put_when(page, *plan);
    const Blob& text = plan->event.text;
    const std::string card = page.job.reader(plan->seq)(text);
    const std::string shown = card == erased_text ? card : page.job.order.plan_in(card);
    page.put("</p><pre>{}</pre>", trim(shown));
    page.put_content("The whole card, as it was approved", text, plan->seq);
  } else if (change.masterplan != 0) {
    page.put("See that of card {}.", change.masterplan);
  } else {
    page.put("None: this card had no planning stage.");
  }
  page.put("</dd>\n");
}

std::string model_of(const RunStarted& started, const std::optional<RunEnded>& ended) {
  if (ended && !ended->model.empty()) return ended->model;
  return started.model.empty() ? "the agent's default" : started.model;
}

Result<> put_run(Page& page, const RunEvents& events) {
  const auto started = GRID_TRY(fetch<RunStarted>(page, events.started));
  std::optional<RunEnded> ended;
  if (events.ended != 0) ended = GRID_TRY(fetch<RunEnded>(page, events.ended)).event;
  const auto cost = ended ? ended->usage.cost_usd : std::nullopt;
  page.put(
      "<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
      started.event.run, started.time, role_name(started.event.role), started.event.account,
      model_of(started.event, ended), ended ? ending_phrase(ended->ending) : "still running",
      cost_phrase(cost));
  if (!page.job.order.with_content) return {};

  page.put(R"(<tr style="border:0"><td></td><td colspan="6">)");
  if (events.launched != 0) {
    const auto launched = GRID_TRY(fetch<RunLaunched>(page, events.launched));
    page.put_content("Prompt", launched.event.prompt, events.launched);
  }
  if (ended) {
    page.put_content("Report", ended->report, events.ended);
    page.put_content("Transcript", ended->transcript, events.ended);
    page.put_content("Error output", ended->errors, events.ended);
  }
  page.put("</td></tr>\n");
  return {};
}

Result<> put_runs(Page& page, const Change& change) {
  page.put(
      "<dt>Agents</dt><dd><table><thead><tr><th>Run</th><th>Started</th><th>Job</th><th>Agent</th>"
      "<th>Model</th><th>End</th><th>Cost</th></tr></thead><tbody>\n");
  for (const RunEvents& run : change.runs) GRID_TRY(put_run(page, run));
  page.put("</tbody></table></dd>\n");
  return {};
}

Tone tone_of(const CommandRun& run) {
  if (is_meant_to_fail(run.purpose)) return Tone::neutral;
  return run.status == 0 && !run.timed_out ? Tone::good : Tone::warning;
}

void put_command(Page& page, const CommandRun& run, Seq seq) {
  page.put(R"(<td class="tight">{}</td><td class="tight"><code>{}</code></td><td>)",
           purpose_phrase(run.purpose), short_commit(run.commit));
  page.put_badge(tone_of(run), outcome_phrase(run));
  page.put(" <code>{}</code>", spell_out(run.command, page.job.reader(seq)));
  page.put_content("Output", run.output, seq);
  page.put("</td>");
}

void put_findings(Page& page, std::string_view label, const std::vector<Finding>& findings,
                  Seq seq) {
  for (const Finding& finding : findings) {
    const std::string reason = spell_out(finding.reason, page.job.reader(seq));
    page.put_quotation(
        fmt::format("{}: {}", label, finding_phrase(finding.file, finding.line, trim(reason))));
  }
}

void put_inspection(Page& page, const Verification& found, Seq seq) {
  page.put(R"(<td>Inspection</td><td class="tight"><code>{}</code></td><td>)",
           short_commit(found.commit));
  page.put("{} ", describe_evidence(found));
  page.put_badge(found.status == Status::clear ? Tone::good : Tone::warning,
                 in_words(found.status));
  page.put(R"( <span class="quiet">score {} of 1</span>)", fmt::format("{:.2f}", found.confidence));
  put_findings(page, "Gap", found.gaps, seq);
  put_findings(page, "Excused gap", found.excused, seq);
  put_findings(page, "Warning", found.warnings, seq);
  if (!found.guarded.empty()) {
    page.put("<blockquote>Only a person may approve a change to {}</blockquote>",
             join(found.guarded, ", "));
  }
  page.put("</td>");
}

std::string_view phase_of(const Change& change, Seq seq) {
  if (seq > change.delivered.seq) return "After delivery";
  return change.approval && seq > change.approval->seq ? "Between approval and delivery"
                                                       : "Before approval";
}

Result<> put_checks(Page& page, const Change& change) {
  page.put(
      "<dt>Checks</dt><dd><table><thead><tr><th>Time</th><th>Check</th><th>Commit</th>"
      "<th>Result</th></tr></thead><tbody>\n");
  std::string_view phase;
  for (const Seq seq : change.checks) {
    if (const std::string_view now = phase_of(change, seq); std::exchange(phase, now) != now) {
      page.put(R"(<tr><th colspan="4"><b>{}</b></th></tr>)", phase);
    }
    const Record record = GRID_TRY(page.job.log.record(seq));
    page.put("<tr><td>{}</td>", record.time);
    if (const auto* ran = record.event.as<CommandRan>()) {
      put_command(page, ran->run, seq);
    } else {
      put_inspection(page, record.event.get<WorkChecked>().verification, seq);
    }
    page.put("</tr>\n");
  }
  page.put("</tbody></table></dd>\n");
  return {};
}

void put_approval(Page& page, const Change& change) {
  page.put("<dt>Approved by</dt><dd>");
  if (const auto& approval = change.approval) {
    page.put("<p>{}", approval->event.by_person
                          ? identity_in_words(approval->author)
                          : "Grid, automatically, with no review by a person");
    put_when(page, *approval);
    page.put("</p><p>The approval is of commit <code>{}</code>.", approval->event.commit);
    if (const auto& found = change.verification) {
      page.put(" Its inspection: {}.", in_words(found->event.status));
    }
    page.put("</p>");
  } else {
    page.put_badge(Tone::warning, "No approval is recorded");
  }
  page.put("</dd>\n");
}

void put_overrides(Page& page, const Change& change) {
  const std::vector<std::string> overrides = overrides_in(change);
  page.put("<dt>Overrides</dt><dd>{}", overrides.empty() ? "None." : "");
  for (const std::string& words : overrides) {
    page.put("<p>");
    page.put_badge(Tone::warning, "override");
    page.put(" {}</p>", words);
  }
  page.put("</dd>\n");
}

void put_landing(Page& page, const Change& change) {
  const WorkDelivered& delivered = change.delivered.event;
  const bool was_pushed =
      delivered.delivery != Delivery::merge && delivered.delivery != Delivery::branch;
  if (rules::reaches_base(delivered.delivery)) {
    page.put("<p>Merged into the branch <code>{}</code>{}", delivered.target,
             was_pushed ? ", on the remote" : "");
  } else {
    page.put("<p>{} the branch <code>{}</code>, and not merged",
             was_pushed ? "Pushed as" : "Left on", delivered.target);
  }
  put_when(page, change.delivered);
  page.put("</p><p>Commit <code>{}</code>, on top of <code>{}</code>.</p>", delivered.landed,
           short_commit(delivered.base));
  if (const auto& request = change.pull_request; request && !request->merged_by.empty()) {
    page.put("<p>{} merged it through {}, whose checks were: {}. Approved there by {}.</p>",
             request->merged_by, request->url, name_of(request->checks),
             request->approved_by.empty() ? "nobody" : join(request->approved_by, ", "));
  } else if (delivered.landed != delivered.approved) {
    page.put("<p>It merges the approved commit with what the branch had gained meanwhile.</p>");
  }
}

void put_delivery(Page& page, const Change& change) {
  page.put("<dt>Landed</dt><dd>");
  if (change.is_empty()) {
    page.put("<p>Nothing: the card changed no file.");
    put_when(page, change.delivered);
    page.put("</p>");
  } else {
    put_landing(page, change);
  }
  if (const auto& judged = change.judged; judged && !judged->event.is_override) {
    page.put("<p>A verifying agent gave the verdict “{}”, {} the delivery.</p>",
             name_of(judged->event.verdict),
             judged->seq < change.delivered.seq ? "before" : "after");
  }
  if (!change.outcome) {
    page.put("<p>The card was still open at the end of this report's period.</p>");
  } else if (const auto& resolution = change.outcome->event.resolution) {
    page.put("<p>The card was closed as {}.</p>", name_of(*resolution));
  } else {
    page.put("<p>The card was then sent back for more work.</p>");
  }
  page.put("</dd>\n");
}

void put_deployment(Page& page, const Change& change) {
  page.put("<dt>Deployed</dt><dd>");
  if (const auto& deployed = change.deployed) {
    page.put("Commit <code>{}</code>", deployed->event.commit);
    put_when(page, *deployed);
  } else {
    page.put("No deployment is recorded.");
  }
  page.put("</dd>\n");
}

void put_settings(Page& page, const Change& change) {
  const Settings& settings = change.configured.event.settings;
  const auto row = [&](std::string_view meaning, std::string_view key, std::string_view value) {
    page.put(
        R"(<tr><td>{}</td><td><code>{}</code></td><td class="quiet"><code>{}</code></td></tr>)",
        meaning, value, key);
  };
  const auto yes_or_no = [](bool value) { return value ? "yes" : "no"; };
  const auto command = [&](const std::optional<Blob>& blob) {
    return blob ? page.job.reader(change.configured.seq)(*blob) : "none";
  };
  page.put("<dt>Settings in force</dt><dd><table><tbody>");
  row("A person must approve all work", "require_human_approval",
      yes_or_no(settings.require_human_approval));
  row("Grid may approve a mission that passes its checks", "auto_approve",
      yes_or_no(settings.auto_approve));
  row("Grid may answer an agent's reversible questions", "auto_decisions",
      yes_or_no(settings.auto_decisions));
  row("Command that runs the tests", "test_command", command(settings.test_command));
  // An older log reads as if proof had been required, and none was.
  if (change.verification && change.verification->event.proof)
    row("Tests must prove the change", "proof", name_of(settings.proof));
  for (const Blob& check : settings.check_commands)
    row("Command that checks the code", "check_commands", command(check));
  row("Command that sets the project up", "setup_command", command(settings.setup_command));
  row("Command that deploys", "deploy_command", command(settings.deploy_command));
  row("Branch that work starts from", "base_ref", settings.base_ref);
  row("How work is delivered", "delivery", name_of(settings.delivery));
  row("Agent", "default_account", settings.account);
  row("Model, or class of models", "model_tier",
      settings.forced_model.empty() ? name_of(settings.model_tier)
                                    : std::string_view(settings.forced_model));
  row("Spending limit for the card", "budget_limit",
      settings.budget_limit.micros == 0 ? "none" : format_money(settings.budget_limit));
  page.put(
      "</tbody></table><details><summary>All settings, as recorded in event {}</summary>"
      "<pre>{}</pre></details></dd>\n",
      change.configured.seq, to_json(settings));
}

Result<> put_history(Page& page, const Change& change) {
  page.put(
      "<dt>History</dt><dd><table><thead><tr><th>Event</th><th>Time</th><th>Who</th><th>What</th>"
      "</tr></thead><tbody>\n");
  for (const Seq seq : change.history) {
    const Record record = GRID_TRY(page.job.log.record(seq));
    page.put(R"(<tr><td>{}</td><td>{}</td><td class="tight">{}</td><td>)", seq, record.time,
             name_in_words(record.author));
    page.put_sentence(record);
    page.put("</td></tr>\n");
  }
  page.put("</tbody></table></dd>\n");
  return {};
}

}  // namespace

Result<> put_change(Page& page, const Change& change) {
  const rules::ProjectEntry& project = page.job.world.workspace().project(change.project);
  page.put(
      R"(<section id="event-{}"><h2>{}</h2><p class="quiet">Card {} of the project {}</p><dl>)",
      change.delivered.seq, change.title, change.card, project.name);
  put_request(page, change);
  put_evidence(page, change);
  put_review(page, change);
  put_approval(page, change);
  put_overrides(page, change);
  put_delivery(page, change);
  put_deployment(page, change);
  put_plan(page, change);
  GRID_TRY(put_runs(page, change));
  GRID_TRY(put_checks(page, change));
  put_settings(page, change);
  GRID_TRY(put_history(page, change));
  page.put("</dl></section>\n");
  return {};
}

Result<> put_undelivered(Page& page, const Change& work) {
  page.put(R"(<section><h2>{}</h2><p class="quiet">Card {}, which worked for card {} and has )"
           "delivered nothing itself</p><dl>",
           work.title, work.card, work.masterplan);
  GRID_TRY(put_runs(page, work));
  GRID_TRY(put_checks(page, work));
  GRID_TRY(put_history(page, work));
  page.put("</dl></section>\n");
  return {};
}

}  // namespace grid::replay::audit
