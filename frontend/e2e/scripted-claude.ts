// Stands in for Claude Code, printing its events. A word in the task tells it how to behave:
// [FAIL] fails, [ASK] asks a question, [UNPRICED] gives no price, and [HANG] works until it is stopped.
import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const prompt = await text(process.stdin);
const told = (word: string) => prompt.includes(`[${word}]`);

let steps = 0;
const print = (event: object) => console.log(JSON.stringify({ session_id: "scripted", ...event }));
const say = (text: string) =>
  print({
    type: "assistant",
    message: {
      id: `msg_${++steps}`,
      content: [{ type: "text", text }],
      usage: { input_tokens: 1000, output_tokens: 200 },
    },
  });

print({
  type: "system",
  subtype: "init",
  model: "claude-sonnet",
  mcp_servers: [{ name: "orghub_run", status: "connected" }],
});
say("Reading the <b>task</b>");
writeFileSync("greeting.txt", "hello\n");

while (told("HANG")) {
  say(`Still working, step ${steps}`);
  await sleep(700);
}

const question = { question: "Which colour?", summary: "The brief names two.", options: ["Red", "Blue"] };
const report = told("ASK")
  ? { status: "needs_decision", summary: "Needs a colour.", decisions_needed: [question] }
  : {
      status: told("FAIL") ? "error" : "completed",
      summary: told("FAIL") ? "The build is broken." : "Wrote the greeting.",
    };
print({
  type: "result",
  subtype: "success",
  structured_output: report,
  total_cost_usd: told("UNPRICED") ? 0 : 0.42,
  modelUsage: { "claude-sonnet": { inputTokens: 1000, outputTokens: 200 } },
});
