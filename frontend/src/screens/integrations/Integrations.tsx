import { Pipeline } from "./Pipeline";
import { Telegram } from "./Telegram";

/** One card for each service that the hub itself calls. */
export default function Integrations() {
  return (
    <>
      <p className="faint">Each stays off, and sends nothing, until it is set up.</p>
      <Pipeline />
      <Telegram />
    </>
  );
}
