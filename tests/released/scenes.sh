# What happens in a kept workspace. write.sh has the helpers.
# In the end no card may be on its way or have a cadence, or opening the workspace would change it.
# shellcheck shell=bash disable=SC2016,SC2154

editing() {
  local card master file
  echo 'A sketch' >"$top/sketch.txt"
  card=$(new 'Add a cart' --body 'Naïve, 日本語.' --attach "$top/sketch.txt")
  ctl card edit "$card" --title 'Add a basket' --body 'With totals.' --type feature \
    --difficulty hard --pin doing=opus:high
  ctl card delete "$card" --yes
  ctl card restore "$card"
  master=$(new 'Redo the shop' --type master)
  ctl card edit "$card" --parent "$master"
  ctl card edit "$card" --parent ''
  ctl card edit "$(new 'Write a post')" --project blog
  ctl card promote "$(new 'Sell gifts' --idea)"
  file=$(gridctl card show "$card" --json | field path)
  until grep -qs 'With totals' "$file"; do sleep 0.1; done
  echo 'A line from an editor.' >>"$file"
  until_logged file.read
  ctl note 'The key is hunter2hunter2' --card "$card"
  echo hunter2hunter2 | ctl audit redact --match-file - --message 'a pasted key'
}

repairing() {
  ctl learnings add 'Prices are in cents'
  ctl learnings add 'Prices are in cents'
  ctl learnings add 'Use tabs'
  ctl learnings forget 2
  ctl budget reset
  ctl server stop
  rm "$GRID_HOME/default/log/head"
  ctl doctor --repair
}

gates() {
  local blocker card
  script planner "plan 'tasks: [{title: Write it, checkpoint: human-verify}, Test it]'"
  script executor "block 'ask: {question: Which store}'" 'exit 75' \
    'work; gridctl heartbeat >&2; gridctl card tick "$GRID_CARD" 1 >&2; review' \
    "review 'lessons_learned: {gotchas: [Totals are rounded]}'"
  script reviewer "block 'findings: [{severity: minor, title: A long name}]'"
  ctl config set deliver_instructions 'Announce it.'
  ctl config set deploy_command true
  blocker=$(new 'Choose a store')
  card=$(new 'Add a wish list' --difficulty hard --blocked-by "$blocker" --stage prepare)
  ctl card move "$blocker" closed
  stops "$card"
  ctl approve "$card"
  stops "$card"
  ctl say "$card" 'Keep it small.'
  ctl approve "$card"
  stops "$card"
  ctl answer "$card" SQLite
  stops "$card"
  ctl approve "$card"
  stops "$card"
  ctl branch sync "$card"
  stops "$card"
  ctl approve "$card" --finding 1=later
  ends "$card"
  ctl config set deliver_instructions null
  ctl config set deploy_command null
}

firing() {
  local card
  script executor "hold; review 'no_change: All is well'"
  card=$(new 'Check the links' --type agent --cadence month)
  ctl card fire "$card"
  ctl card fire "$card"
  ctl card edit "$card" --cadence none --trigger notif --trigger-notif stall --on-overlap queue
  ctl card fire "$card"
  touch "$top/agent/go"
  ends $((card + 1))
  ends $((card + 2))
  ctl card edit "$card" --trigger none
}

failing() {
  local card
  script planner "claude_begins; claude_limited_until $(($(date +%s) + 3600))" \
    'claude_begins; plan | claude_reports 0.8 0.8'
  script executor 'claude_begins; hold'
  ctl config set runs.warn_after_seconds 0.5
  card=$(launch 'implement search' --as-is --account claude --budget 1)
  ctl config set runs.warn_after_seconds null
  until_logged account.paused
  ctl retry "$card"
  until_logged run.quiet "$card"
  ctl daemon stop "$card"
  ctl stop "$card"
  stops "$card"
  ctl resume "$card" --budget 2 --detach
  ctl reject "$card" --keep-branch
  until_logged worktree.removed "$card"
  ctl branch cleanup
}

summing_up() {
  local card
  card=$(new 'Add reviews' --stage prepare)
  stops "$card"
  for _ in {1..8}; do ctl say "$card" "$(printf 'More. %.0s' {1..800})"; done
  ctl request-changes "$card" --message 'Plan it again.'
  stops "$card"
}

pipeline() {
  local card
  script planner "plan 'subcards: [{key: a, title: Hard}, {key: b, title: Next, blocked_by: [a]}]'" \
    "block 'subcards: [{title: Another way}]'"
  script executor 'work; [ "$GRID_TITLE" != Hard ] || touch broken; review'
  card=$(launch 'implement tags' --route pipeline --mode hands-on --capability-recovery auto)
  stops "$card"
  ctl approve "$card"
  stops "$card"
  ctl resume "$card" --mode autopilot --detach
  ends "$card"
}

