import { StrictMode, type ReactNode } from "react";
import { createRoot } from "react-dom/client";
import "./document.css";
import { language } from "./i18n";
import "./tokens.css";

/** Renders page as the whole document. */
export function renderPage(page: ReactNode) {
  const root = document.documentElement;
  root.lang = language;
  // tokens.css selects by these.
  root.classList.add("luckyday");
  root.dataset.mantineColorScheme = "light";
  createRoot(document.body.appendChild(document.createElement("div"))).render(<StrictMode>{page}</StrictMode>);
}
