// biome-ignore-all lint/suspicious/noArrayIndexKey: a patch's lines have only their places
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { Pending } from "../ui/states";
import { Printout } from "./Printout";

const mostLines = 5000;

export function Prompt({ run }: { run: Entity }) {
  const { data, error } = useLive("run.inspect", { id: run.id });
  if (!data) return <Pending error={error} />;
  return <Printout label="Prompt">{data.prompt}</Printout>;
}

export function Diff({ run }: { run: Entity }) {
  // Each read runs git over the whole tree, so it is slower than the other polls.
  const pollMillis = run.status === "running" ? 4000 : undefined;
  const { data, error } = useLive("run.inspect", { id: run.id }, { pollMillis });
  if (!data) return <Pending error={error} />;
  const { files, patch, cut } = data.diff;
  if (files.length === 0) return <p className="faint">It has changed no files.</p>;

  const lines = patch.split("\n");
  return (
    <div className="stack">
      <ul className="files" aria-label="Changed files">
        {files.map(({ path, added, removed }) => (
          <li key={path} className="inline">
            <code className="clip grow" title={path}>
              {path}
            </code>
            <span className="meta good">+{added}</span>
            <span className="meta bad">−{removed}</span>
          </li>
        ))}
      </ul>
      <Printout label="Diff">
        {lines.slice(0, mostLines).map((line, index) => (
          <span key={index} className={toneOf(line)}>{`${line}\n`}</span>
        ))}
      </Printout>
      {(cut || lines.length > mostLines) && (
        <p className="meta">The diff is long, so only its start is shown. The run's folder has all of it.</p>
      )}
    </div>
  );
}

function toneOf(line: string) {
  if (line.startsWith("diff ")) return "patch-file";
  if (/^(@@|index |\+\+\+ |--- )/.test(line)) return "faint";
  if (line.startsWith("+")) return "good";
  return line.startsWith("-") ? "bad" : undefined;
}