refining() {
  local card
  script executor "block 'escalate: It needs a plan'" 'work; review'
  script ux-auditor "block 'score: 90'"
  script synthesizer "echo '## Plan'"
  ctl config set dev_server 'exec python3 -m http.server $PORT --bind 127.0.0.1'
  card=$(GRID_AUTO_REFINE=true launch 'bump version' --as-is --ux-gate 80)
  ends "$card"
  ends "$(gridctl card show "$card" --json | field refinement)"
}

debugging() {
  local card
  script debugger \
    "block 'hypothesis: {claim: The clock is off, test: date, evidence: 1970, result: confirmed}'"
  card=$(gridctl debug 'Orders are late' --detach --json | field id)
  stops "$card"
  ctl reject "$card" --message 'Not now.'
  until_logged worktree.removed "$card"
}

pull_request() {
  local card url=https://github.localhost/ada/shop.git
  git clone --quiet --bare . "$top/origin.git"
  git remote add origin "$url"
  git config "url.$top/origin.git.insteadOf" "$url"
  card=$(new 'Tidy up' --type chore --skip-plan-approval --stage prepare)
  stops "$card"
  ctl branch pr "$card"
  ctl reject "$card"
  until_logged worktree.removed "$card"
}

# After `pull_request`, which adds the remote.
ticket() {
  local card key
  script executor 'work && review' 'echo "TOTAL = 1" >total.py && review'
  ctl config set delivery pr
  ctl config set intake.start true
  ctl config set intake.label grid
  until_logged issue.answered
  until_logged round.answered
  card=$(gridctl log --json --type issue.seen | field card)
  for key in delivery intake.start intake.label; do ctl config set "$key" null; done
  ctl reject "$card"
  until_logged worktree.removed "$card"
}

sandboxed() {
  local card
  echo 'Prices' >"$HOME/prices.txt"
  ctl config set accounts.script.writable "$top/agent" --add
  ctl config set accounts.script.sandbox bubblewrap
  script executor 'cat ~/prices.txt >&2 || exit 1'
  card=$(launch 'bump version' --as-is)
  stops "$card"
  ctl reject "$card"
  until_logged worktree.removed "$card"
  ctl config set accounts.script.sandbox off
}

morning() {
  local card
  card=$(launch 'bump the version again' --as-is --mode hands-on --delivery branch)
  stops "$card"
  ctl recheck "$card" --detach
  stops "$card"
  ctl approve "$card"
  ends "$card"
  ctl digest
  ctl land "$card"
}

moving_ground() {
  local card
  ctl config set test_command no-such-runner
  script executor "work; review 'commit_message: Add the ground'"
  card=$(launch 'bump the ground' --as-is --mode hands-on)
  stops "$card"
  ctl approve "$card"
  stops "$card"
  git commit --quiet --allow-empty --message 'Move on'
  git branch ground
  ctl card edit "$card" --base ground
  ctl reject "$card"
  until_logged worktree.removed "$card"
  ctl config set test_command 'sh test.sh'
  script executor 'work; review'
}

night() {
  local first second
  script executor 'hold; work; review'
  first=$(GRID_DAEMON_MODE=true launch 'bump the version at dusk' --as-is)
  second=$(GRID_DAEMON_MODE=true launch 'bump the version at dawn' --as-is)
  touch "$top/agent/go"
  ends "$first"
  ends "$second"
}

relocating() {
  repository wiki
  mv "$top/wiki" "$top/notes"
  ctl project move wiki "$top/notes"
  ctl project remove wiki
}

listening() {
  local card
  script executor 'hold; gridctl hear >&2; work; review'
  rm -f "$top/agent/holding"
  card=$(launch 'bump the version once more' --as-is)
  until [[ -e $top/agent/holding ]]; do sleep 0.1; done
  ctl say "$card" 'Keep the old name.'
  touch "$top/agent/go"
  ends "$card"
}

competing() {
  script executor 'work; review'
  script reviewer "block 'findings: []'"
  ends "$(launch 'bump the version in two ways' --as-is --attempts 2)"
}

clashing() {
  local card
  script executor 'echo card >NEWS; hold; review' 'echo both >NEWS; review'
  rm -f "$top/agent/holding" "$top/agent/go"
  card=$(launch 'bump the version in the news' --as-is)
  until [[ -e $top/agent/holding ]]; do sleep 0.1; done
  echo base >NEWS
  git add NEWS
  git commit --quiet --message 'Start the news'
  touch "$top/agent/go"
  ends "$card"
}

play() {
  for name in editing repairing gates firing failing summing_up pipeline refining debugging \
    sandboxed night morning listening competing clashing \
    moving_ground pull_request ticket relocating; do
    scene "$name"
  done
}
