// Draws one failure. Text enters the page only as text nodes, so none of it can become markup.
"use strict";

const listing = JSON.parse(document.getElementById("listing").textContent);
const SEVERAL_BENCHMARKS = Object.keys(listing.evidence).length > 1;
const FIRST_VIOLATIONS = 10;
const SHORT_TEXT = 200;
const SHORT_ID = 24;

const thousands = (n) => n.toLocaleString("en");
const lineOf = (failure) => `line ${thousands(failure.line)} of results.jsonl`;

const evidenceOf = (failure) => listing.evidence[failure.facets.benchmark];
const itemOf = (failure) => (evidenceOf(failure) === "conflict" ? "rule" : "step");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

// The keyboard's place moves to `target`, as the button that had it is going away.
function moveFocusTo(target) {
  if (!target.hasAttribute("tabindex")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function button(label, action) {
  const made = element("button", "unfold", label);
  made.addEventListener("click", action);
  return made;
}

// A text is a string, or {start, omitted, end} if the page had no room for all of it.
function plain(text) {
  return typeof text === "object" ? `${text.start}\n${text.end}` : (text ?? "");
}

function isShort(text) {
  return typeof text === "string" && text.length <= SHORT_TEXT && !text.includes("\n");
}

function textBlock(failure, text, className) {
  const block = element("pre", className);
  const holder = element("div", "", block);
  block.tabIndex = 0;
  const showEnds = (start, gap, end) => block.append(start, element("span", "gap", gap), end);
  if (typeof text === "object") {
    showEnds(text.start, `${thousands(text.omitted)} characters are only in ${lineOf(failure)}`, text.end);
  } else if (text.length > 2 * listing.excerpt) {
    const half = listing.excerpt / 2;
    const hidden = `${thousands(text.length - 2 * half)} characters are folded`;
    showEnds(text.slice(0, half), hidden, text.slice(-half));
    const unfold = button(`Show all ${thousands(text.length)} characters`, () => {
      block.textContent = text;
      moveFocusTo(block);
      unfold.remove();
    });
    holder.append(unfold);
  } else {
    block.textContent = text;
  }
  return holder;
}

function stepItem([number, id, sentence, note, differs], mark, slip) {
  const words = element("span", "sentence", sentence ?? "(no such statement)");
  return element(
    "li",
    [differs && mark, id === slip && "slip"].filter(Boolean).join(" "),
    element("small", "number", thousands(number)),
    element("b", "", id),
    element("div", "", words, note && element("em", "note", note)),
  );
}

// A column's steps in order, with a button for each run of folded ones.
function stepList(failure, column, mark) {
  const list = element("ul", "proof");
  let folded = [];
  let next = 1;

  function endFold() {
    if (!folded.length) return;
    const steps = folded;
    const label = `Show ${thousands(steps.length)} ${itemOf(failure)}${steps.length === 1 ? "" : "s"}`;
    const fold = element("li", "fold");
    const unfold = () => {
      const items = steps.map((step) => stepItem(step, mark, failure.slip?.id));
      fold.replaceWith(...items);
      moveFocusTo(items[0]);
    };
    fold.append(button(label, unfold));
    list.append(fold);
    folded = [];
  }

  for (const step of column.steps) {
    const [number, , , , , isFolded] = step;
    if (number > next) {
      endFold();
      const range = `The ${itemOf(failure)}s from ${thousands(next)} to ${thousands(number - 1)}`;
      list.append(element("li", "gap", `${range} are only in ${lineOf(failure)}`));
    }
    next = number + 1;
    if (isFolded) {
      folded.push(step);
    } else {
      endFold();
      list.append(stepItem(step, mark, failure.slip?.id));
    }
  }
  return list;
}

function part(heading, ...content) {
  return element("div", "part", element("h3", "", heading), ...content);
}

function proofPart(failure, name, { heading, mark, meaning, ifEmpty }) {
  const column = failure[name];
  if (!column.total) return part(heading, element("p", "quiet", ifEmpty));
  const made = part(heading, stepList(failure, column, mark));
  made.classList.add(name);
  if (column.differing) {
    const from = column.differing > 1 ? ", from step " : ", at step ";
    // The first difference may only be a slip's result. If all steps differ, it says nothing.
    // A conflict's rules have no order.
    const saysNothing = failure.slip || column.differing === column.total || itemOf(failure) === "rule";
    const place = saysNothing ? "" : from + thousands(column.first);
    const words = `${thousands(column.differing)} ${meaning}${place}`;
    made.firstChild.append(" ", element("span", `key ${mark}`, words));
  }
  return made;
}

function andMore(failure) {
  const words = `${thousands(failure.more ?? 0)} more were not stored. They follow from the reply and the prompt.`;
  return failure.more && element("p", "gap", words);
}

function proofs(failure) {
  const evidence = evidenceOf(failure);
  const parts = [];
  if (failure.gold) {
    const words = { heading: `Gold ${evidence}`, mark: "missed", meaning: "not cited" };
    parts.push(proofPart(failure, "gold", words));
  }
  if (failure.cited) {
    const words = {
      heading: "Cited",
      mark: "extra",
      meaning: `not in the gold ${evidence}`,
      ifEmpty: "The reply cites nothing.",
    };
    const cited = proofPart(failure, "cited", words);
    if (failure.more) cited.append(andMore(failure));
    if (failure.withdrawals) {
      const heading = "What withdraws the cited facts";
      cited.append(proofPart(failure, "withdrawals", { heading }));
    }
    parts.push(cited);
  }
  return parts;
}

function violations(failure) {
  const items = failure.violations.map((violation) => element("li", "", violation));
  const folded = items.splice(FIRST_VIOLATIONS);
  const list = element("ul", "violations", ...items);
  const unfold = button(`Show ${thousands(folded.length)} more`, () => {
    list.append(...folded);
    moveFocusTo(folded[0]);
    unfold.remove();
  });
  const omitted = failure.violations_omitted;
  const gap = omitted && element("p", "gap", `${thousands(omitted)} more are only in ${lineOf(failure)}`);
  return part("Rules broken", list, folded.length && unfold, gap, !failure.cited && andMore(failure));
}

// Rows and columns are numbered from 1, as in the prompt.
function square({ values, filled, clashing, clash }) {
  const heading = (number) => element("th", "", String(number));
  const cells = values.map((row) => row.map((value) => element("td", "", value === null ? "·" : String(value))));
  for (const [row, column] of filled) cells[row][column].classList.add("filled");
  for (const [row, column] of clashing) cells[row][column].classList.add("extra");
  const table = element(
    "table",
    "square",
    element("tr", "", heading(""), ...cells[0].map((_, at) => heading(at + 1))),
    ...cells.map((row, at) => element("tr", "", heading(at + 1), ...row)),
  );
  const scroller = element("div", "wide", table);
  scroller.tabIndex = 0;
  signIfWide(scroller);
  const key = element("p", "quiet", "The model's cells are bold and blue, and the others are clues.");
  return part("The grid", clash && element("p", "", element("span", "extra", clash)), scroller, key);
}

// Marks a table whenever it is too wide to be seen whole.
function signIfWide(scroller) {
  const sign = () => scroller.classList.toggle("scrolls", scroller.scrollWidth > scroller.clientWidth);
  new ResizeObserver(() => requestAnimationFrame(sign)).observe(scroller);
}

function wholePrompt(failure) {
  const prompt = listing.prompts[failure.prompt];
  if (!prompt) return part("Prompt", element("p", "quiet", "The page does not hold it. `logicbench show --prompt` prints a row's prompt."));
  const unfold = button(`Show all ${thousands(prompt.length)} characters`, () => {
    const block = element("pre", "prompt", prompt);
    block.tabIndex = 0;
    unfold.replaceWith(block);
    moveFocusTo(block);
  });
  return part("Prompt", unfold);
}

function verdict(failure) {
  const facts = element("dl", "verdict");
  function add(term, className, text) {
    const value = typeof text === "string" && text.length <= 2 * SHORT_TEXT ? text : textBlock(failure, text);
    facts.append(element("dt", "", term), element("dd", className, value));
  }
  if (isShort(failure.question)) add("Question", "question", failure.question);
  add("Model answered", "answered", failure.answered ?? "no answer");
  add("Expected", "expected", failure.expected ?? "");
  add("Why it fails", "reason", failure.reason);
  if (failure.slip) {
    const { step, id, sentence } = failure.slip;
    add("Where it slips", "slip", `Step ${thousands(step)} of ${thousands(failure.gold.total)}: [${id}] ${sentence ?? ""}`);
  }
  return facts;
}

function failureBody(failure) {
  const solvers = failure.facets.solved_by;
  const about = [source(failure), solvers.length && `solved by ${solvers.join(", ")}`];
  const permalink = element("a", "permalink", failure.id);
  permalink.href = "#" + new URLSearchParams({ open: failure.key });
  permalink.title = "A link to this failure";

  const parts = [
    ...proofs(failure),
    failure.question && !isShort(failure.question) && part("Problem", textBlock(failure, failure.question)),
    failure.violations && violations(failure),
    ...(failure.sections ?? []).map(([heading, text]) => part(heading, textBlock(failure, text ?? ""))),
  ];
  const reply = failure.reply ? textBlock(failure, failure.reply, "reply") : element("p", "quiet", "There is no text.");
  return element(
    "div",
    "body",
    element("p", "quiet", permalink, ...about.map((words) => words && `, ${words}`)),
    verdict(failure),
    failure.grid && square(failure.grid),
    element("div", "parts", ...parts),
    failure.reasoning && part("Reasoning", textBlock(failure, failure.reasoning, "reasoning")),
    part("Reply", reply),
    wholePrompt(failure),
  );
}

// The question, or the reason if the question is a whole problem. A short id is a name worth showing.
function gist(failure) {
  if (isShort(failure.question)) return failure.question;
  const reason = plain(failure.grid?.clash ?? failure.reason).slice(0, SHORT_TEXT);
  return failure.id.length <= SHORT_ID ? `${failure.id}: ${reason}` : reason;
}

function source(failure) {
  const words = [
    listing.models > 1 && failure.facets.run,
    SEVERAL_BENCHMARKS && failure.facets.benchmark,
    "sample" in failure && `sample ${failure.sample}`,
  ];
  return words.filter(Boolean).join(", ");
}

function failureSummary(failure) {
  return element(
    "summary",
    "",
    element("span", "kind", failure.facets.kind),
    element("span", "place", failure.place),
    element("span", "gist", gist(failure)),
    element("span", "quiet source", source(failure)),
  );
}

// What a search looks in: all that a failure shows but its prompt, and none of the page's headings.
function searchableText(failure) {
  const columns = [failure.gold, failure.cited, failure.withdrawals];
  const steps = columns.flatMap((column) => column?.steps ?? []);
  const texts = [
    failure.id,
    failure.facets.kind,
    failure.place,
    source(failure),
    failure.grid?.clash,
    failure.question,
    failure.answered,
    failure.expected,
    failure.reason,
    failure.reasoning,
    failure.reply,
    ...(failure.violations ?? []),
    ...(failure.sections ?? []).map(([, text]) => text ?? ""),
    ...steps.map(([, id, sentence, note]) => `${id} ${sentence ?? ""} ${note ?? ""}`),
  ];
  return normalised(texts.map(plain).join("\n"));
}

// So that "latin square" finds "latin_square", and "1024" finds "1,024".
function normalised(text) {
  return text.toLowerCase().replaceAll("_", " ").replace(/(?<=\d),(?=\d{3}\b)/g, "");
}
