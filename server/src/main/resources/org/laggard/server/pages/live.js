// Keeps a page current: fetches its own address again, and swaps the parts that changed.
"use strict";

const SHORTEST_PAUSE_MILLIS = 2000;
const TIMEOUT_MILLIS = 15000;
// A page that is slow to make is asked for less often, so that open tabs cannot swamp the server.
const PAUSE_PER_FETCH_TIME = 20;
const FOCUSABLE = "a, button, input, select, [tabindex]";

const main = document.querySelector("main");
const pauseButton = document.getElementById("pause");
const connection = document.getElementById("connection");
let paused = false;

const isLive = () => main.dataset.live === "true";

// Never take away what the reader is about to copy. The whole page waits, so that "As of" stays true.
const isSelecting = () => !getSelection().isCollapsed && getSelection().containsNode(main, true);

function keepTyping(part, fresh) {
  for (const input of part.querySelectorAll("input")) {
    const twin = fresh.querySelector(`input[name="${input.name}"]`);
    if (twin && input.value !== input.defaultValue) {
      twin.value = input.value;
    }
  }
}

function replace(part, fresh) {
  const focused = document.activeElement;
  const place = [...part.querySelectorAll(FOCUSABLE)].indexOf(focused);
  const scrolled = [...part.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  keepTyping(part, fresh);
  part.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((box, i) => (box.scrollLeft = scrolled[i] ?? 0));
  if (place >= 0) {
    // Rows change places, so a link is found again by where it leads.
    const candidates = [...fresh.querySelectorAll(FOCUSABLE)];
    const sameTarget = [candidates[place], ...candidates].find((one) => one && one.href === focused.href);
    (sameTarget ?? candidates[place] ?? main).focus({ preventScroll: true });
  }
}

const keyOf = (part) => part.id || `${part.tagName}.${part.classList[0]}`;

// A name goes on to mean a newer run, and this page is about one run.
function stayOn(address) {
  if (address) {
    history.replaceState(null, "", address + location.search + location.hash);
  }
}

function merge(page) {
  const freshMain = page.querySelector("main");
  const stale = [...main.children];
  let previous = null;
  for (const fresh of [...freshMain.children]) {
    const index = stale.findIndex((part) => keyOf(part) === keyOf(fresh));
    const [part] = index < 0 ? [] : stale.splice(index, 1);
    if (!part) {
      main.insertBefore(fresh, previous ? previous.nextSibling : main.firstChild);
    } else if (!part.isEqualNode(fresh)) {
      replace(part, fresh);
    }
    previous = main.contains(fresh) ? fresh : part;
  }
  stale.forEach((part) => part.remove());
  main.dataset.live = freshMain.dataset.live;
  stayOn(freshMain.dataset.address);
  document.title = page.title;
  document.getElementById("as-of").textContent = page.getElementById("as-of").textContent;
}

async function refresh() {
  try {
    // Without any user name and password in the address, which fetch refuses.
    const address = location.origin + location.pathname + location.search;
    const response = await fetch(address, { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status === 401 || response.status === 403) {
      connection.textContent = "You are no longer signed in, so this page is out of date. Reload it to sign in.";
    } else if (response.status >= 500 || !page.getElementById("as-of")) {
      connection.textContent = `The server answers with status ${response.status}, so this page is out of date.`;
    } else if (isSelecting()) {
      connection.textContent = "Not updated while text is selected.";
    } else {
      merge(page);
      connection.textContent = "";
    }
  } catch {
    connection.textContent = "The server does not answer, so this page is out of date.";
  }
}

async function keepCurrent() {
  let pauseMillis = SHORTEST_PAUSE_MILLIS;
  while (isLive()) {
    pauseButton.hidden = false;
    await new Promise((wake) => setTimeout(wake, pauseMillis));
    if (!paused && !document.hidden) {
      const start = performance.now();
      await refresh();
      const share = PAUSE_PER_FETCH_TIME * (performance.now() - start);
      pauseMillis = Math.min(Math.max(SHORTEST_PAUSE_MILLIS, share), TIMEOUT_MILLIS);
    }
  }
  pauseButton.hidden = true;
}

pauseButton.addEventListener("click", () => {
  paused = !paused;
  pauseButton.textContent = paused ? "Resume updates" : "Pause updates";
});
stayOn(main.dataset.address);
keepCurrent();
