import { KeyRound } from "lucide-react";
import { Command } from "../ui/Command";
import { Empty } from "../ui/states";
import { Toasts } from "../ui/Toasts";

export function SignIn() {
  return (
    <main className="alone">
      <h1 className="unseen">orghub</h1>
      <Empty icon={KeyRound} title="Sign in to orghub">
        <p>Run this in a terminal. It opens the dashboard with a link that works once.</p>
        <Command text="orghub open" />
        <p>You stay signed in until the hub stops.</p>
      </Empty>
      <Toasts />
    </main>
  );
}
