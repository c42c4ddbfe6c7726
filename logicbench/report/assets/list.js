// The list of failures. The address holds all of its state, as in
// #run=model-a&kind=invalid+proof&text=Toruba&open=model-a/ID&shown=250
// Controls change the address, and `render` makes the menus and the list agree with it.

const FIRST_PAGE = 50;
const NEXT_PAGE = 200;

const section = document.getElementById("failures");
const form = document.getElementById("filters");
const list = document.getElementById("list");
const more = document.getElementById("more");
const menus = [...form.querySelectorAll("select")];
const search = form.elements.text;
const filterNames = [...menus.map((menu) => menu.name), search.name];

const byKey = new Map();
for (const failure of listing.failures) {
  failure.facets = listing.sorts[failure.sort].facets;
  const { run, benchmark } = failure.facets;
  failure.key = [run, SEVERAL_BENCHMARKS && benchmark, failure.id, failure.sample].filter(Boolean).join("/");
  byKey.set(failure.key, failure);
}

let typing = false; // one search is one step of history, not one for each key

const readAddress = () => new URLSearchParams(location.hash.slice(1));
const hasState = (state) => [...filterNames, "open", "shown"].some((name) => state.has(name));

// The state without any section's anchor, such as #definitions.
function currentState() {
  const state = readAddress();
  return hasState(state) ? state : new URLSearchParams();
}

function go(state, { replace = false } = {}) {
  const address = "#" + (state.toString() || section.id);
  history[replace ? "replaceState" : "pushState"]({ visited: true }, "", address);
  render();
}

function fits(facets, state) {
  return menus.every(({ name }) => !state.get(name) || [facets[name]].flat().includes(state.get(name)));
}

// A test for each word of a search. A number must be whole, and "depth 64" asks for that rung.
function searchTests(text) {
  const words = normalised(text).split(/[\s,]+/).filter(Boolean);
  const tests = [];
  while (words.length) {
    const word = words.shift();
    if (filterNames.includes(`by_${word}`) && /^\d+$/.test(words[0])) {
      const value = words.shift();
      tests.push((failure) => failure.facets[`by_${word}`] === value);
    } else {
      const escaped = word.replace(/[^a-z0-9]/g, "\\$&");
      const pattern = new RegExp(escaped.replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"));
      tests.push((failure) => pattern.test((failure.searchable ??= searchableText(failure))));
    }
  }
  return tests;
}

function nodeOf(failure) {
  if (!failure.node) {
    const summary = failureSummary(failure);
    failure.node = element("details", "", summary);
    summary.addEventListener("click", (event) => {
      event.preventDefault();
      setOpen(failure, !failure.node.open);
    });
  }
  return failure.node;
}

function setOpen(failure, isOpen) {
  const state = currentState();
  const others = state.getAll("open").filter((key) => key !== failure.key);
  state.delete("open");
  for (const key of isOpen ? [...others, failure.key] : others) state.append("open", key);
  // A link may have lengthened the list to reach this failure. Closing it must not undo that.
  if (list.children.length > FIRST_PAGE) state.set("shown", list.children.length);
  typing = false;
  go(state);
}

function showFilters(state) {
  for (const menu of menus) {
    const choice = state.get(menu.name) ?? "";
    if (![...menu.options].some((option) => option.value === choice)) {
      menu.append(new Option(choice, choice)); // from a link to another report
      menu.parentElement.hidden = false;
    }
    menu.value = choice;
  }
  const text = state.get(search.name) ?? "";
  if (search.value !== text) search.value = text;
}

// Leaves in place the failures that stay, so that they keep the keyboard and their scrolling.
function showFailures(failures, open) {
  const nodes = failures.map(nodeOf);
  const kept = nodes.findIndex((node, at) => list.children[at] !== node);
  const from = kept === -1 ? nodes.length : kept;
  while (list.children.length > from) list.lastChild.remove();
  list.append(...nodes.slice(from));
  for (const failure of failures) {
    const isOpen = open.has(failure.key);
    if (isOpen && failure.node.children.length === 1) failure.node.append(failureBody(failure));
    failure.node.open = isOpen;
  }
}

function render() {
  const state = currentState();
  const open = new Set(state.getAll("open"));
  const text = (state.get(search.name) ?? "").trim();
  const tests = searchTests(text);
  const fitting = listing.sorts.map((sort) => fits(sort.facets, state));
  const listed = listing.failures.filter((failure) => fitting[failure.sort]);
  const matches = listed.filter((failure) => tests.every((test) => test(failure)));
  const lastOpen = matches.findLastIndex((failure) => open.has(failure.key));
  const shown = matches.slice(0, Math.max(FIRST_PAGE, Number(state.get("shown")) || 0, lastOpen + 1));

  showFilters(state);
  showFailures(shown, open);
  more.hidden = shown.length === matches.length;

  const all = listing.sorts.reduce((sum, sort, at) => sum + (fitting[at] ? sort.count : 0), 0);
  const total = text ? matches.length : all;
  const count = total ? `showing ${thousands(shown.length)} of ${thousands(total)}` : "none";
  document.getElementById("count").textContent = count;

  const notices = [...open]
    .filter((key) => !byKey.has(key))
    .map((key) => `This page does not list the failure ${key}.`);
  if (all > listed.length) {
    const covered = text ? "The search covers" : "This page holds";
    const share = `${thousands(listed.length)} of these ${thousands(all)} failures`;
    notices.push(`${covered} ${share}. All are in results.jsonl.`);
  }
  const notice = document.getElementById("notice");
  notice.textContent = notices.join(" ");
  notice.hidden = !notices.length;
}

function reveal(target) {
  if (!target) return;
  if (target.matches("details")) target.open = true;
  target.scrollIntoView();
  moveFocusTo(target);
}

// After a link is followed, shows what it points at. After Back, the browser restores the place.
function arrive() {
  typing = false;
  render();
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches("details")) target.open = true; // also after a reload
  if (history.state?.visited) return;
  history.replaceState({ visited: true }, "");
  const state = readAddress();
  if (!hasState(state)) return reveal(target);
  const opened = byKey.get(state.getAll("open").at(-1))?.node;
  if (!opened?.isConnected) return reveal(section);
  opened.scrollIntoView();
  opened.firstChild.focus({ preventScroll: true });
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", (event) => {
  const state = new URLSearchParams();
  for (const name of filterNames) {
    if (form.elements[name].value) state.set(name, form.elements[name].value);
  }
  const replace = typing && event.target === search;
  typing = event.target === search;
  go(state, { replace });
});

document.getElementById("clear").addEventListener("click", () => {
  typing = false;
  go(new URLSearchParams());
});

more.addEventListener("click", () => {
  const state = currentState();
  const before = list.children.length;
  state.set("shown", before + NEXT_PAGE);
  go(state, { replace: true });
  list.children[before].firstChild.focus();
});

// The browser would ignore a link to the present address, and drop the filters for one to a section.
document.addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("#") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const target = document.getElementById(href.slice(1));
  if (target && hasState(readAddress())) {
    history.pushState({ visited: true }, "");
    reveal(target);
  } else {
    history.pushState(null, "", href);
    arrive();
  }
});

document.querySelectorAll(".wide").forEach(signIfWide);
window.addEventListener("popstate", arrive);
form.hidden = !listing.failures.length;
arrive();
