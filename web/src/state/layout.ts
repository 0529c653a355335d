import { effect, signal } from "@preact/signals";
import { read, write } from "../work/storage";

const THEME = "puzzlec.theme";

/** Which half of the page a narrow screen shows. */
export const pane = signal<"code" | "board">("board");

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const chosenDark = read("localStorage", THEME)?.isDark;
export const isDark = signal(typeof chosenDark === "boolean" ? chosenDark : prefersDark.matches);

/** Going back to the system's theme also goes back to following it. */
export function toggleTheme(): void {
  isDark.value = !isDark.value;
  write("localStorage", THEME, isDark.value === prefersDark.matches ? undefined : { isDark: isDark.value });
}

export function startTheme(): void {
  prefersDark.addEventListener("change", () => {
    if (!read("localStorage", THEME)) isDark.value = prefersDark.matches;
  });
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
  });
}
