import { HOOK_NAMES, type HookName } from "../../delivery/wiring/hook-files.js";
import { splitLines } from "../../markdown/lines.js";
import { withBlock } from "../plan/blocks.js";

// The shell text that goes into hook files. It may be committed, so it names no version and no absolute path, and it
// does nothing in a clone that has not run `init`.

/** A hook that we cannot add our lines to is renamed with this suffix, and ours then runs it. */
export const RENAMED_SUFFIX = ".before-memnyx";
/** In the git common dir. See `mirrorHooks`. */
export const MIRROR_FOLDER = "memnyx-hooks";

/** Runs our shim. Only its status 97 stops git. It is safe under `sh -e` and `sh -u`. */
export function callShim(name: HookName): string[] {
  const isFileCheckout = name === "post-checkout" ? `[ "\${3:-}" = 0 ] || ` : "";
  return [
    "memnyx_git=.git",
    `${isFileCheckout}[ -d .git ] || memnyx_git=$(git rev-parse --git-common-dir)`,
    `memnyx_shim="$memnyx_git/memnyx/runtime/hooks/${name}"`,
    ...runIf(
      `${isFileCheckout && `[ "\${3:-}" != 0 ] && `}[ -f "$memnyx_shim" ]`,
      name,
      'MEMNYX_HOOK="$0" sh "$memnyx_shim" "$@"',
      "[ $? != 97 ] || exit 1",
    ),
  ];
}

/** The rest of a pre-push hook must find the refs on its standard input, so they are read once and replayed. */
function runIf(condition: string, name: string, command: string, onFailure = "exit"): string[] {
  if (name !== "pre-push") return [`if ${condition}; then`, `  ${command} || ${onFailure}`, "fi"];
  return [
    `if ${condition}; then`,
    "  memnyx_refs=$(cat)",
    `  { [ -z "$memnyx_refs" ] || printf '%s\\n' "$memnyx_refs"; } | ${command} || ${onFailure}`,
    '  [ -z "$memnyx_refs" ] || exec <<MEMNYX_REFS',
    "$memnyx_refs",
    "MEMNYX_REFS",
    "fi",
  ];
}

export function isShellScript(text: string): boolean {
  return !text.includes("\0") && (!text.startsWith("#!") || /^#!.*\b(?:ba|da|k|z)?sh\b/.test(text));
}

/** Our lines go first: a script may end with `exec` or `exit`, and may reject. */
export function addToScript(text: string, name: string, extra: readonly string[] = []): string {
  const { lines } = splitLines(text);
  // Before version 9, husky's preamble runs the whole script a second time.
  const preamble = lines.findIndex((line) => /^\. .*husky\.sh/.test(line));
  const at = preamble >= 0 ? preamble + 1 : Number(text.startsWith("#!"));
  const ours = HOOK_NAMES.find((known) => known === name);
  return withBlock(text, [...(ours ? callShim(ours) : []), ...extra], undefined, at);
}

/** git-lfs installs its hooks only where there are none, so one that we made must do its part. */
export function standInForLfs(name: HookName): string[] {
  return runIf('[ -d "$memnyx_git/lfs/objects" ] && command -v git-lfs >/dev/null', name, `git lfs ${name} "$@"`);
}

/** Runs the hook that we renamed: under its old name if `MIRROR_FOLDER` has a link to it. */
export function handOver(file: string, name: HookName): string[] {
  return [
    `for memnyx_next in "$(git rev-parse --git-common-dir)/${MIRROR_FOLDER}/${name}" "\${0%/*}/${file}${RENAMED_SUFFIX}"; do`,
    '  [ ! -x "$memnyx_next" ] || exec "$memnyx_next" "$@"',
    "done",
  ];
}

/** husky turns the clone's own hooks off, git-lfs's among them. This runs one of them again. */
export function runFormerHook(folder: string, name: string): string[] {
  return [`memnyx_former=${folder}/${name}`, ...runIf('[ -x "$memnyx_former" ]', name, '"$memnyx_former" "$@"')];
}

/** Shell words for the clone's copy of `hooks/`. It holds no absolute path, so a clone can be moved. */
export const RUNTIME_HOOKS = "$(git rev-parse --git-common-dir)/memnyx/runtime/hooks";

/** For a manager whose config takes one line for a hook. `init` keeps the lines of `callShim` in the file that it reads. */
export function sourceShim(name: HookName): string {
  return `memnyx="$(git rev-parse --git-common-dir)/memnyx/runtime/sourced/${name}"; [ ! -f "$memnyx" ] || . "$memnyx"`;
}
