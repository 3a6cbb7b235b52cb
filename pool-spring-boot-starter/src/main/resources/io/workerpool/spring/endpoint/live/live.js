// Polls the pools endpoint and keeps one card per pool. It only reads, and whatever it reads is shown as text.

import { History, createCharts, formatClock, formatCount, formatSeconds } from "./charts.js";

const POLL_MILLISECONDS = 1000;
const PATIENCE_SECONDS = 5;
const MOST_SHORTCUTS = 12;
const MOST_TASKS = 50;
const LONG_DUE_SECONDS = 10;
const CALLS_PER_PAGE = 5;
const LEVELS = ["bad", "warning", "good"];

// This script is at <endpoint>/live/live.js, and the endpoint answers only without a trailing slash.
const ENDPOINT = location.origin + new URL("..", import.meta.url).pathname.replace(/\/$/, "");

const cards = new Map();
const cardsByElement = new WeakMap();
const filter = document.getElementById("filter");
let lastAnswer = null;

const viewport = new IntersectionObserver((entries) => {
  for (const entry of entries) cardsByElement.get(entry.target).setOnScreen(entry.isIntersecting);
}, { rootMargin: "100px" });

// Reading the endpoint

/** Fails with a message that is fit to be shown. */
async function read(url) {
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  let response;
  let body;
  try {
    response = await fetch(url, {
      signal,
      cache: "no-store",
      redirect: "manual", // A login page may be on another host.
      headers: { Accept: "application/json", "X-Requested-With": "XMLHttpRequest" },
    });
    body = await response.text();
  } catch {
    throw new Error(signal.aborted
      ? `The application is not answering: no reply within ${PATIENCE_SECONDS} s.`
      : "The application is not answering.");
  }
  if (!response.ok) throw new Error(describeRefusal(response));
  try {
    return JSON.parse(body);
  } catch {
    throw new Error("The application's answer is not JSON.");
  }
}

function describeRefusal(response) {
  if (response.type === "opaqueredirect") return "The application redirects, perhaps to a login. Reload to sign in.";
  if (response.status === 401) return "The application asks for a login (401). Reload to sign in.";
  if (response.status === 403) return "The application denies access to the pools (403).";
  return `The application answers with status ${response.status}.`;
}

