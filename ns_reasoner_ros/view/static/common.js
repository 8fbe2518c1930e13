// What every part of the page uses. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const words = (name) => name.replaceAll("_", " ");
export const percent = (probability) => `${Math.round(100 * probability)}%`;

const SERVER_GONE = "The server is gone. Run `ns-reasoner view` again, and this page carries on.";

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// Writing the same words again would have a screen reader repeat them.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Builds an element's children anew only if their content differs, so that focus and selection stay.
const built = new WeakMap();
export function rebuild(element, content, build) {
  const text = JSON.stringify(content);
  if (built.get(element) !== text) element.replaceChildren(...build(content));
  built.set(element, text);
}

// In seconds, as the answers' reasons are.
export const seconds = (time) => `${time.toFixed(1)} s`;

export function times(start, end) {
  if (start === null) return end === null ? "always" : `until ${seconds(end)}`;
  return end === null ? `since ${seconds(start)}` : `${start.toFixed(1)} to ${seconds(end)}`;
}

// A button that moves the timeline.
export function seekButton(time, className, ...children) {
  const button = make("button", className, ...children);
  button.type = "button";
  button.addEventListener("click", () => document.dispatchEvent(new CustomEvent("seek", { detail: time })));
  return button;
}

// Resolves once the picture can be drawn, so that the one before it never gives way to a blank.
export async function imageOf(jpeg, description) {
  const bytes = typeof jpeg === "string" ? Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0)) : jpeg;
  const image = new Image();
  image.alt = description;
  image.src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

async function request(url, options, patienceMs) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(patienceMs) }).catch(() => {
    throw new Error(SERVER_GONE);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? "The server failed. Its terminal says why.");
}

export function get(name, query, patienceMs = 120_000) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  return request(`api/${name}?${new URLSearchParams(given)}`, {}, patienceMs);
}

export async function post(name, content) {
  const headers = { "Content-Type": "application/json" };
  return (await request(`api/${name}`, { method: "POST", headers, body: JSON.stringify(content) }, 180_000)).json();
}
