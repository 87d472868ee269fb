import { lockedManagers } from "../../config/package-managers.js";
import { plainText } from "../../markdown/lines.js";

/** A command that tells whether a project is in good health. */
export interface HealthCheck {
  stack: "Node" | "Python" | "Go" | "Rust" | "Dart" | "Make";
  purpose: "tests" | "analyser";
  command: string[];
}

/** The text of a file at the top of the project, if it is there. */
type Read = (name: string) => string | undefined;
type Commands = Partial<Record<HealthCheck["purpose"], string | false | undefined>>;

/** For a file that need not be text in UTF-8, such as bun.lockb, or a requirements.txt that PowerShell wrote. */
type Has = (name: string) => boolean;

const STACKS: [HealthCheck["stack"], (read: Read, has: Has) => Commands | false][] = [
  ["Node", nodeCommands],
  ["Python", pythonCommands],
  ["Go", (_, has) => has("go.mod") && { tests: "go test ./...", analyser: "go vet ./..." }],
  ["Rust", (_, has) => has("Cargo.toml") && { tests: "cargo test", analyser: "cargo clippy" }],
  ["Dart", dartCommands],
];

/** The checks of each stack that a project uses. Make supplies what none of them does. */
export function healthChecks(read: Read, has: Has = (name) => read(name) !== undefined): HealthCheck[] {
  const checks = STACKS.flatMap(([stack, commandsFor]) => toChecks(stack, commandsFor(read, has) || {}));
  const makefile = read("GNUmakefile") ?? read("Makefile") ?? read("makefile") ?? "";
  const make = (...targets: string[]) => {
    const target = targets.find((name) => new RegExp(String.raw`^\uFEFF?${name}\s*:(?!=)`, "m").test(makefile));
    return target && `make ${target}`;
  };
  const byMake = toChecks("Make", { tests: make("test", "check"), analyser: make("lint", "analyze") });
  return [...checks, ...byMake.filter(({ purpose }) => !checks.some((check) => check.purpose === purpose))];
}

function toChecks(stack: HealthCheck["stack"], commands: Commands): HealthCheck[] {
  return (["tests", "analyser"] as const).flatMap((purpose) => {
    const command = commands[purpose];
    return command ? [{ stack, purpose, command: command.split(" ") }] : [];
  });
}

function nodeCommands(read: Read, has: Has): Commands {
  let scripts: Record<string, unknown>;
  try {
    scripts = JSON.parse(plainText(read("package.json") ?? "{}")).scripts ?? {};
  } catch {
    // npm will say what is wrong with the file.
    return { tests: "npm test" };
  }
  const [manager = "npm"] = lockedManagers(has);
  const run = (...names: string[]) => {
    const script = names.find((name) => scripts[name] && !String(scripts[name]).includes("no test specified"));
    return script && `${manager} run ${script}`;
  };
  return { tests: run("test"), analyser: run("lint", "typecheck", "check") };
}

function pythonCommands(read: Read, has: Has): Commands | false {
  const files = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini"]
    .filter(has)
    .map(read);
  if (files.length === 0) return false;
  const uses = (tool: string, ...configs: string[]) => files.some((text) => text?.includes(tool)) || configs.some(has);
  const prefix = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : "";
  const other = uses("mypy", "mypy.ini") ? "mypy ." : uses("flake8", ".flake8") ? "flake8" : undefined;
  const analyser = uses("ruff", "ruff.toml", ".ruff.toml") ? "ruff check ." : (other ?? "ruff check .");
  return { tests: `${prefix}pytest -q`, analyser: prefix + analyser };
}

function dartCommands(read: Read): Commands | false {
  const pubspec = read("pubspec.yaml");
  const tool = /sdk:\s*flutter/.test(pubspec ?? "") ? "flutter" : "dart";
  return pubspec !== undefined && { tests: `${tool} test`, analyser: `${tool} analyze` };
}
