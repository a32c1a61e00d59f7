import {
  BookOpen,
  FolderKanban,
  History,
  House,
  ListTree,
  type LucideIcon,
  Play,
  Settings,
  Shield,
  Users,
  Workflow,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import { ActivityScreen } from "../screens/activity/ActivityScreen";
import { InboxCount, InboxScreen } from "../screens/inbox/InboxScreen";
import { MemoryScreen, views as memoryViews } from "../screens/memory/MemoryScreen";
import { useHasPipeline } from "../screens/pipeline/queries";
import { PoliciesScreen, views as policyViews } from "../screens/policies/PoliciesScreen";
import { RunningCount, RunsScreen, views as runViews } from "../screens/runs/RunsScreen";
import { SettingsScreen, views as settingsViews } from "../screens/settings/SettingsScreen";
import { teamViews } from "../screens/team/views";
import { WorkScreen, views as workViews } from "../screens/work/WorkScreen";
import type { Choice } from "../ui/Select";
import { useHasPolicies, useHasProjects, useHasRuns, useHasTeam } from "./inUse";

const PipelineScreen = lazy(() => import("../screens/pipeline/PipelineScreen"));
const ProjectsScreen = lazy(() => import("../screens/projects/ProjectsScreen"));
const TeamScreen = lazy(() => import("../screens/team/TeamScreen"));

export type ScreenEntry = {
  name: string;
  /** Ends in a slash, because Wails adds its runtime only to such pages. */
  path: string;
  icon: LucideIcon;
  /** Pressed after "g" to go there. */
  key: string;
  /** May be a `React.lazy` component. */
  View: ComponentType;
  Badge?: ComponentType;
  /** Keeps it out of the sidebar until there is a use for it. */
  useInUse?: () => boolean;
  /** What it is for, told while it is out of the sidebar. */
  purpose?: string;
  /** The values of its `view` parameter, which the palette finds. */
  views?: readonly Choice<string>[];
};

/** One entry gives a screen its route, its place in the sidebar, its shortcut and its lines in the palette and the help. */
export const screens: ScreenEntry[] = [
  { name: "Home", path: "/inbox/", icon: House, key: "h", View: InboxScreen, Badge: InboxCount },
  { name: "Work", path: "/work/", icon: ListTree, key: "w", View: WorkScreen, views: workViews },
  {
    name: "Projects",
    path: "/projects/",
    icon: FolderKanban,
    key: "o",
    View: ProjectsScreen,
    useInUse: useHasProjects,
    purpose: "a vision, a roadmap and versions",
  },
  {
    name: "Pipeline",
    path: "/pipeline/",
    icon: Workflow,
    key: "l",
    View: PipelineScreen,
    useInUse: useHasPipeline,
    purpose: "from a ticket to a reviewed pull request",
  },
  {
    name: "Runs",
    path: "/runs/",
    icon: Play,
    key: "r",
    View: RunsScreen,
    Badge: RunningCount,
    useInUse: useHasRuns,
    purpose: "start agents, set routines and see the spend",
    views: runViews,
  },
  {
    name: "Team",
    path: "/team/",
    icon: Users,
    key: "t",
    View: TeamScreen,
    useInUse: useHasTeam,
    purpose: "your agents, their roles and their loops",
    views: teamViews,
  },
  { name: "Memory", path: "/memory/", icon: BookOpen, key: "m", View: MemoryScreen, views: memoryViews },
  { name: "Activity", path: "/activity/", icon: History, key: "a", View: ActivityScreen },
  {
    name: "Policies",
    path: "/policies/",
    icon: Shield,
    key: "p",
    View: PoliciesScreen,
    useInUse: useHasPolicies,
    purpose: "the rules for routing, quality and automation",
    views: policyViews,
  },
  {
    name: "Settings",
    path: "/settings/",
    icon: Settings,
    key: "s",
    View: SettingsScreen,
    views: settingsViews,
  },
];
