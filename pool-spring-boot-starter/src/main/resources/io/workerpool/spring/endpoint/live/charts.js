// A pool's recent history, and the four plots of it.

const SHORTEST_WINDOW_SECONDS = 30;
const LONGEST_WINDOW_SECONDS = 300;
const HIGHEST_IDLE_LIMIT = 1000; // A higher limit is plotted only once a tenth of it is in use.
const OUTCOMES = ["succeeded", "failed", "timedOut", "cancelled", "rejected"];

const TENTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const CHARTS = [
  {
    title: "Workers",
    format: formatCount,
    lines: [
      { key: "busyWorkers", label: "busy", color: "blue", filled: true },
      { key: "capacity", label: "capacity", color: "muted", limit: true },
    ],
  },
  {
    title: "Queue",
    format: formatCount,
    lines: [
      { key: "queueDepth", label: "depth", color: "blue", filled: true },
      { key: "queueCapacity", label: "bound", color: "muted", limit: true },
      { key: "waitingSubmitters", label: "submitters", color: "amber" },
    ],
  },
  {
    title: "Tasks per second",
    format: formatCount,
    lines: [
      { key: "succeeded", label: "succeeded", color: "green", filled: true },
      { key: "failed", label: "failed", color: "red" },
      { key: "timedOut", label: "timed out", color: "amber" },
      { key: "cancelled", label: "cancelled", color: "muted" },
      { key: "rejected", label: "rejected", color: "purple" },
    ],
  },
  {
    title: "Wait to start",
    format: formatSeconds,
    smallestTop: 0.001,
    lines: [{ key: "wait", label: "mean", color: "blue", filled: true }],
  },
];

export function formatCount(value) {
  if (value >= 100000) return COMPACT.format(value);
  return (value < 10 ? TENTHS : WHOLE).format(value);
}

export function formatSeconds(seconds) {
  if (seconds === 0) return "0";
  if (seconds < 0.001) return `${formatCount(seconds * 1e6)} µs`;
  if (seconds < 1) return `${formatCount(seconds * 1000)} ms`;
  if (seconds < 120) return `${formatCount(seconds)} s`;
  if (seconds < 7200) return `${formatCount(seconds / 60)} min`;
  return `${formatCount(seconds / 3600)} h`;
}

/** The samples of the last few minutes. A value that a sample lacks is a gap in its line. */
export class History {
  samples = [];
  #previous = null;

  add(time, pool) {
    const { busyWorkers, capacity, queueDepth, queueCapacity, waitingSubmitters } = pool.stats;
    this.#append({
      time, busyWorkers, capacity, queueDepth, queueCapacity, waitingSubmitters,
      ...this.#changesUntil(time, pool),
    });
    this.#previous = { time, pool };
  }

  /** No rate is taken across a gap, since the application may have restarted within it. */
  addGap(time) {
    this.#append({ time });
    this.#previous = null;
  }

  /** Whether a task had this outcome just now. It looks a few samples back, so that a verdict does not flicker. */
  sawRecently(outcome) {
    return this.samples.slice(-5).some((sample) => sample[outcome] > 0);
  }

  /** Whether the queue has not been empty lately. A task that is only passing through it is no backlog. */
  hasBacklog() {
    return this.samples.slice(-3).every((sample) => sample.queueDepth !== 0);
  }

  #changesUntil(time, pool) {
    if (!this.#previous) return {};
    const before = this.#previous.pool;
    const restarted = ["accepted", ...OUTCOMES].some((count) => pool.stats[count] < before.stats[count]);
    if (restarted) return {};

    const changes = {};
    for (const outcome of OUTCOMES) {
      changes[outcome] = (pool.stats[outcome] - before.stats[outcome]) / (time - this.#previous.time);
    }
    if (pool.wait && before.wait && pool.wait.tasks > before.wait.tasks) {
      changes.wait = Math.max(0, pool.wait.seconds - before.wait.seconds) / (pool.wait.tasks - before.wait.tasks);
    }
    return changes;
  }

  #append(sample) {
    this.samples.push(sample);
    while (this.samples[0].time < sample.time - LONGEST_WINDOW_SECONDS) this.samples.shift();
  }
}

/** Adds a pool's plots to the container. They have no canvas until they are drawn. */
export function createCharts(container) {
  return CHARTS.map((definition) => new Chart(container, definition));
}

class Chart {
  #definition;
  #area;
  #readings;
  #plot = null;
  #samples = [];

