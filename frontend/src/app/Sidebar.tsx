import { Ellipsis, Keyboard, Monitor, Moon, Search, Sun } from "lucide-react";
import { Link, useLocation } from "wouter";
import { paletteKey, useActions } from "../lib/keys";
import { StopAllButton } from "../run/StopAll";
import { ConnectionLink } from "../screens/cloud/Indicator";
import { IconButton } from "../ui/Button";
import { showDialog } from "../ui/Dialog";
import { Keys } from "../ui/Keys";
import { Chooser } from "../ui/Picker";
import { showHelp } from "./Help";
import { showPalette } from "./Palette";
import { type ScreenEntry, screens } from "./screens";
import { chooseTheme, type Theme, theme, themes } from "./theme";
import { WorkspaceSwitcher } from "./Workspaces";

export function Sidebar() {
  const [path] = useLocation();
  const isCurrent = (screen: ScreenEntry) => `${path}/`.startsWith(screen.path);
  // biome-ignore lint/correctness/useHookAtTopLevel: the list of screens never changes
  const unused = screens.filter((screen) => screen.useInUse?.() === false && !isCurrent(screen));
  return (
    <nav className="sidebar" aria-label="Screens">
      <WorkspaceSwitcher />
      <button
        type="button"
        className="nav-link inline"
        title="Find anything"
        aria-haspopup="dialog"
        onClick={showPalette}
      >
        <Search aria-hidden />
        <span className="nav-name grow">Find</span>
        <span className="nav-name" aria-hidden>
          <Keys binding={paletteKey} />
        </span>
      </button>
      {screens.map(
        (screen) =>
          !unused.includes(screen) && (
            <ScreenLink key={screen.path} screen={screen} isCurrent={isCurrent(screen)} />
          ),
      )}
      {unused.length > 0 && <More unused={unused} />}
      <StopAllButton />
      <div className="sidebar-tools">
        <ConnectionLink />
        <ThemeButton />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={showHelp} />
      </div>
    </nav>
  );
}

function ScreenLink({ screen, isCurrent }: { screen: ScreenEntry; isCurrent: boolean }) {
  const { name, path, icon: Icon, key, Badge } = screen;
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

/** Lets a newcomer find the screens that are not in use yet. */
function More({ unused }: { unused: ScreenEntry[] }) {
  const [, navigate] = useLocation();
  const options = unused.map(({ name, path, purpose, icon: Icon, key }) => ({
    id: path,
    label: `${name}: ${purpose}`,
    icon: <Icon />,
    hint: <Keys binding={`g ${key}`} />,
    run: () => navigate(path),
  }));
  const show = () =>
    showDialog(<Chooser title="These join the sidebar once you use them" options={options} />);
  return (
    <button
      type="button"
      className="nav-link inline"
      title="More screens"
      aria-haspopup="dialog"
      onClick={show}
    >
      <Ellipsis aria-hidden />
      <span className="nav-name grow">More</span>
    </button>
  );
}

const themeIcons = { system: Monitor, light: Sun, dark: Moon };
const nextTheme: Record<Theme, Theme> = { system: "light", light: "dark", dark: "system" };

function ThemeButton() {
  const current = theme.useValue();
  const next = nextTheme[current];
  useActions(
    "Anywhere",
    themes.map((name) => ({
      label: `Theme: ${name}`,
      icon: themeIcons[name],
      sought: true,
      run: () => chooseTheme(name),
    })),
  );
  return (
    <IconButton
      icon={themeIcons[current]}
      label={`Theme: ${current}. Switch to ${next}`}
      onClick={() => chooseTheme(next)}
    />
  );
}
