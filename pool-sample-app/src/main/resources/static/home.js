const floods = document.querySelectorAll("#floods li");

/** Fails with the status and the reason that the application gave. */
async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The application is not answering.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(`${response.status}: ${problem.detail ?? "the request failed"}`);
}

async function upload(file) {
  const item = document.createElement("li");
  const name = document.createElement("b");
  const outcome = document.createElement("span");
  name.textContent = file.name;
  outcome.textContent = "Waiting…";
  item.append(name, outcome);
  document.getElementById("uploads").prepend(item);

  const body = new FormData();
  body.append("image", file);
  try {
    const response = await call("thumbnails", { method: "POST", body });
    const thumbnail = new Image();
    thumbnail.alt = `Thumbnail of ${file.name}`;
    thumbnail.src = URL.createObjectURL(await response.blob());
    outcome.replaceChildren(thumbnail);
  } catch (failure) {
    outcome.textContent = failure.message;
    outcome.className = "refused";
  }
}

async function steerFlood(pool, method) {
  const problem = document.getElementById("flood-problem");
  problem.textContent = "";
  await call(`floods/${pool}`, { method }).catch((failure) => (problem.textContent = failure.message));
}

async function showCounts() {
  for (const flood of floods) {
    const counts = flood.querySelector("output");
    try {
      const { stats } = await (await call(`actuator/pools/${flood.dataset.pool}`)).json();
      counts.textContent = `${stats.busyWorkers} busy · ${stats.queueDepth} queued · `
        + `${stats.waitingSubmitters} submitters waiting · ${stats.rejected} refused`;
    } catch (failure) {
      counts.textContent = failure.message;
    }
  }
  setTimeout(showCounts, 1000);
}

async function postNotice(mishap) {
  const problem = document.getElementById("notice-problem");
  const body = new URLSearchParams({ text: document.getElementById("notice").value, mishap });
  problem.textContent = "";
  await call("board", { method: "POST", body }).catch((failure) => (problem.textContent = failure.message));
}

async function showBoard() {
  const counts = document.getElementById("notice-counts");
  try {
    const { durable, stats } = await (await call("actuator/pools/notices")).json();
    const total = (figure) => (durable.every(({ known }) => known) ? durable.reduce((sum, of) => sum + of[figure], 0) : "?");
    counts.textContent = `${total("backlog")} stored and not done · ${stats.failed} attempts failed · `
      + `${total("failed")} failed for good`;
    const notices = await (await call("board")).json();
    document.getElementById("board").replaceChildren(
      ...notices.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text })));
  } catch (failure) {
    counts.textContent = failure.message;
  }
  setTimeout(showBoard, 1000);
}

for (const button of document.querySelectorAll("#mishaps button")) {
  button.addEventListener("click", () => postNotice(button.value));
}
for (const flood of floods) {
  for (const button of flood.querySelectorAll("button")) {
    button.addEventListener("click", () => steerFlood(flood.dataset.pool, button.value));
  }
}
document.getElementById("images").addEventListener("change", ({ target }) => {
  [...target.files].forEach(upload);
  target.value = ""; // So that the same files can be chosen again.
});
showCounts();
showBoard();
