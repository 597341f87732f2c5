// Has Node load the project from the tree under test, wherever else a link leads.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");

const tree = process.env.GRID_OWN_TREE;
const checkouts = (process.env.GRID_OTHER_CHECKOUTS ?? "").split("\n").filter(Boolean);
const plainRealpath = fs.realpathSync.native;
const codeFile = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|node)$/;
const packageRequest = /^((?:@[^/]+\/)?[^./#][^/:]*)(\/.*)?$/;

function isWithin(file, folder) {
  return file === folder || file.startsWith(folder + path.sep);
}

function realPathOf(file) {
  try {
    return plainRealpath(file);
  } catch {
    return undefined;
  }
}

/** The same place in the tree, if `real` is of the project in another checkout. */
function twinOf(real) {
  if (typeof real !== "string") return undefined;
  const holders = [tree, ...checkouts].filter((root) => isWithin(real, root));
  const root = holders.sort((a, b) => b.length - a.length)[0] ?? tree;
  if (root === tree) return undefined;
  let twin = tree;
  for (const name of real.slice(root.length).split(path.sep)) {
    twin = path.join(twin, name);
    const isSomeTools = name.startsWith(".") && !fs.existsSync(twin);
    if (isSomeTools || name === "node_modules" || name === "site-packages") return undefined;
  }
  return twin;
}

function moved(real) {
  const twin = twinOf(real);
  return twin && fs.existsSync(twin) ? twin : real;
}

/** If `request` names a package that is linked to another checkout: how to ask the tree for it. */
function requestInTree(request, folders) {
  const [, name, rest = ""] = packageRequest.exec(request) ?? [];
  if (!name || Module.builtinModules.includes(name)) return undefined;
  const link = folders()
    .map((folder) => path.join(folder, name))
    .find(fs.existsSync);
  const twin = link && twinOf(realPathOf(link));
  if (!twin) return undefined;
  const from = path.join(twin, "package.json");
  const manifest = fs.existsSync(from) ? JSON.parse(fs.readFileSync(from, "utf8")) : {};
  // A package can ask for itself by name, which is the one way to have its exports applied.
  const byName = manifest.exports !== undefined && manifest.name !== undefined;
  return { from, request: (byName ? manifest.name : twin) + rest, byName };
}

function moveRequires() {
  const resolveFilename = Module._resolveFilename;
  Module._resolveFilename = function (request, parent, ...rest) {
    const own = requestInTree(request, () => Module._resolveLookupPaths(request, parent) ?? []);
    if (!own) return moved(resolveFilename.call(this, request, parent, ...rest));
    const asker = Object.assign(new Module(own.from), { filename: own.from, paths: [] });
    return resolveFilename.call(this, own.request, asker, ...rest);
  };
}

/** Node calls this for each `import`, once moveImports has registered it. */
async function resolve(specifier, context, next) {
  const asker = context.parentURL?.startsWith("file:") ? fileURLToPath(context.parentURL) : tree;
  const own = requestInTree(specifier, () => Module._nodeModulePaths(path.dirname(asker)));
  if (own?.byName)
    return next(own.request, { ...context, parentURL: pathToFileURL(own.from).href });
  if (own) return next(pathToFileURL(require.resolve(own.request)).href, context);
  return next(specifier, context);
}

function linksIn(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.name.startsWith("@")) return linksIn(file);
    return entry.isSymbolicLink() ? [file] : [];
  });
}

/** Only where it is needed, since it costs each process a thread. */
function moveImports() {
  if (!Module.register || !require("node:worker_threads").isMainThread) return;
  const links = Module._nodeModulePaths(process.cwd()).flatMap(linksIn);
  if (links.some((link) => twinOf(realPathOf(link)))) Module.register(pathToFileURL(__filename));
}

function wrap(owner, name, around) {
  const plain = owner[name];
  const wrapper = function (...args) {
    return around(() => plain.apply(this, args), args[0]);
  };
  owner[name] = Object.assign(wrapper, plain);
}

/** Jest and Vite find modules by themselves, and follow links with these. */
function moveRealPaths() {
  wrap(fs.realpathSync, "native", (call) => moved(call()));
  wrap(fs, "realpathSync", (call) => moved(call()));
  wrap(fs.promises, "realpath", (call) => call().then(moved));
}

/** Whoever runs a file has to read it first. */
function watchReads(reportForeign) {
  const reported = new Set();
  const watch = (call, given) => {
    const file = given instanceof URL && given.protocol === "file:" ? fileURLToPath(given) : given;
    const real = typeof file === "string" && codeFile.test(file) ? realPathOf(file) : undefined;
    if (twinOf(real) && !reported.has(real)) {
      reported.add(real);
      reportForeign(real);
    }
    return call();
  };
  wrap(fs, "readFileSync", watch);
  wrap(fs.promises, "readFile", watch);
}

/** Calls `reportForeign` once with each file of the project that is loaded from elsewhere. */
function install(reportForeign) {
  if (!tree || checkouts.length === 0) return;
  moveRequires();
  moveRealPaths();
  watchReads(reportForeign);
  Module.syncBuiltinESMExports();
  moveImports();
}

module.exports = { install, resolve };
