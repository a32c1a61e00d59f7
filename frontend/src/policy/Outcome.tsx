import { CircleCheck, CircleDashed, CircleDot, CircleX, type LucideIcon, TriangleAlert } from "lucide-react";

const looks = {
  allow: [CircleCheck, "good", "Allow"],
  ask: [CircleDot, "accent", "Ask you"],
  deny: [CircleX, "bad", "Deny"],
  waived: [CircleCheck, "good", "Waived"],
  failed: [TriangleAlert, "bad", "Failed"],
  abstain: [CircleDashed, "faint", "Abstain"],
} satisfies Record<string, [LucideIcon, tone: string, label: string]>;

type Props = { outcome: string | undefined; waived?: boolean };

export function Outcome({ outcome = "abstain", waived }: Props) {
  const [Icon, tone, label] = looks[waived ? "waived" : (outcome as keyof typeof looks)];
  return (
    <span className={`outcome inline fixed ${tone}`}>
      <Icon aria-hidden />
      {label}
    </span>
  );
}
