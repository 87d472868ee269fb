import { spawn } from "node:child_process";
import { systemCode } from "../errors.js";
import { timerFor } from "../text/time.js";

export interface ProgramRun {
  ended: "passed" | "failed" | "timed-out" | "not-installed";
  /** The end of its standard output and error. */
  output: string;
}

interface RunOptions {
  cwd: string;
  variables: Record<string, string | undefined>;
  timeoutMs: number;
}

const OUTPUT_KEPT = 16_000;

/** How long the output of a program that has ended may still arrive, when something that it started holds the pipe. */
const LINGER_MS = 500;
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a program with no input. When it ends, or its time does, so does everything that it started. */
export function runProgram([program = "", ...args]: readonly string[], options: RunOptions): Promise<ProgramRun> {
  const isWindows = process.platform === "win32";
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: options.variables,
      stdio: ["ignore", "pipe", "pipe"],
      // A group of its own can be ended as one. Windows has none, and needs a shell to find `npm.cmd`.
      detached: !isWindows,
      shell: isWindows,
    });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output = (output + text).slice(-OUTPUT_KEPT);
      });
    }

    let isOver = false;
    function finish(ended: ProgramRun["ended"]): void {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      for (const signal of INTERRUPTS) process.off(signal, interrupt);
      try {
        if (child.pid !== undefined) process.kill(isWindows ? child.pid : -child.pid, "SIGKILL");
      } catch {
        // Nothing of it is left.
      }
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ ended, output });
    }
    // A group of its own does not hear the terminal's Ctrl-C.
    function interrupt(signal: NodeJS.Signals): void {
      finish("failed");
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    }
    const timer = setTimeout(() => finish("timed-out"), timerFor(options.timeoutMs));
    for (const signal of INTERRUPTS) process.on(signal, interrupt);
    const byStatus = (status: number | null) => finish(status === 0 ? "passed" : "failed");
    child.on("error", (error) => finish(systemCode(error) === "ENOENT" ? "not-installed" : "failed"));
    child.on("exit", (status) => setTimeout(byStatus, LINGER_MS, status).unref());
    child.on("close", byStatus);
  });
}
