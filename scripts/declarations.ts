import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";

/** The library's types as one file, with a name for every type that an option or a result mentions. */
export function libraryDeclarations(): string {
  // Inside the project, so that the emitted files' imports resolve as the sources' do.
  const emitted = mkdtempSync(resolve("dist", "types-"));
  try {
    const tsc = ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json", "--outDir", emitted];
    execFileSync(process.execPath, tsc, { stdio: "inherit" });
    return exportMentionedTypes(bundleDeclarations(join(emitted, "index.d.ts"), "."));
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}

/** Joins a declaration file and what it imports. API Extractor brings its own compiler: TypeScript 7 has no API. */
export function bundleDeclarations(entry: string, packageFolder: string): string {
  const scratch = mkdtempSync(join(tmpdir(), "memnyx-types-"));
  const bundle = join(scratch, "index.d.ts");
  const compilerOptions = { module: "NodeNext", lib: ["ES2023"], types: [], strict: true, skipLibCheck: true };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve(packageFolder, "package.json"),
    configObject: {
      projectFolder: resolve(packageFolder),
      mainEntryPointFilePath: resolve(entry),
      compiler: { overrideTsconfig: { compilerOptions, files: [resolve(entry)] } },
      dtsRollup: { enabled: true, untrimmedFilePath: bundle },
      newlineKind: "lf",
    },
  });
  try {
    const { succeeded } = Extractor.invoke(config, {
      messageCallback(message) {
        if (message.logLevel === ExtractorLogLevel.Info) message.handled = true;
      },
    });
    if (!succeeded) throw new Error(`The declarations of ${entry} could not be bundled.`);
    return readFileSync(bundle, "utf8");
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Leaves out constants, which the library lacks at run time, and names such as `Change_2` that the bundler made up. */
function exportMentionedTypes(bundle: string): string {
  return bundle.replace(/^declare (?:interface|type) (?!\w+_\d+\b)/gm, "export $&");
}
