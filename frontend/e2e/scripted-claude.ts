// Stands in for Claude Code, printing its events. A word in the task tells it how to behave:
// [FAIL] fails, [ASK] asks a question, [UNPRICED] gives no price, and [HANG] works until it is stopped.
// In the pipeline, triage asks two questions if told [ASK-FIRST], and then names two repositories.
import { appendFileSync, writeFileSync } from "node:fs";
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
if (prompt.includes("keeps its pull request")) appendFileSync("rounds.txt", "Another round\n");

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

const twoRepositories = ["api", "web"].map((repository) => ({ repository, change: "Round the price" }));
const twoQuestions = [
  { question: "Which currency?", category: "scope", options: ["Euros", "Pounds"] },
  { question: "Rounded how?", category: "design", options: [] },
];
const errands = {
  "Triage this ticket.": told("ASK-FIRST")
    ? { repositories: twoRepositories, questions: twoQuestions, reasoning: "Both change." }
    : { repositories: twoRepositories.slice(0, 1), questions: [], reasoning: "It is plain." },
  "Review another agent's change": {
    verdict: "pass",
    summary: "It does what was asked.",
    findings: [{ severity: "P3", place: "greeting.txt:1", problem: "Could be warmer" }],
  },
  "This change has been merged": { learnings: [] },
};
print({
  type: "result",
  subtype: "success",
  structured_output: Object.entries(errands).find(([words]) => prompt.includes(words))?.[1] ?? report,
  total_cost_usd: told("UNPRICED") ? 0 : 0.42,
  modelUsage: { "claude-sonnet": { inputTokens: 1000, outputTokens: 200 } },
});
