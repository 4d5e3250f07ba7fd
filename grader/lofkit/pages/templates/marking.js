// Records what the marker ticks. The total on screen is a guide: lofkit computes the marks.
const $ = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const { answers, questions, store, ...page } = JSON.parse($("data").textContent);
const REUSE_KEYS = "qwertyio";
const BLANK = { earned: [], added: 0, comment: "", passed: false, done: false };

// Progress is kept twice: localStorage is written before a reload can happen, but may reach the
// disk a minute later. IndexedDB reaches it at once, and so survives a crash.
const kept = new Map();
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
const warn = () => ($("warning").hidden = false);
let database;

function recall(entry) {
  if (!(kept.get(entry.key)?.changed > entry.changed)) kept.set(entry.key, entry);
}

async function load() {
  try {
    for (const [name, text] of Object.entries(localStorage))
      if (name.startsWith(store)) recall(JSON.parse(text));
    const opening = indexedDB.open(store);
    opening.onupgradeneeded = () => opening.result.createObjectStore("kept", { keyPath: "key" });
    database = await settled(opening);
    (await settled(database.transaction("kept").objectStore("kept").getAll())).forEach(recall);
  } catch {
    warn();
  }
}

function keep(key, values) {
  const entry = { ...values, key, changed: Math.max(Date.now(), (kept.get(key)?.changed ?? 0) + 1) };
  kept.set(key, entry);
  try {
    const writing = database?.transaction("kept", "readwrite", { durability: "strict" });
    writing?.objectStore("kept").put(entry);
    localStorage.setItem(store + key, JSON.stringify(entry));
  } catch {
    warn();
  }
}

let at = 0;
const question = () => questions[answers[at].question];
const itemIds = () => question().items.map((item) => item.id);
const markOf = (answer) => kept.get(answer.key) ?? { ...BLANK, ...answer.start };
const mark = () => markOf(answers[at]);
const rounded = (points) => Math.round(points * 1e6) / 1e6;
const ticked = ({ earned }) =>
  question().items.reduce((sum, item) => sum + item.points * earned.includes(item.id), 0);
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

function isDone(answer) {
  const { done, passed, earned, missed } = kept.get(answer.key) ?? BLANK;
  const judged = (item) => earned.includes(item.id) || missed.includes(item.id);
  return passed || (done && questions[answer.question].items.every(judged));
}

function change(changes) {
  const next = { ...mark(), ...changes, question: answers[at].question };
  next.earned = itemIds().filter((id) => next.earned.includes(id));
  next.missed = itemIds().filter((id) => !next.earned.includes(id));
  next.added = rounded(Math.min(Math.max(next.added, -ticked(next)), question().points - ticked(next)));
  keep(answers[at].key, next);
}
// A note for the lecturer must not turn into a comment for the student.
const notPassed = () => ({ passed: false, comment: mark().passed ? "" : mark().comment });
const give = (changes) => change({ ...changes, ...notPassed(), done: true });
const toggled = (list, one) => (list.includes(one) ? list.filter((x) => x !== one) : [...list, one]);

function go(index) {
  at = Math.min(Math.max(index, 0), answers.length);
  const answer = answers[at];
  keep("place", { answer: answer?.key });
  document.querySelector("main").hidden = !answer;
  $("end").hidden = !!answer;
  if (!answer) return;
  $("answer").replaceChildren($(answer.key).content.cloneNode(true));
  $("answer").classList.remove("zoomed");
  $("answer").focus({ preventScroll: true });
  $("answer").scrollTop = document.documentElement.scrollTop = 0;
  for (const part of all("[data-prompt]")) part.hidden = +part.dataset.prompt !== answer.prompt;
  for (const part of all("[data-question]")) part.hidden = part.dataset.question !== answer.question;
  for (const part of all(".itemized")) part.hidden = !itemIds().length;
  for (const part of all(".plain")) part.hidden = !!itemIds().length;
}

function reusable() {
  const same = answers.filter((answer) => answer.question === answers[at].question).map(markOf);
  const comments = same.filter((each) => !each.passed).flatMap((each) => lines(each.comment));
  // A comment keeps its key for as long as it is in use.
  question().comments = [...new Set([...(question().comments ?? []), ...comments])];
  return (question().comments = question().comments.filter((text) => comments.includes(text)));
}

function reuseButton(text, index) {
  const button = Object.assign(document.createElement("button"), { className: "choice" });
  const key = Object.assign(document.createElement("kbd"), { textContent: (REUSE_KEYS[index] ?? "·").toUpperCase() });
  button.append(key, text);
  button.dataset.key = REUSE_KEYS[index] ?? `comment-${index}`;
  button.dataset.comment = text;
  button.setAttribute("aria-pressed", lines(mark().comment).includes(text));
  return button;
}

function draw() {
  const done = answers.filter(isDone).length, left = answers.length - done;
  const unsaved = rows().some(isUnsaved);
  $("progress").value = done;
  $("count").textContent = `${done} of ${answers.length} done${done && !unsaved ? ", saved" : ""}`;
  $("place").textContent = answers[at] ? `Answer ${at + 1} of ${answers.length}` : "";
  $("verdict").textContent = left ? `${left} still unmarked. Press U to go there.` : "All done.";
  $("saved").textContent = unsaved ? "Some marks are not in a saved file yet." : "";
  if (!answers[at]) return;
  const now = mark(), hasScore = isDone(answers[at]), typing = document.activeElement;
  const score = `${hasScore ? rounded(ticked(now) + now.added) : "–"} of ${question().points}`;
  $("score").textContent = now.passed ? "Passed on" : score;
  for (const item of all("[data-item]")) item.setAttribute("aria-pressed", now.earned.includes(item.dataset.item));
  $("pass").setAttribute("aria-pressed", now.passed);
  $("comment-for").textContent = now.passed ? "Note for the lecturer" : "Comment for the student";
  if (typing !== $("added")) $("added").value = now.added || (hasScore && !itemIds().length ? 0 : "");
  if (typing !== $("comment")) {
    $("comment").value = now.comment;
    const list = $("reusable").cloneNode();
    list.append(...reusable().map(reuseButton));
    if (!list.isEqualNode($("reusable"))) $("reusable").replaceWith(list);
  }
}

