// Facts as bars on a time axis, with a cursor that a pointer or the keys move.

import { byId, make, percent, rebuild, seconds, setText, times } from "./common.js";

const STEPS_SEC = [1, 2, 5, 10, 20, 50, 100, 200, 500];
const TICK_PIXELS = 80;

const scrub = byId("scrub");
const lanes = byId("lanes");
let timeline = null;
let cursor = null;

const clamp = (time) => Math.min(Math.max(time, timeline.since), timeline.until);
const share = (time) => (clamp(time) - timeline.since) / (timeline.until - timeline.since || 1);
const seek = (time) => document.dispatchEvent(new CustomEvent("seek", { detail: clamp(time) }));

function placed(element, start, end = start) {
  element.style.setProperty("--start", share(start));
  element.style.setProperty("--end", share(end));
  return element;
}

function ticks() {
  const least = ((timeline.until - timeline.since) * TICK_PIXELS) / (scrub.clientWidth || TICK_PIXELS);
  const step = STEPS_SEC.find((size) => size >= least) ?? 1000 * Math.ceil(least / 1000);
  const marks = [];
  for (let time = Math.ceil(timeline.since / step) * step; time < timeline.until - least / 2; time += step) {
    marks.push(placed(make("span", "tick", `${time} s`), time));
  }
  return marks;
}

function laneOf({ text, kind, bars }) {
  const spans = bars.map(([start, end, confidence]) => {
    // What was still going when the cameras stopped is not known to have gone on.
    const bar = placed(make("span", confidence < 0.5 ? "bar doubtful" : "bar"), start, end ?? timeline.known_until);
    bar.title = `${text}, ${times(start, end)}, confidence ${percent(confidence)}`;
    bar.setAttribute("role", "img");
    return bar;
  });
  const name = make("span", "name", text);
  name.title = text;
  return make("li", `lane ${kind}`, name, make("span", "track", ...spans));
}

export function showTimeline(latest) {
  timeline = latest;
  scrub.disabled = !timeline || timeline.until <= timeline.since;
  rebuild(lanes, timeline, () => timeline?.lanes.map(laneOf) ?? []);
  byId("ticks").replaceChildren(...(timeline ? ticks() : []));
  const isEmpty = timeline?.lanes.every((lane) => lane.kind === "watched");
  const more = timeline?.left_out ? `${timeline.left_out} earlier facts are left out. Show a shorter time.` : "";
  setText(byId("timeline-note"), isEmpty ? "No facts in this time." : more);
  showCursor(cursor);
}

// With null, it stays at the present.
export function showCursor(time) {
  cursor = time;
  if (!timeline) return setText(byId("clock"), "");
  const at = cursor ?? timeline.until;
  Object.assign(scrub, { min: timeline.since, max: timeline.until, value: at });
  scrub.setAttribute("aria-valuetext", seconds(at));
  setText(byId("clock"), cursor === null ? `Now · ${seconds(at)}` : seconds(at));
  lanes.style.setProperty("--cursor", share(at));
  timeline.lanes.forEach(({ bars }, place) => {
    const holds = bars.some(([start, end]) => start <= at && (end === null || at <= end));
    lanes.children[place].classList.toggle("holds", holds);
  });
}

scrub.addEventListener("input", () => seek(scrub.valueAsNumber));

scrub.addEventListener("keydown", (event) => {
  const at = cursor ?? timeline.until;
  const starts = timeline.lanes.filter((lane) => lane.kind === "action").flatMap((lane) => lane.bars.map(([start]) => start));
  const targets = {
    PageDown: Math.min(timeline.until, ...starts.filter((start) => start > at)),
    PageUp: Math.max(timeline.since, ...starts.filter((start) => start < at)),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  seek(targets[event.key]);
});

function seekTo(event) {
  const track = lanes.querySelector(".track")?.getBoundingClientRect();
  if (!track || event.clientX > track.right || (event.type !== "pointermove" && event.clientX < track.left)) return;
  seek(timeline.since + ((event.clientX - track.left) / track.width) * (timeline.until - timeline.since));
}

// A finger that goes up or down is scrolling, so it moves the cursor only by a tap or a sideways drag.
lanes.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && seekTo(event));
lanes.addEventListener("click", seekTo);
lanes.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && Math.abs(event.movementX) > Math.abs(event.movementY)) seekTo(event);
});
