import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** A throwaway folder, the whole environment of programs that run in it, and the memnyx that runs there. */
export interface Site {
  root: string;
  variables: Record<string, string>;
  cli: string;
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A folder of a site. */
export class Place {
  readonly site: Site;
  /** Relative to the site's root. */
  readonly name: string;
  readonly path: string;

  constructor(site: Site, name = ".") {
    this.site = site;
    this.name = name;
    this.path = join(site.root, name);
  }

  folder(name: string): Place {
    return new Place(this.site, join(this.name, name));
  }

  /** Never throws for an exit code. */
  run(program: string, args: string[], input = ""): Outcome {
    const options = { cwd: this.path, env: this.site.variables, input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
    if (error && status === null) throw error;
    return { status, stdout, stderr };
  }

  /** The program's standard output. A failure throws. */
  output(program: string, args: string[], input = ""): string {
    const { status, stdout, stderr } = this.run(program, args, input);
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed in ${this.name}:\n${stdout}${stderr}`);
    return stdout;
  }

  git(...args: string[]): string {
    return this.output("git", args).trimEnd();
  }

  memnyx(...args: string[]): string {
    return this.output(process.execPath, [this.site.cli, ...args]);
  }

  json<Result>(...args: string[]): Result {
    return JSON.parse(this.memnyx("--json", ...args)) as Result;
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  write(files: Record<string, string>): void {
    writeFiles(this.path, files);
  }

  /** Writes these files and commits them alone. Returns the commit's id. */
  commit(message: string, files: Record<string, string>): string {
    this.write(files);
    this.git("add", "--", ...Object.keys(files));
    this.git("commit", "-qm", message);
    return this.git("rev-parse", "HEAD");
  }

  commitAll(message: string): void {
    this.git("add", "-A");
    this.git("commit", "-qm", message);
  }

  /** A new repository in this folder, whose one commit has these files. */
  repository(name: string, files: Record<string, string> = { "README.md": `# ${name}\n` }): Place {
    this.git("init", "-q", name);
    const repository = this.folder(name);
    repository.commit("Start the project", files);
    return repository;
  }
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** The top of a new site in `folder`. Its HOME is beside it, and nothing of the real user gets in. */
export function createSite(folder: string, cli: string): Place {
  const [root, home] = [join(folder, "root"), join(folder, "home")];
  const variables = {
    HOME: home,
    PATH: [join(home, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: root,
    LANG: "C.UTF-8",
    TZ: "Europe/Berlin",
  };
  mkdirSync(root, { recursive: true });
  mkdirSync(join(home, "bin"), { recursive: true });
  // A real gh must never be asked.
  writeFileSync(join(home, "bin/gh"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.invalid\n" +
      "[init]\ndefaultBranch = main\ndefaultRefFormat = files\ntemplateDir =\n[maintenance]\nauto = false\n",
  );
  return new Place({ root, variables, cli });
}
