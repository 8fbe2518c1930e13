// Keeps the page in step with the server, and holds the time that is being looked at.

import "./asking.js";
import { byId, get, pause, setText } from "./common.js";
import { showHealth, showProcedures } from "./panels.js";
import { showOverlays, showTime } from "./screen.js";
import { showCursor, showTimeline } from "./timeline.js";

const LIVE_MS = 400;
const RECORDED_MS = 1500;
const PLAY_MS = 100;

let state = null;
let time = null; // Null is the present.
let around = null;
let playing = null;

function showLink(text, tone, problem) {
  setText(byId("link"), text);
  byId("link").className = `pill ${tone}`;
  setText(byId("problem"), problem);
  byId("problem").hidden = !problem;
  document.body.classList.toggle("lost", Boolean(problem));
}

function goTo(wanted) {
  time = wanted;
  byId("go-live").hidden = !state.live || time === null;
  showCursor(time);
  return showTime(time, (moment) => moment.procedures && showProcedures(moment.procedures));
}

// For a server that is new to this page, which may have another subject.
function begin() {
  const title = state.live ? `the nodes in ${state.title}` : state.title;
  document.title = `${state.live ? "Live" : state.title} · ns-reasoner`;
  setText(byId("subject"), title);
  byId("play").hidden = state.live;
  const everything = byId("span").lastElementChild;
  everything.hidden = everything.disabled = state.live;
  if (state.live && everything.selected) byId("span").value = "60";
  showProcedures(state.procedures);
  setPlaying(false);
  goTo(state.live ? null : state.timeline.until);
}

async function refresh() {
  let latest;
  try {
    const span = state ? byId("span").value || null : 60;
    latest = await (await get("state", { span, around }, 8000)).json();
    if (!state && !latest.live) latest = await (await get("state", {})).json();
  } catch (error) {
    if (state) state.problem = error.message;
    return showLink("No server", "error", error.message);
  }
  const isNew = latest.run !== state?.run;
  state = latest;
  if (state.problem) showLink("No nodes", "error", state.problem);
  else if (!state.timeline) showLink("Connecting", "", "");
  else showLink(state.live ? "Live" : "Recording", state.live ? "ok" : "active", "");
  showOverlays(state);
  showTimeline(state.timeline);
  showHealth(state.health);
  if (isNew) begin();
  if (state.live) showProcedures(state.procedures, state.procedure_problem);
}

function setPlaying(isPlaying) {
  playing = isPlaying ? {} : null;
  setText(byId("play"), isPlaying ? "Pause" : "Play");
}

async function play() {
  setPlaying(true);
  const own = playing;
  const from = time < state.timeline.until ? time : state.timeline.since;
  const began = performance.now();
  while (playing === own) {
    const next = Math.min(from + (performance.now() - began) / 1000, state.timeline.until);
    if (next >= state.timeline.until || document.hidden) setPlaying(false);
    await Promise.all([goTo(next), pause(PLAY_MS)]);
  }
}

byId("play").addEventListener("click", () => (playing ? setPlaying(false) : play()));

byId("go-live").addEventListener("click", () => {
  goTo(null);
  byId("scrub").focus();
});

byId("span").addEventListener("change", () => {
  around = time;
  refresh();
});

document.addEventListener("seek", ({ detail: wanted }) => {
  if (!state.timeline) return;
  setPlaying(false);
  goTo(state.live && wanted >= state.timeline.until ? null : wanted);
  if (wanted < state.timeline.since || wanted > state.timeline.until) around = wanted;
  if (!document.activeElement.closest("#watching")) document.querySelector(".screen").scrollIntoView({ block: "nearest" });
});

// A page that is out of sight asks for nothing, so the server lets go of the nodes.
for (;;) {
  if (!document.hidden) await refresh();
  await pause(state?.live === false ? RECORDED_MS : LIVE_MS);
}
