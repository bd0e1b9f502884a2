"use strict";

const video = document.querySelector("video");
const chart = document.querySelector(".chart");
const fps = Number(video.dataset.fps);
const lengths = { source: Number(chart.dataset.sourceS), result: Number(chart.dataset.resultS) };
// Each segment is [its start in the result, its start in the source, its speed].
const segments = JSON.parse(document.getElementById("segments").textContent);
const steps = [...document.querySelectorAll(".step")].map((card) => ({
  card,
  spans: [...card.querySelectorAll("[data-until]")].map(({ dataset }) => [+dataset.at, +dataset.until]),
}));
const files = [...document.querySelectorAll("[data-start]")].map((row) => ({
  name: row.cells[0].textContent,
  startS: Number(row.dataset.start),
}));

function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** When a source time is reached in the result. A time that is cut maps to the cut. */
function resultTime(sourceS) {
  const index = Math.max(segments.findLastIndex((segment) => segment[1] <= sourceS), 0);
  const [reachedS, startS, speed] = segments[index];
  return Math.min(reachedS + Math.max(sourceS - startS, 0) / speed, segments[index + 1]?.[0] ?? lengths.result);
}

/** Go just inside the first frame at or after a time: the frame before belongs to the step before. */
function seek(resultS) {
  const lastFrame = Math.max(Math.round(lengths.result * fps), 1) - 1;
  video.currentTime = Math.min(Math.ceil(resultS * fps - 0.01), lastFrame) / fps + 0.002;
  show();
}

function show() {
  const resultS = Math.min(video.currentTime, lengths.result);
  const [reachedS, startS, speed] = segments.findLast((segment) => segment[0] <= resultS);
  const sourceS = startS + (resultS - reachedS) * speed;
  const x = { source: Math.min((100 * sourceS) / lengths.source, 100), result: (100 * resultS) / lengths.result };
  for (const plot of chart.querySelectorAll(".plot")) {
    plot.querySelector(".playhead").style.left = `${x[plot.dataset.axis]}%`;
  }
  document.getElementById("link").setAttribute("d", `M${x.source} 0C${x.source} 50 ${x.result} 50 ${x.result} 100`);
  const rounded = Number(speed.toFixed(speed >= 10 ? 0 : speed >= 1 ? 1 : 2));
  document.getElementById("readout").textContent = `${clock(sourceS)} in the source, at ${rounded}×`;
  const file = files.findLast((own) => own.startS <= sourceS);
  if (file) document.getElementById("place").textContent = `${file.name} ${clock(sourceS - file.startS)}`;
  for (const { card, spans } of steps) {
    card.ariaCurrent = spans.some(([from, until]) => from <= resultS && resultS < until) ? "step" : null;
  }
}

function follow() {
  show();
  if (!video.paused) requestAnimationFrame(follow);
}

document.addEventListener("click", ({ target, clientX }) => {
  const plot = target.closest(".plot");
  const place = target.closest("[data-at]");
  if (plot) {
    const { left, width } = plot.getBoundingClientRect();
    const atS = ((clientX - left) / width) * lengths[plot.dataset.axis];
    seek(plot.dataset.axis === "source" ? resultTime(atS) : atS);
  } else if (place && !target.closest("summary")) {
    seek(Number(place.dataset.at));
    if (video.getBoundingClientRect().top < 0) video.scrollIntoView({ block: "nearest" });
    // This rejects when a pause comes before the first frame, which needs no answer.
    video.play().catch(() => {});
  }
});
video.addEventListener("play", follow);
video.addEventListener("seeking", show);

// The data address serves where scripts are off. Phones' browsers seek more reliably in a blob.
const bytes = Uint8Array.from(atob(video.getAttribute("src").split(",")[1]), (letter) => letter.charCodeAt(0));
video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
show();
