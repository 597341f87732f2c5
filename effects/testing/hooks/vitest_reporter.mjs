// The reporter for vitest. Vite would load a second copy of an import, so vitest.cjs hands it over.

const { Report, attempt, hidesReporters, outcomeOf, selection } =
  globalThis[Symbol.for("grid.vitest")];

/** One entry of `reporters` in the configuration. */
async function makeReporter(vitest, entry) {
  const [name, options] = [entry].flat();
  if (typeof name !== "string") return name;
  const load = (id) => (vitest.import ? vitest.import(id) : vitest.runner.executeId(id));
  const { ReportersMap } = await load("vitest/reporters");
  const Reporter = ReportersMap[name] ?? (await load(name)).default;
  return new Reporter(options);
}

async function restoreReporters(vitest) {
  const configured = [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat();
  for (const entry of configured.filter((one) => [one].flat()[0] !== "default")) {
    const reporter = await makeReporter(vitest, entry);
    await reporter.onInit?.(vitest);
    vitest.reporters.push(reporter);
  }
}

function configure(vitest) {
  for (const { config } of [vitest, ...vitest.projects]) config.bail = 0;
  if (!selection().isNarrow) return;
  for (const options of [vitest.config.coverage, vitest.coverageProvider?.options]) {
    if (options) options.thresholds = undefined;
  }
}

function outcomeOfTest({ mode, result, fails }) {
  if (result?.state === "fail") return outcomeOf(result.errors?.[0]);
  if (result?.state === "pass" && !fails) return result.retryCount > 0 ? "flaky" : "passed";
  const isLeftOut = [mode, result?.state].some((state) => state === "skip" || state === "todo");
  return isLeftOut || result?.state === "pass" ? "skipped" : undefined;
}

export default class GridReporter {
  async onInit(vitest) {
    this.report = new Report("vitest");
    attempt(() => configure(vitest));
    if (hidesReporters) await restoreReporters(vitest).catch(() => {});
  }

  /** Since version 3. */
  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }

  onFinished(files = []) {
    this.report?.endWith(() => files.forEach((file) => this.addGroup(file.filepath, [], file)));
    this.report = undefined;
  }

  addGroup(file, titles, group) {
    const error = group.result?.errors?.[0];
    if (error) this.report.add(file, [], "crashed", error);
    for (const task of group.tasks) {
      if (task.tasks) this.addGroup(file, [...titles, task.name], task);
      else this.addTest(file, [...titles, task.name], task);
    }
  }

  addTest(file, titles, test) {
    const outcome = outcomeOfTest(test);
    if (outcome) this.report.add(file, titles, outcome, test.result?.errors?.[0]);
    else this.report.write({ problem: `vitest in ${file} ended before it was done` });
  }
}
