// An extension for pi and omp, whose read tools would otherwise open any path or address.
import { existsSync, realpathSync } from "node:fs";

type ToolCall = { toolName: string; input: { path?: unknown } };
type Refusal = { block: true; reason: string };
type Host = { on(event: "tool_call", check: (call: ToolCall) => Refusal | undefined): void };

const slashed = (path: string): string => path.replaceAll("\\", "/");
const root: string = slashed(process.env.GIT_REVIEW_SEAT_DIR ?? "");
const under = (path: string): boolean => root !== "" && (slashed(path) + "/").startsWith(root + "/");

// omp reads one argument as a list, a glob or an address too, so a way out can begin in the middle of it.
const climbs = /(?<![\w.])\.\.(?![\w.])/;
const restarts = /[,\s{]["'@:]*([/~]|[a-z]+:)/i;

function inside(path: string): boolean {
  const rest: string = slashed(path).slice(root.length);
  if (!under(path) || climbs.test(rest) || restarts.test(rest)) return false;
  return !existsSync(path) || under(realpathSync(path));
}

export default function confine(host: Host): void {
  host.on("tool_call", ({ toolName, input: { path } }: ToolCall): Refusal | undefined => {
    // omp adds the tools of the user's MCP servers to those that it was asked for.
    if (!["read", "grep", "glob", "find", "ls"].includes(toolName)) return { block: true, reason: "You may only read." };
    if (typeof path === "string" && path.split(";").every((part: string) => inside(part.trim()))) return undefined;
    return { block: true, reason: `Give an absolute path under ${root}.` };
  });
}