const isUnsaved = (entry) => entry.changed > (kept.get("saved")?.changed ?? 0);

function rows() {
  // Unsaved marks from an earlier page of this marker's are not left behind.
  const here = new Set(answers.map((answer) => answer.key));
  return [...kept.values()].filter((each) => (each.done || each.passed) && (here.has(each.key) || isUnsaved(each)));
}

function save() {
  const table = rows().map(({ earned, missed, comment, ...each }) => ({
    ...page,
    ...each,
    earned: earned.join(" "),
    missed: missed.join(" "),
    points_added: each.added,
    // A spreadsheet would read "=1" as a formula, and "1/2" as a date.
    comment: comment.trim().replace(/^(?=\P{L})/u, "'"),
    passed: each.passed ? "yes" : "",
    changed: `t${each.changed}`,
    answer: each.key,
  }));
  const quoted = (value) => (/[",;\t\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const cells = [page.columns, ...table.map((row) => page.columns.map((name) => String(row[name])))];
  const text = cells.map((row) => row.map(quoted).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff" + text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: page.download }).click();
  keep("saved", {});
}

function next() {
  // An answer that nobody has touched stays unmarked: going on never gives a 0.
  const answer = answers[at];
  if (answer && !isDone(answer) && (mark().done || (answer.start?.confirm && !kept.has(answer.key)))) give({});
  go(at + 1);
}

function nextUnmarked() {
  const open = [...answers.keys()].filter((index) => !isDone(answers[index]));
  go(open.find((index) => index > at) ?? open[0] ?? answers.length);
}

const ANYWHERE = {
  enter: next,
  arrowright: () => go(at + 1),
  arrowleft: () => go(at - 1),
  backspace: () => go(at - 1),
  u: nextUnmarked,
  s: save,
};
const ON_AN_ANSWER = {
  f: () => give({ earned: itemIds(), added: itemIds().length ? 0 : question().points }),
  0: () => give({ earned: [], added: 0 }),
  x: () => change(BLANK),
  p: () => change(mark().passed ? notPassed() : { passed: true }),
  "-": () => give({ added: mark().added - 0.5 }),
  "+": () => give({ added: mark().added + 0.5 }),
  "=": () => give({ added: mark().added + 0.5 }),
  a: () => ($("added").focus(), $("added").select()),
  c: () => $("comment").focus(),
  z: () => $("answer").classList.toggle("zoomed"),
};

function act(key) {
  const button = document.querySelector(`#rubric > :not([hidden]) > [data-key="${CSS.escape(key)}"]`);
  const { item, comment } = button?.dataset ?? {};
  if (ANYWHERE[key]) ANYWHERE[key]();
  else if (!answers[at]) return false;
  else if (item) give({ earned: toggled(mark().earned, item) });
  else if (comment) change({ comment: toggled(lines(mark().comment), comment).join("\n") });
  else if (ON_AN_ANSWER[key]) ON_AN_ANSWER[key]();
  else return false;
  draw();
  return true;
}

function typedPoints() {
  const text = $("added").value.trim().replace(",", "."), points = Number(text);
  const total = rounded(ticked(mark()) + points), fits = total >= 0 && total <= question().points;
  $("added").setCustomValidity(fits ? "" : `The mark must come to between 0 and ${question().points}.`);
  if (fits && text) give({ added: points });
  else change({ added: 0, done: mark().done && fits && itemIds().length > 0 });
  draw();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase(), field = event.target.closest("input, textarea");
  if (key === "enter" && field && !field.reportValidity()) return;
  if (key === "escape") return $("answer").classList.remove("zoomed"), $("answer").focus();
  if (field === $("comment") && (key !== "enter" || event.shiftKey)) return;
  const isStep = /^[-+=]$/.test(key) && answers[at] && !itemIds().length; // a whole mark has no sign
  if (field === $("added") && !isStep && !/^([a-z]|enter)$/.test(key)) return;
  if (key === "enter" && event.target.matches("button, summary")) return; // reached by Tab
  if (answers[at] && !itemIds().length && /^[\d.,]$/.test(key)) return ON_AN_ANSWER.a();
  field?.blur();
  if (act(key)) event.preventDefault();
}

const early = []; // keys pressed while progress is still loading
document.onkeydown = (event) => void early.push(event);
await load();
document.onkeydown = (event) => void onKey(event);
document.addEventListener("click", (event) => {
  const control = event.target.closest("button, summary");
  if (event.detail) control?.blur(); // so that Enter goes on, and does not click it again
  if (control?.dataset.key) act(control.dataset.key);
  if (event.target.matches("#answer img")) act("z");
});
$("added").addEventListener("input", typedPoints);
$("comment").addEventListener("input", () => change({ comment: $("comment").value }));
for (const field of [$("added"), $("comment")])
  field.addEventListener("blur", () => (field.setCustomValidity(""), setTimeout(draw)));
addEventListener("storage", ({ key, newValue }) => {
  if (key?.startsWith(store) && newValue) recall(JSON.parse(newValue)), draw(); // another tab
});
if (innerWidth < 900) for (const part of all("#reference details")) part.open = false;
const place = answers.findIndex((answer) => answer.key === kept.get("place")?.answer);
if (place >= 0) go(place);
else (at = -1), nextUnmarked();
draw();
early.forEach(onKey);
