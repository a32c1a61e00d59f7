// A policy that moves work one tier down once half the day's budget is spent.
import { JSON } from "json-as";

// policy returns an empty object to abstain.
function policy(input: JSON.Obj): JSON.Obj {
  const output = new JSON.Obj();
  // The hub leaves out the facts that are empty.
  if (input.getAs<string>("kind") !== "routing" || !input.has("spend")) {
    return output;
  }
  const spend = input.getAs<JSON.Obj>("spend");
  const budget = spend.getAs<f64>("day_budget_usd");
  const previous = input.getAs<JSON.Obj>("previous");
  const tier = previous.has("tier") ? previous.getAs<string>("tier") : "";
  if (budget > 0 && spend.getAs<f64>("today_usd") >= budget / 2 && tier !== "local") {
    const cheaper = tier === "opus" ? "sonnet" : "local";
    output.set("tier", cheaper);
    output.set("reason", `half of today's budget is spent, so it goes to ${cheaper}`);
  }
  return output;
}

// The hub uses these by address, so they must outlive the call that made them.
let question = new ArrayBuffer(0);
let answer = new ArrayBuffer(0);

export function alloc(size: i32): usize {
  question = new ArrayBuffer(size);
  return changetype<usize>(question);
}

export function evaluate(address: usize, size: i32): u64 {
  // Not a typed class: json-as can trap while skipping escaped text, and agents write titles.
  const input = JSON.parse<JSON.Obj>(String.UTF8.decodeUnsafe(address, size));
  assert(input.getAs<f64>("abi") === 1);
  answer = String.UTF8.encode(JSON.stringify(policy(input)));
  return (u64(changetype<usize>(answer)) << 32) | u64(answer.byteLength);
}
