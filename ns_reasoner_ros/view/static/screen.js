// The picture: every camera's overlay while live, and otherwise the frames at the chosen time.

import { byId, get, imageOf, make, pause, seconds, setText } from "./common.js";

const FRAME_MS = 100;
const STALE_SEC = 3;

const tiles = new Map();
let state = null;
let time = null;
let note = "";
let loading = null;

const isShowingLive = () => time === null && Boolean(state?.live);

function arrange() {
  const shown = byId(isShowingLive() ? "overlays" : "moment");
  const hasPicture = Boolean(shown.querySelector("img"));
  for (const views of [byId("overlays"), byId("moment")]) views.hidden = !hasPicture || views !== shown;
  byId("no-picture").hidden = hasPicture;
  setText(byId("no-picture"), (!isShowingLive() && note) || "Waiting for a picture.");
}

async function stream(key, tile) {
  for (let after = 0; tiles.get(key) === tile; await pause(FRAME_MS)) {
    if (document.hidden || !isShowingLive() || state.problem) continue;
    try {
      const response = await get("overlay", { key, after }, 5000);
      if (response.status === 204) continue;
      after = response.headers.get("X-Mark");
      const image = await imageOf(await response.blob(), "What the camera sees, with what is known outlined");
      tile.replaceChildren(image, tile.lastChild);
      arrange();
    } catch {
      // The banner reports a lost server.
    }
  }
}

export function showOverlays(latest) {
  state = latest;
  for (const [key, tile] of tiles) {
    if (state.overlays.some((overlay) => overlay.key === key)) continue;
    tile.remove();
    tiles.delete(key);
  }
  state.overlays.forEach(({ key, camera, age_sec: ageSec }, place) => {
    if (!tiles.has(key)) {
      tiles.set(key, make("figure", "", make("figcaption", "")));
      byId("overlays").insertBefore(tiles.get(key), byId("overlays").children[place] ?? null);
      stream(key, tiles.get(key));
    }
    const tile = tiles.get(key);
    const isStale = ageSec > STALE_SEC;
    tile.classList.toggle("stale", isStale);
    setText(tile.lastChild, isStale ? `${camera} · no picture for ${Math.round(ageSec)} s` : camera);
  });
  if (!loading) arrange();
}

async function figureOf(picture, wanted) {
  // The nearest frame may be far from the time asked for, and must not pass for it.
  const away = picture.time - wanted;
  const isFar = Math.abs(away) > 1;
  const remark = isFar ? `, the nearest kept, ${seconds(Math.abs(away))} ${away < 0 ? "earlier" : "later"}` : "";
  const caption = make("figcaption", "", `${picture.camera} · ${seconds(picture.time)}${remark}`);
  return make("figure", "", await imageOf(picture.jpeg, picture.caption), caption);
}

// One request at a time, and then only the latest time, however fast the timeline is dragged.
async function load(onMoment) {
  for (let loaded = null; time !== null && time !== loaded; ) {
    loaded = time;
    let figures = [];
    try {
      const moment = await (await get("moment", { time: loaded })).json();
      figures = await Promise.all(moment.pictures.map((picture) => figureOf(picture, loaded)));
      note = moment.why_missing;
      onMoment(moment);
    } catch (error) {
      note = error.message;
    }
    byId("moment").replaceChildren(...figures);
    arrange();
  }
}

// With null, the live overlays are shown.
export function showTime(wanted, onMoment) {
  time = wanted;
  if (time === null) {
    byId("moment").replaceChildren();
    arrange();
  } else {
    loading ??= load(onMoment).finally(() => (loading = null));
  }
  return loading;
}
