import { createStore } from "./store";

const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

const clock = createStore(0);
setInterval(() => clock.set(clock.get() + 1), 30_000);

/** The time, rendering again often enough to keep an age true. */
export function useNow() {
  clock.useValue();
  return Date.now();
}

const thisYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const otherYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", year: "numeric" });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const formatExact = (date: Date) => exact.format(date);
export const formatTimeOfDay = (date: Date) => timeOfDay.format(date);

export function formatDay(date: Date, now: number) {
  return (date.getFullYear() === new Date(now).getFullYear() ? thisYear : otherYear).format(date);
}

export function formatAge(date: Date, now: number) {
  const age = now - date.getTime();
  if (age < -minute || age >= 7 * day) return formatDay(date, now);
  if (age < minute) return "just now";
  if (age < hour) return `${Math.floor(age / minute)}m ago`;
  if (age < day) return `${Math.floor(age / hour)}h ago`;
  return `${Math.floor(age / day)}d ago`;
}

/** A due date lasts to the end of that day where the user is. */
export const endOfDay = (isoDate: string) => new Date(`${isoDate}T23:59:59`);