/** Leaves no character that a shell treats specially. encodeURIComponent alone leaves five, the quote among them. */
function encode(text) {
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed?.() ?? text).replace(/[!'()*]/g, escape);
}

function urlOf(...path) {
  return [ENDPOINT, ...path.map(encode)].join("/");
}

function quote(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function curlLine({ name, stats }) {
  const body = JSON.stringify({ capacity: stats.capacity, queueCapacity: stats.queueCapacity });
  return [`curl ${quote(urlOf(name))}`, "-H 'Content-Type: application/json'", `-d ${quote(body)}`].join(" \\\n  ");
}

// Saying why a pool is backed up

function diagnose({ state, stats, durable = [] }, history) {
  const verdict = (level, headline, ...reasons) => ({ level, headline, reason: reasons.filter(Boolean).join(" ") });
  const allBusy = stats.busyWorkers >= stats.capacity;
  const full = stats.busyWorkers + stats.queueDepth >= stats.capacity + stats.queueCapacity;
  const rejecting = history.sawRecently("rejected");
  const failing = history.sawRecently("failed") || history.sawRecently("timedOut");

  const kept = durable.reduce((sum, method) => sum + (method.failed ?? 0), 0);
  const oldest = Math.max(0, ...durable.map((method) => method.oldestSeconds ?? 0));
  const overdue = oldest >= LONG_DUE_SECONDS;
  const uncounted = durable.some((method) => !method.known);

  const cause = allBusy
    ? "Every worker is busy."
    : stats.queueDepth > 0 && "Workers are free, so a key, a retry's delay or the rate limit may be holding tasks back.";
  const effects = [
    stats.queueDepth > 0 && `${countOf(stats.queueDepth, "task is", "tasks are")} queued.`,
    stats.waitingSubmitters > 0 && `${countOf(stats.waitingSubmitters, "submitter is", "submitters are")} blocked.`,
    rejecting && "New tasks are being rejected.",
    failing && "Tasks are failing or timing out.",
    overdue && `A durable call has waited for ${formatSeconds(oldest)}.`,
    kept > 0 && `${countOf(kept, "durable call has", "durable calls have")} failed for good.`,
    uncounted && "Its durable calls cannot be counted.",
  ];
  const stuck = stats.stuckTasks > 0 && `${countOf(stats.stuckTasks, "task has", "tasks have")} run for too long.`;

  if (state === "terminated") return verdict("warning", "Closed", "It takes no more tasks.");
  if (state === "closing") return verdict("warning", "Closing", stuck, ...effects);
  if (state === "paused") {
    return verdict(full ? "bad" : "warning", "Paused", "Nothing starts until it is resumed.", stuck, ...effects);
  }
  if (stuck) return verdict("bad", "Stuck", stuck, cause, ...effects);
  // With no queue, a pool is full whenever its workers are busy, which harms nobody until a submitter comes.
  if ((full && stats.queueDepth > 0) || stats.waitingSubmitters > 0) return verdict("bad", "Full", cause, ...effects);
  if (rejecting) return verdict("bad", "Rejecting", cause, ...effects);
  if (history.hasBacklog() || overdue) return verdict("warning", allBusy ? "Backed up" : "Held back", cause, ...effects);
  if (uncounted) return verdict("warning", "No database", ...effects);
  if (kept > 0) return verdict("warning", "Failed calls", ...effects);
  if (failing) return verdict("warning", "Failing", ...effects);
  if (stats.busyWorkers > 0 || history.sawRecently("succeeded")) return verdict("good", "Keeping up");
  return verdict("good", "Idle");
}

function countOf(count, one, many) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

// One pool's durable calls

class DurableCalls {
  #pool;
  #element;
  #methodRows = new Map();
  #callRows = new Map();
  /** The id that each page so far comes after. The last page is the one shown. */
  #starts = [""];
  #next;
  #reading = null;

  constructor(pool, element) {
    this.#pool = pool;
    this.#element = element;
    this.#part("earlier").addEventListener("click", () => this.#turnTo(this.#starts.slice(0, -1)));
    this.#part("later").addEventListener("click", () => this.#turnTo([...this.#starts, this.#next]));
    this.#showCalls([], undefined, "");
  }

  update(methods = []) {
    this.#element.hidden = methods.length === 0;
    this.#methodRows = new Map(methods.map((method) => [method.name, this.#rowOfMethod(method)]));
    setChildren(this.#part("methods"), [...this.#methodRows.values()]);
    const unknown = methods.some((method) => !method.known) && "The database is not answering.";
    const rough = methods.some((method) => method.exact === false) && "Counts from 10,000 are estimates or lower limits.";
    setText(this.#part("durable-note"), unknown || rough || "");
    this.#part("failures").hidden = !methods.some((method) => method.failed > 0);
  }

  /** Polls do not wait for this, so that a slow database leaves the rest of the page live. */
  refresh() {
    if (!this.#reading && !this.#part("failures").hidden) this.#turnTo(this.#starts);
  }

  /** Only the latest request is shown, whichever is answered last. */
  async #turnTo(starts) {
    const reading = read(`${urlOf(this.#pool, "failed")}?size=${CALLS_PER_PAGE}&after=${encode(starts.at(-1))}`);
    this.#reading = reading;
    const { calls = [], next, problem } = await reading.catch((failure) => ({ problem: failure.message }));
    if (this.#reading !== reading) return;
    this.#reading = null;
    if (!problem && calls.length === 0 && starts.length > 1) {
      await this.#turnTo(starts.slice(0, -1));
    } else {
      this.#starts = starts;
      this.#showCalls(calls, next, problem ? `Unknown. ${problem}` : "");
    }
  }

  #showCalls(calls, next, note) {
    this.#next = next;
    this.#callRows = new Map(calls.map((call) => [call.id, this.#rowOfCall(call)]));
    setChildren(this.#part("calls"), [...this.#callRows.values()]);
    setText(this.#part("calls-note"), note);
    setText(this.#part("page"), `Page ${this.#starts.length}`);
    this.#part("earlier").disabled = this.#starts.length === 1;
    this.#part("later").disabled = !next;
    this.#element.querySelector("nav").hidden = this.#starts.length === 1 && !next;
  }

  #rowOfMethod({ name, method, known, backlog, oldestSeconds, failed }) {
    const row = this.#methodRows.get(name) ?? copyOf("method-template");
    row.title = method;
    setText(row.querySelector(".method"), name);
    setText(row.querySelector(".backlog"), known ? formatCount(backlog) : "unknown");
    setText(row.querySelector(".oldest"), known ? formatSeconds(oldestSeconds) : "unknown");
    setText(row.querySelector(".kept"), known ? formatCount(failed) : "unknown");
    row.querySelector(".kept").classList.toggle("alarm", failed > 0);
    return row;
  }

  #rowOfCall({ id, durable, attempts, failedAt, error }) {
    const row = this.#callRows.get(id) ?? copyOf("call-template");
    const url = quote(urlOf(this.#pool, "failed", id));
    const time = failedAt && new Date(failedAt).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });
    const about = [durable, id, countOf(attempts, "attempt", "attempts"), time];
    setText(row.querySelector(".about"), about.filter(Boolean).join(" · "));
    setText(row.querySelector(".error"), error ?? "No error was recorded.");
    setText(row.querySelector(".retry"), `curl -X POST -H 'Content-Type: application/json' ${url}`);
    setText(row.querySelector(".delete"), `curl -X DELETE ${url}`);
    return row;
  }

  #part(name) {
    return this.#element.querySelector(`.${name}`);
  }
}

// One pool

class Card {
  element = copyOf("pool-template");
  shortcut = document.createElement("button");
  history = new History();
  verdict = null;
  onScreen = false;
  #charts = createCharts(this.#part("charts"));
  #taskRows = new Map();

  constructor(name) {
    this.name = name;
    this.durable = new DurableCalls(name, this.#part("durable"));
    this.#part("name").textContent = name;
    this.shortcut.addEventListener("click", () => {
      if (this.element.hidden) {
        filter.value = "";
        applyFilter();
      }
      this.element.scrollIntoView();
    });
    cardsByElement.set(this.element, this);
    viewport.observe(this.element);
  }

  update(time, pool, writable) {
    this.history.add(time, pool);
    this.verdict = diagnose(pool, this.history);
    this.durable.update(pool.durable);
    const { stats } = pool;
    const texts = {
      state: pool.state,
      headline: this.verdict.headline,
      reason: this.verdict.reason,
      busy: `${formatCount(stats.busyWorkers)} of ${formatCount(stats.capacity)}`,
      queued: `${formatCount(stats.queueDepth)} of ${formatCount(stats.queueCapacity)}`,
      submitters: formatCount(stats.waitingSubmitters),
      stuck: formatCount(stats.stuckTasks),
      failed: formatCount(stats.failed + stats.timedOut),
      rejected: formatCount(stats.rejected),
      curl: curlLine(pool),
      settings: Object.entries(pool.settings).map(([key, value]) => `${key}: ${value ?? "none"}`).join("\n"),
    };
    for (const [part, text] of Object.entries(texts)) setText(this.#part(part), text);
    setText(this.shortcut, `${this.name}: ${this.verdict.headline.toLowerCase()}`);
    this.element.dataset.level = this.shortcut.dataset.level = this.verdict.level;
    this.#part("submitters").classList.toggle("alarm", stats.waitingSubmitters > 0);
    this.#part("stuck").classList.toggle("alarm", stats.stuckTasks > 0);
    this.element.classList.toggle("writable", writable);
    this.#part("no-wait").hidden = Boolean(pool.wait);
  }

  setOnScreen(onScreen) {
    this.onScreen = onScreen;
    if (!onScreen) this.releaseCharts();
    this.draw();
  }

  draw() {
    if (this.onScreen && !this.element.hidden) this.#charts.forEach((chart) => chart.draw(this.history.samples));
  }

  releaseCharts() {
    this.#charts.forEach((chart) => chart.release());
  }

  remove() {
    viewport.unobserve(this.element);
    this.releaseCharts();
    this.element.remove();
  }

  async readTasks() {
    try {
      const { running, runningOmitted } = await read(urlOf(this.name));
      const shown = running.slice(0, MOST_TASKS);
      const omitted = runningOmitted + running.length - shown.length;
      const more = omitted > 0 ? `And ${formatCount(omitted)} more, which started later.` : "";
      this.#showTasks(shown, shown.length === 0 ? "None." : more);
    } catch (failure) {
      this.#showTasks([], `Unknown. ${failure.message}`);
    }
  }

  /** A thread keeps its row, so that a stack stays open while it is being read. */
  #showTasks(tasks, note) {
    const rows = new Map();
    for (const task of tasks) {
      let key = task.thread;
      while (rows.has(key)) key += "+"; // A thread factory may give its threads one name.
      const row = this.#taskRows.get(key) ?? copyOf("task-template");
      setText(row.querySelector(".thread"), task.thread);
      setText(row.querySelector(".task"), task.task);
      setText(row.querySelector(".time"), (task.stuck ? "stuck, " : "") + formatSeconds(task.seconds));
      setText(row.querySelector(".stack"), (task.stack ?? []).join("\n"));
      row.querySelector("details").hidden = !task.stack?.length;
      row.classList.toggle("is-stuck", task.stuck);
      rows.set(key, row);
    }
    this.#taskRows = rows;
    setChildren(this.#part("tasks"), [...rows.values()]);
    setText(this.#part("tasks-note"), note);
  }

  #part(name) {
    return this.element.querySelector(`.${name}`);
  }
}

function copyOf(template) {
  return document.importNode(document.getElementById(template).content.firstElementChild, true);
}

/** Leaves unchanged text alone, or each poll would undo the reader's selection. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Moves only what is out of place, since a move loses the focus and the scroll position. */
function setChildren(parent, children) {
  const wanted = new Set(children);
  [...parent.children].filter((child) => !wanted.has(child)).forEach((child) => child.remove());
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

// The page

/** The cards keep their places, so that none moves while it is being read. The shortcuts put the worst first. */
function showPools(time, { pools, writable }) {
  const names = new Set(pools.map((pool) => pool.name));
  for (const [name, card] of cards) {
    if (!names.has(name)) {
      card.remove();
      cards.delete(name);
    }
  }
  for (const pool of pools) {
    if (!cards.has(pool.name)) cards.set(pool.name, new Card(pool.name));
    cards.get(pool.name).update(time, pool, writable);
  }
  const ordered = pools.map((pool) => cards.get(pool.name));
  setChildren(document.getElementById("pools"), ordered.map((card) => card.element));
  applyFilter();

  const troubled = ordered
    .filter((card) => card.verdict.level !== "good")
    .sort((one, other) => LEVELS.indexOf(one.verdict.level) - LEVELS.indexOf(other.verdict.level));
  setChildren(document.getElementById("attention"), troubled.slice(0, MOST_SHORTCUTS).map((card) => card.shortcut));
  const attention = troubled.length === 0 ? "none needs" : countOf(troubled.length, "needs", "need");
  const summary = `${countOf(pools.length, "pool", "pools")}, ${attention} attention`;
  setText(document.getElementById("summary"), `${summary} · ${formatClock(time)}`);
  document.title = troubled.length === 0 ? "Pools" : `(${troubled.length}) Pools`;
}

function showProblem(message) {
  const problem = document.getElementById("problem");
  problem.hidden = !message;
  document.body.classList.toggle("stale", Boolean(message));
  if (message) {
    const age = lastAnswer === null ? "" : ` The figures below are from ${formatClock(lastAnswer)}.`;
    setText(problem, `${message}${age} Still trying.`);
    document.title = "(no data) Pools";
  }
}

function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const card of cards.values()) card.element.hidden = !card.name.toLowerCase().includes(wanted);
}

function drawAll() {
  cards.forEach((card) => card.draw());
}

/** Seconds on a clock that never goes back. */
function now() {
  return (performance.timeOrigin + performance.now()) / 1000;
}

async function poll() {
  try {
    const answer = await read(ENDPOINT);
    if (!Array.isArray(answer?.pools)) throw new Error("The application's answer is not a list of pools.");
    lastAnswer = now();
    showPools(lastAnswer, answer);
    showProblem(null);
  } catch (failure) {
    cards.forEach((card) => card.history.addGap(now()));
    showProblem(failure.message);
    return;
  }
  if (document.hidden) return;
  drawAll();
  const shown = [...cards.values()].filter((card) => card.onScreen);
  shown.forEach((card) => card.durable.refresh());
  await Promise.all(shown.map((card) => card.readTasks()));
}

/** The next poll is timed from the end of this one, so a slow application never has two to answer. */
function keepPolling() {
  poll().finally(() => setTimeout(keepPolling, POLL_MILLISECONDS));
}

filter.addEventListener("input", applyFilter);
addEventListener("resize", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  cards.forEach((card) => card.releaseCharts());
  drawAll();
});
keepPolling();
