import { call } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { Section } from "../../entity/Section";
import { Pending, Problem } from "../../ui/states";

export default function Desktop() {
  const { data, error } = useLive("desktop.get", {});
  const saving = useSubmit();
  const refresh = useRefresh();
  if (!data) return <Pending error={error} />;

  const startAtLogin = (start_at_login: boolean) =>
    saving.submit(async () => {
      await call("desktop.configure", { start_at_login });
      await refresh();
    });
  return (
    <>
      <div className="card stack">
        <label className="inline strong">
          <input
            type="checkbox"
            checked={data.start_at_login}
            onChange={({ target }) => startAtLogin(target.checked)}
          />
          Start at login
        </label>
        <p className="reason faint">
          orghub opens with its window hidden, so routines run and you hear of decisions. This switch adds or
          removes <code>{data.login_file}</code>.
        </p>
        {saving.error && <Problem message={saving.error} />}
      </div>
      <Section title="Closing the window">
        <p className="faint">
          While agents use orghub, closing only hides the window. Open orghub again to bring it back. Quit, in
          its menu, ends it.
        </p>
        <p role="status">{data.in_use ? `It is in use now. ${data.in_use}` : "No agent is using it now."}</p>
      </Section>
    </>
  );
}
