// What every page's scripts use.

const calm = matchMedia("(prefers-reduced-motion: reduce)"), dark = matchMedia("(prefers-color-scheme: dark)");
const byId = (id) => document.getElementById(id);
const figures = (number) => number.toLocaleString("en");
const counted = (number) => `${figures(number)} move${number === 1 ? "" : "s"}`;

/** A value that the browser keeps under a name. Storage may be empty, full or forbidden, and the page works without. */
function stored(kind, name) {
  const tried = (use) => {
    try {
      return use(window[kind], `keyturn ${name}`);
    } catch {
      return null;
    }
  };
  return {
    read: () => tried((storage, key) => JSON.parse(storage.getItem(key))),
    write: (value) => tried((storage, key) => storage.setItem(key, JSON.stringify(value))),
  };
}

/** Follows the system's theme, until the button chooses the other one. That choice is kept over a reload. */
function connectTheme(changed) {
  const choice = stored("localStorage", "theme"), { classList } = document.documentElement;
  const set = (isDark) => {
    classList.toggle("dark", isDark);
    changed();
  };
  byId("theme").onclick = () => {
    const isDark = !classList.contains("dark");
    choice.write(isDark === dark.matches ? null : isDark);
    set(isDark);
  };
  dark.onchange = () => set(choice.read() ?? dark.matches);
  dark.onchange();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text, never markup
  return made;
}
