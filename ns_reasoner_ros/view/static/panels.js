// The cameras' health, and the progress of procedures.

import { byId, make, percent, rebuild, seconds, seekButton, words } from "./common.js";

const TONES = { followed: "ok", not_followed: "error", unknown: "warning", done: "ok", next: "active" };
const SIGNS = { done: "✓", skipped: "✕", out_of_order: "!", unknown: "?" };

function healthOf({ name, level, message, values }) {
  const figures = [
    values.parsed_rate_hz && `${Number(values.parsed_rate_hz).toFixed(1)} frames/s parsed`,
    values.latency_ms && `${Math.round(values.latency_ms)} ms late`,
    values.dropped && `${values.dropped} dropped`,
    values.broken && `${values.broken} broken`,
    values.backend,
  ];
  const detail = make("span", "faint small figures", figures.filter(Boolean).join(" · "));
  return make("li", level, make("strong", "", name), make("span", level === "ok" ? "" : "toned", message), detail);
}

export function showHealth(health) {
  rebuild(byId("health"), health, () => (health.length ? health.map(healthOf) : [make("li", "faint", "No camera is known.")]));
}

function stepOf(step, isForbidden) {
  const tone = step.is_fault ? "error" : (TONES[step.status] ?? "");
  const unseen = isForbidden ? "–" : String(step.number);
  const sign = make("span", "sign", step.is_fault && step.status === "done" ? "!" : (SIGNS[step.status] ?? unseen));
  sign.setAttribute("aria-hidden", "true");
  const text = make("span", "what", isForbidden ? `Never: ${step.text}` : step.text);
  if (step.is_fault || step.status === "unknown") text.append(make("span", "faint small why", step.reason));
  const start = step.evidence[0]?.start ?? null;
  const status = make("span", "state toned small", isForbidden && step.status === "pending" ? "not done" : words(step.status));
  status.title = `${step.reason} Confidence ${percent(step.confidence)}.`;
  return make("li", tone, sign, text, start === null ? "" : seekButton(start, "plain small", seconds(start)), status);
}

function procedureOf({ title, status, reason, cycle, steps, forbidden }) {
  const heading = make("h3", "", title || "Steps", cycle > 1 ? make("span", "faint", ` · run ${cycle}`) : "");
  return make(
    "div",
    "procedure",
    make("div", "row", heading, make("span", `pill ${TONES[status] ?? "active"}`, words(status))),
    make("ol", "", ...steps.map((step) => stepOf(step, false)), ...forbidden.map((step) => stepOf(step, true))),
    make("p", "faint small", reason),
  );
}

export function showProcedures(checks, problem = "") {
  rebuild(byId("procedures"), [checks, problem], () => {
    const note = problem || (checks.length ? "" : "None is being followed. Start the page with --procedure FILE.");
    return [...checks.map(procedureOf), note && make("p", "faint", note)];
  });
}
