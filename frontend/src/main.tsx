import "./ui/tokens.css";
import "./ui/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { applyTheme } from "./app/theme";
import { listenForKeys } from "./lib/keys";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

applyTheme();
listenForKeys();
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
