import {
  ArrowDown,
  ArrowUp,
  Bot,
  Box,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CirclePlay,
  CircleQuestionMark,
  CircleX,
  ClipboardList,
  Clock,
  Contrast,
  Diamond,
  FileText,
  Flame,
  FolderGit2,
  Layers,
  type LucideIcon,
  MessageSquare,
  OctagonAlert,
  Paperclip,
  Play,
  ReceiptText,
  Repeat,
  Shield,
  ShieldX,
  Signpost,
  SquareCheck,
  Target,
  Undo2,
} from "lucide-react";
import type { Priority, Status, Type } from "../api/types.gen";
import { isWork, labelOf } from "./kinds";

type Look = [icon: LucideIcon, tone: string];

const typeIcons: Record<Type, LucideIcon> = {
  workspace: Box,
  initiative: Target,
  workstream: Layers,
  milestone: Diamond,
  task: SquareCheck,
  note: FileText,
  decision: Signpost,
  artifact: Paperclip,
  receipt: ReceiptText,
  comment: MessageSquare,
  plan: ClipboardList,
  blocker: OctagonAlert,
  agent: Bot,
  run: Play,
  repository: FolderGit2,
  routine: Repeat,
  policy: Shield,
  refusal: ShieldX,
};

const statusLooks: Partial<Record<Status, Look>> = {
  planning: [CircleDashed, "faint"],
  in_progress: [Contrast, "warn"],
  in_review: [CircleDot, "accent"],
  pending: [CircleDot, "accent"],
  blocked: [CircleMinus, "bad"],
  changes_requested: [CircleMinus, "bad"],
  done: [CircleCheck, "good"],
  approved: [CircleCheck, "good"],
  declined: [CircleX, "bad"],
  cancelled: [CircleX, "faint"],
  queued: [Clock, "faint"],
  running: [CirclePlay, "warn"],
  completed: [CircleCheck, "good"],
  awaiting_input: [CircleQuestionMark, "accent"],
  interrupted: [CirclePause, "faint"],
  failed: [CircleX, "bad"],
  rolled_back: [Undo2, "faint"],
};

const priorityLooks: Partial<Record<Priority, Look>> = {
  urgent: [Flame, "bad"],
  high: [ArrowUp, "warn"],
  low: [ArrowDown, "faint"],
};

function Glyph({ look: [Icon, tone], label }: { look: Look; label: string }) {
  return (
    <span className={`inline fixed ${tone}`} role="img" aria-label={label} title={label}>
      <Icon aria-hidden />
    </span>
  );
}

export function TypeIcon({ type }: { type: Type }) {
  return <Glyph look={[typeIcons[type], "faint"]} label={labelOf(type)} />;
}

export function StatusIcon({ status }: { status: Status }) {
  return <Glyph look={statusLooks[status] ?? [Circle, "faint"]} label={labelOf(status)} />;
}

/** Shows nothing for the usual priority. */
export function PriorityIcon({ priority }: { priority: Priority | undefined }) {
  const look = priority && priorityLooks[priority];
  return look && <Glyph look={look} label={`${labelOf(priority)} priority`} />;
}

/** Work and runs are known by their status, anything else by its type. */
export function EntityIcon({ entity }: { entity: { type: Type; status: Status } }) {
  return isWork(entity.type) || entity.type === "run" ? (
    <StatusIcon status={entity.status} />
  ) : (
    <TypeIcon type={entity.type} />
  );
}