  constructor(container, definition) {
    const figure = document.getElementById("chart-template").content.firstElementChild.cloneNode(true);
    figure.querySelector("h3").textContent = definition.title;
    this.#definition = definition;
    this.#area = figure.querySelector(".plot");
    this.#readings = definition.lines.map((line) => addToLegend(figure.querySelector("figcaption"), line));
    container.append(figure);
  }

  draw(samples) {
    this.#samples = samples;
    const columns = columnsOf(this.#definition.lines, samples);
    const data = [samples.map((sample) => sample.time), ...columns];
    const size = { width: this.#area.clientWidth, height: this.#area.clientHeight };
    if (this.#plot) {
      if (this.#plot.width !== size.width) this.#plot.setSize(size);
      this.#plot.setData(data);
    } else {
      this.#plot = new uPlot({ ...size, ...this.#options() }, data, this.#area);
    }
    this.#showReadings();
  }

  /** Frees the canvas. The next draw makes a new one, in the colours that apply then. */
  release() {
    this.#plot?.destroy();
    this.#plot = null;
  }

  /** The legend gives the values under the pointer, or else the latest. */
  #showReadings() {
    const sample = this.#samples[this.#plot?.cursor.idx] ?? this.#samples.at(-1);
    this.#definition.lines.forEach((line, index) => {
      const value = sample?.[line.key];
      this.#readings[index].textContent = value === undefined ? "–" : this.#definition.format(value);
    });
  }

  #options() {
    const { lines, format, smallestTop = 1 } = this.#definition;
    const axis = {
      stroke: color("muted"),
      font: "11px system-ui, sans-serif",
      grid: { stroke: color("line"), width: 1 },
      ticks: { show: false },
    };
    return {
      padding: [8, 26, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { setCursor: [() => this.#showReadings()] },
      scales: {
        x: { range: () => timeWindow(this.#samples) },
        y: { range: (plot, lowest, highest) => [0, Math.max(highest ?? 0, smallestTop) * 1.1] },
      },
      axes: [
        { ...axis, size: 22, space: 64, values: (plot, ticks) => ticks.map(formatClock) },
        { ...axis, size: 50, space: 22, incrs: steps(smallestTop), values: (plot, ticks) => ticks.map(format) },
      ],
      series: [{}, ...lines.map(seriesOf)],
    };
  }
}

/** The values to plot. A line that would only hide the first, which is the main one, is left to the legend. */
function columnsOf(lines, samples) {
  const columns = lines.map((line) => samples.map((sample) => sample[line.key] ?? null));
  const highestLimit = Math.max(HIGHEST_IDLE_LIMIT, 10 * Math.max(...columns[0]));
  return columns.map((values, index) => {
    if (lines[index].limit) return values.map((value) => (value > highestLimit ? null : value));
    return index === 0 || values.some((value) => value > 0) ? values : values.fill(null);
  });
}

function seriesOf(line) {
  return {
    stroke: color(line.color),
    fill: line.filled ? `${color(line.color)}26` : undefined,
    dash: line.limit ? [5, 4] : undefined,
    width: line.filled ? 2 : 1.5,
    points: { show: false, size: 4, fill: color(line.color), filter: lonePoints },
  };
}

/** A value between two gaps is part of no line, so it gets a dot. */
function lonePoints(plot, series) {
  const values = plot.data[series];
  const missing = (index) => (values[index] ?? null) === null;
  const lone = [...values.keys()].filter((index) => !missing(index) && missing(index - 1) && missing(index + 1));
  return lone.length > 0 ? lone : null;
}

function addToLegend(legend, line) {
  const entry = document.createElement("span");
  const reading = document.createElement("b");
  entry.style.setProperty("--key", `var(--${line.color})`);
  entry.classList.toggle("limit", Boolean(line.limit));
  entry.append(`${line.label} `, reading);
  legend.append(entry);
  return reading;
}

function timeWindow(samples) {
  const end = samples.at(-1).time;
  return [Math.min(samples[0].time, end - SHORTEST_WINDOW_SECONDS), end];
}

/** The distances allowed between grid lines, so that an axis never shows half a worker. */
function steps(smallest) {
  return Array.from({ length: 12 }, (unused, power) => [1, 2, 5].map((digit) => digit * 10 ** power * smallest)).flat();
}

export function formatClock(time) {
  return new Date(time * 1000).toLocaleTimeString("en-GB");
}

function color(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
