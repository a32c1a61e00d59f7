import {
  BookOpen,
  FolderKanban,
  History,
  Inbox,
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
import { MemoryScreen } from "../screens/memory/MemoryScreen";
import { useHasPipeline } from "../screens/pipeline/queries";
import { PoliciesScreen } from "../screens/policies/PoliciesScreen";
import { RunningCount, RunsScreen } from "../screens/runs/RunsScreen";
import { SettingsScreen } from "../screens/settings/SettingsScreen";
import { WorkScreen } from "../screens/work/WorkScreen";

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
};

/** One entry gives a screen its route, its place in the sidebar, its shortcut and its line in the help. */
export const screens: ScreenEntry[] = [
  { name: "Inbox", path: "/inbox/", icon: Inbox, key: "i", View: InboxScreen, Badge: InboxCount },
  { name: "Work", path: "/work/", icon: ListTree, key: "w", View: WorkScreen },
  { name: "Projects", path: "/projects/", icon: FolderKanban, key: "o", View: ProjectsScreen },
  {
    name: "Pipeline",
    path: "/pipeline/",
    icon: Workflow,
    key: "l",
    View: PipelineScreen,
    useInUse: useHasPipeline,
  },
  { name: "Runs", path: "/runs/", icon: Play, key: "r", View: RunsScreen, Badge: RunningCount },
  { name: "Team", path: "/team/", icon: Users, key: "t", View: TeamScreen },
  { name: "Memory", path: "/memory/", icon: BookOpen, key: "m", View: MemoryScreen },
  { name: "Activity", path: "/activity/", icon: History, key: "a", View: ActivityScreen },
  { name: "Policies", path: "/policies/", icon: Shield, key: "p", View: PoliciesScreen },
  { name: "Settings", path: "/settings/", icon: Settings, key: "s", View: SettingsScreen },
];
