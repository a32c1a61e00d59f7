import { Keyboard, Monitor, Moon, Sun } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useLive } from "../api/queries";
import { switchWorkspace, workspaceId } from "../api/workspace";
import { StopAllButton } from "../run/StopAll";
import { ConnectionLink } from "../screens/cloud/Indicator";
import { IconButton } from "../ui/Button";
import { Select } from "../ui/Select";
import { showHelp } from "./Help";
import { type ScreenEntry, screens } from "./screens";
import { chooseTheme, type Theme, theme } from "./theme";

export function Sidebar() {
  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand inline">
        <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={20} height={20} />
        <WorkspaceSwitcher />
      </div>
      {screens.map((screen) => (
        <ScreenLink key={screen.path} screen={screen} />
      ))}
      <StopAllButton />
      <div className="sidebar-tools">
        <ConnectionLink />
        <ThemeButton />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={showHelp} />
      </div>
    </nav>
  );
}

const always = () => true;

function ScreenLink({ screen }: { screen: ScreenEntry }) {
  const { name, path, icon: Icon, key, Badge, useInUse = always } = screen;
  const [current] = useLocation();
  const isCurrent = `${current}/`.startsWith(path);
  if (!useInUse() && !isCurrent) return null;
  return (
    <Link
      href={path}
      className="nav-link inline"
      title={`${name} (g then ${key})`}
      aria-current={isCurrent ? "page" : undefined}
    >
      <Icon aria-hidden />
      <span className="nav-name grow">{name}</span>
      {Badge && <Badge />}
    </Link>
  );
}

function WorkspaceSwitcher() {
  const [path, navigate] = useLocation();
  const current = workspaceId.useValue();
  const workspaces = useLive("workspace.list", { limit: 500 }).data?.items ?? [];
  if (workspaces.length < 2) return <span className="brand-name">orghub</span>;

  function change(id: string) {
    navigate(path); // The open entity and the filters belong to the workspace being left.
    switchWorkspace(id);
  }
  const choices = workspaces.map(({ id, title }) => ({ value: id, label: title }));
  return <Select quiet label="Workspace" value={current} choices={choices} onChange={change} />;
}

const themeIcons = { system: Monitor, light: Sun, dark: Moon };
const nextTheme: Record<Theme, Theme> = { system: "light", light: "dark", dark: "system" };

function ThemeButton() {
  const current = theme.useValue();
  const next = nextTheme[current];
  return (
    <IconButton
      icon={themeIcons[current]}
      label={`Theme: ${current}. Switch to ${next}`}
      onClick={() => chooseTheme(next)}
    />
  );
}
