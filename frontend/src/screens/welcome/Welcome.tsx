import "./welcome.css";
import { FileText, Import, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useLive } from "../../api/queries";
import { createWork } from "../../entity/CreateDialog";
import { writeNote } from "../../entity/NoteDialog";
import { count, listed } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Command } from "../../ui/Command";
import { connectionPath, useConnection } from "../cloud/connection";
import { ConnectAll } from "./ConnectAll";
import { importMemory } from "./importMemory";
import { setupPath, stayOnWelcome } from "./progress";

/** The shortest way from an empty hub to one agent recalling what another noted. */
export default function Welcome() {
  const [, navigate] = useLocation();
  const unconnected = useConnection().data?.state === "off";
  return (
    <div className="welcome">
      <div>
        <h2>Welcome to orghub</h2>
        <p className="faint">One memory and one plan for all your agents. Whatever needs you lands here.</p>
        <ol>
          <li className="stack">
            <h3>Connect your agents</h3>
            <ConnectAll />
          </li>
          <li className="stack">
            <h3>Bring what you already know</h3>
            <Memories />
          </li>
          <li className="stack">
            <h3>Tell one agent, and ask another</h3>
            <Command text="Remember in orghub that we release on Thursdays." />
            <Command text="Ask orghub: when do we release?" />
            <LatestNote />
          </li>
          <li className="stack">
            <h3>Give them something to do</h3>
            <div className="inline">
              <Button icon={Plus} onClick={() => createWork()}>
                Create a task
              </Button>
              <Button onClick={() => navigate(setupPath())}>Set up a mission and a team</Button>
            </div>
          </li>
        </ol>
        {unconnected && (
          <p className="faint">
            Already use OrgX?{" "}
            <Link className="link" href={connectionPath}>
              Connect it
            </Link>{" "}
            to bring your work here.
          </p>
        )}
      </div>
    </div>
  );
}

function Memories() {
  const found = useLive("import.discover", {}).data?.items ?? [];
  const fresh = found.filter(({ imported }) => !imported);
  const files = count(
    fresh.reduce((n, finding) => n + finding.files, 0),
    "file",
  );
  function start() {
    stayOnWelcome();
    importMemory();
  }
  return (
    <>
      {fresh.length > 0 && (
        <p className="faint">
          Found {files} of memory from {listed([...new Set(fresh.map(({ tool }) => tool))])}.
        </p>
      )}
      {fresh.length < found.length && fresh.length === 0 && (
        <p className="good">Your agents' memory is here.</p>
      )}
      <div className="inline">
        <Button icon={Import} onClick={start}>
          Import memory
        </Button>
        <Button icon={FileText} onClick={writeNote}>
          Write a note
        </Button>
      </div>
    </>
  );
}

function LatestNote() {
  const note = useLive("entity.list", { type: "note", brief: true, limit: 1 }).data?.items[0];
  return (
    <p role="status" className="reason">
      {note?.author_kind === "agent" && (
        <>
          <span className="good">{note.author} noted:</span> {note.title}
        </>
      )}
    </p>
  );
}
