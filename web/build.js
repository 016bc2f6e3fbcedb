// `node build.js report [FOLDER]` bundles the page that `scacchia review --html` writes.
// `node build.js all WASM FOLDER` builds the engine, the static page and the npm package from rustc's output.

import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const CREDIT =
  "/*! Scacchia (GPL-3.0-or-later), with chessground (GPL-3.0-or-later), Preact (MIT) and Colin M.L. Burnett's pieces (GPL-2.0-or-later) */";
const SITE = ["index.html", "app.js", "app.css", "icon.svg", "scacchia.js", "scacchia.wasm"];

/** @type {(entry: string, outfile: string, options?: import("esbuild").BuildOptions) => Promise<unknown>} */
const bundle = (entry, outfile, options) =>
  build({
    absWorkingDir: import.meta.dirname,
    entryPoints: [entry],
    outfile,
    bundle: true,
    target: "es2022",
    ...options,
  });
const PAGE = { minify: true, banner: { js: CREDIT } };

/** @type {(name: string) => string} */
const source = name => join(import.meta.dirname, name);

/**
 * Lets the engine pause in mid-search, by Binaryen's Asyncify.
 * @type {(from: string, to: string) => Promise<void>}
 */
async function finishWasm(from, to) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(readFileSync(from));
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MutableGlobals } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt | MutableGlobals);
  // A dependency brings wasm-bindgen's imports and exports, which nothing calls.
  for (let index = module.getNumFunctions() - 1; index >= 0; index--) {
    const { name, module: from, params, results } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    if (!from || from === "host") continue;
    module.removeFunction(name);
    module.addFunction(name, params, results, [], module.unreachable());
  }
  for (let index = module.getNumExports() - 1; index >= 0; index--) {
    const { name } = binaryen.getExportInfo(module.getExportByIndex(index));
    if (!/^(memory$|scacchia_)/.test(name)) module.removeExport(name);
  }
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  binaryen.setPassArgument("asyncify-imports", "host.pause");
  // No call through a pointer leads from a search to `pause`, so the evaluation is left as it is.
  binaryen.setPassArgument("asyncify-ignore-indirect", "1");
  module.runPasses(["remove-unused-module-elements", "asyncify", "strip-debug", "strip-producers"]);
  writeFileSync(to, module.emitBinary());
}

/** @type {(wasm: string, folder: string) => Promise<void>} */
async function buildSite(wasm, folder) {
  await finishWasm(wasm, join(folder, "scacchia.wasm"));
  await bundle("engine/main.ts", join(folder, "scacchia.js"));
  await bundle("app/main.tsx", join(folder, "app.js"), PAGE);
  for (const name of ["index.html", "icon.svg"]) copyFileSync(source(`app/${name}`), join(folder, name));
  const digest = SITE.reduce((hash, name) => hash.update(readFileSync(join(folder, name))), createHash("sha256"));
  const define = { FILES: JSON.stringify(SITE), DIGEST: JSON.stringify(digest.digest("hex")) };
  await bundle("app/offline.ts", join(folder, "offline.js"), { define });
}

/** @type {(site: string, folder: string) => Promise<void>} */
async function buildPackage(site, folder) {
  mkdirSync(folder, { recursive: true });
  for (const name of ["browser", "node"]) {
    await bundle(`package/${name}.ts`, join(folder, `${name}.mjs`), { format: "esm", external: ["node:*"] });
  }
  const types = [
    "--declaration",
    "--emitDeclarationOnly",
    "--stripInternal",
    "--strict",
    "--skipLibCheck",
    "--target",
    "es2023",
  ];
  const modules = ["--module", "esnext", "--moduleResolution", "bundler", "--outDir", folder];
  execFileSync(
    process.execPath,
    [source("node_modules/typescript/bin/tsc"), ...types, ...modules, source("package/browser.ts")],
    { cwd: import.meta.dirname, stdio: "inherit" },
  );
  for (const name of ["scacchia.js", "scacchia.wasm"]) copyFileSync(join(site, name), join(folder, name));
  // A development server puts code before that of a worker, so the worker itself can have no such first line.
  writeFileSync(join(folder, "bin.js"), '#!/usr/bin/env node\nrequire("./scacchia.js");\n', { mode: 0o755 });
  copyFileSync(source("package/README.md"), join(folder, "README.md"));
  copyFileSync(source("../LICENSE"), join(folder, "LICENSE"));
  const version = /^version = "(.*)"/m.exec(readFileSync(source("../Cargo.toml"), "utf8"))?.[1] ?? "";
  writeFileSync(
    join(folder, "package.json"),
    readFileSync(source("package/manifest.json"), "utf8").replace("VERSION", version),
  );
}

const [task, first, second] = process.argv.slice(2);
if (task === "report") {
  await bundle("report/main.tsx", resolve(first ?? source("../src/review/page"), "review.js"), PAGE);
} else if (task === "all" && first && existsSync(first) && second) {
  mkdirSync(second, { recursive: true });
  await buildSite(first, resolve(second));
  await buildPackage(second, resolve(second, "npm"));
} else {
  throw new Error("usage: node build.js report [FOLDER] | all WASM FOLDER");
}
