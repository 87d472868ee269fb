import type { Progress } from "../../env.js";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001B[K";

/** Draws one line on a terminal, once a command has run long enough for someone to wonder, and clears it at the end. */
export function terminalProgress(write: (text: string) => void, elapsedMs = () => performance.now()): Progress {
  let drawnAt: number | undefined;
  return (activity, done, total) => {
    const now = elapsedMs();
    if (done === total) {
      if (drawnAt !== undefined) write(CLEAR_LINE);
      drawnAt = undefined;
    } else if (now >= (drawnAt === undefined ? QUIET_MS : drawnAt + REDRAW_MS)) {
      write(`${CLEAR_LINE}memnyx: ${activity} ${done}/${total}`);
      drawnAt = now;
    }
  };
}
