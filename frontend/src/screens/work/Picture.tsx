import "./pictures.css";
import { CornerLeftUp, Search } from "lucide-react";
import { useWork } from "../../api/work";
import { EntityName } from "../../entity/EntityLink";
import { workTypes } from "../../entity/kinds";
import { pickEntity } from "../../entity/PickDialog";
import { useActions } from "../../lib/keys";
import { setParams, useParam } from "../../lib/url";
import { Button, IconButton } from "../../ui/Button";
import { Pending } from "../../ui/states";
import { DependencyPicture } from "./DependencyPicture";
import { ProgressPicture } from "./ProgressPicture";

const show = (of: string) => setParams({ of, open: "" });
const pick = () =>
  pickEntity({ title: "A picture of what?", types: workTypes, none: "All work", onPick: show });

/** A picture of the work that the URL names, or of all of it. */
export default function Picture({ view }: { view: string }) {
  const { data: work, error } = useWork();
  const param = useParam("of");
  const subject = work?.get(param);
  const up = subject && (() => show(subject.parent_id ?? ""));
  useActions("This screen", [
    { label: "Picture other work…", key: "/", icon: Search, run: pick },
    up && { label: "Go up a level", key: "u", icon: CornerLeftUp, run: up },
  ]);
  if (!work) return <Pending error={error} />;
  const Drawing = view === "progress" ? ProgressPicture : DependencyPicture;
  return (
    <>
      <div className="bar inline">
        {up && <IconButton icon={CornerLeftUp} label="Go up a level" shortcut="u" onClick={up} />}
        <h2 className="inline grow">{subject ? <EntityName entity={subject} /> : "All work"}</h2>
        <Button icon={Search} onClick={pick}>
          Other work… <kbd aria-hidden>/</kbd>
        </Button>
      </div>
      <Drawing key={subject?.id} work={work} id={subject?.id ?? ""} />
    </>
  );
}
