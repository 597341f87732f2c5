// Fails if modules under src/ import each other in a circle, be it only for a type.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";

import dagre from "@dagrejs/dagre";
import ts from "typescript";

const sources = fileURLToPath(new URL("src", import.meta.url));
const options = { moduleResolution: ts.ModuleResolutionKind.Bundler };

const imports = new dagre.graphlib.Graph();
for (const file of ts.sys.readDirectory(sources, [".ts", ".tsx"])) {
  for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
    const { resolvedModule } = ts.resolveModuleName(fileName, file, options, ts.sys);
    if (resolvedModule) imports.setEdge(file, resolvedModule.resolvedFileName);
  }
}

for (const circle of dagre.graphlib.alg.findCycles(imports)) {
  const names = circle.map((file) => relative(sources, file));
  console.error(`These import each other in a circle: ${names.join(", ")}`);
  process.exitCode = 1;
}
