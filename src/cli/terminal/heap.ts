import { setFlagsFromString } from "node:v8";

/** For a command that holds all entries at once. V8 would let its heap grow to four times that before it collects garbage. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
