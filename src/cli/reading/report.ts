import { type ReportOptions, report } from "../../operations/report.js";
import { count } from "../../text/display.js";
import { type Command, lines } from "../terminal/command.js";
import { keepHeapSmall } from "../terminal/heap.js";

export const command: Command<ReportOptions> = {
  summary: "write one HTML page with all entries, where each came from, and what needs attention",
  options: {
    out: { type: "text", value: "file", help: "where to write it (default: outside the work tree)" },
    private: { type: "switch", help: "also show the entries that are kept on this machine only" },
  },
  writes: true,
  examples: ["git memnyx report --out ~/memory.html"],
  async run({ env, options, wording }) {
    keepHeapSmall();
    const data = await report(env, options);
    const { stranded, stale, disputed, duplicated } = data.attention;
    const attention = [
      stranded > 0 && count(stranded, "stranded session"),
      disputed > 0 && count(disputed, "dispute"),
      stale > 0 && count(stale, "stale entry", "stale entries"),
      duplicated > 0 && count(duplicated, "duplicate"),
    ].filter(Boolean);
    const text = lines(
      `${wording("Wrote", "Would write")} ${count(data.entries, "entry", "entries")} to ${data.path}`,
      attention.length > 0 && `Needs attention: ${attention.join(", ")}.`,
    );
    return { data, text, followUp: "Open that file in a browser." };
  },
};
