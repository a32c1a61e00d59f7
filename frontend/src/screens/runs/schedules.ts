const days = ["Sundays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays"];

const dayNames = new Map([
  ["* * *", "Every day"],
  ["* * 1-5", "Weekdays"],
  ["1 * *", "The 1st of each month"],
  ...days.map((name, day) => [`* * ${day}`, name] as const),
]);

export const usualSchedules = ["0 9 * * 1-5", "0 9 * * *", "0 9 * * 1", "0 9 1 * *", "0 * * * *"];

/** A cron expression in words, if it is a simple one. */
export function nameSchedule(schedule: string) {
  if (schedule === "0 * * * *") return "Every hour";
  const [, minute = "", hour, rest = ""] = /^(\d+) (\d+) (.+)$/.exec(schedule) ?? [];
  const when = dayNames.get(rest);
  return when && `${when} at ${hour}:${minute.padStart(2, "0")}`;
}
