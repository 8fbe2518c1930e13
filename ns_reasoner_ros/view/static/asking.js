// The box to ask in, the answer with what it rests on, and marking it right or wrong.

import { byId, get, imageOf, make, percent, post, seconds, seekButton, times, words } from "./common.js";

const MAX_EVIDENCE = 8;

let answer = null;
let turn = 0;
let isMarking = false;

function evidenceOf({ text, start, end, confidence, source }) {
  const isSeen = start !== null && source !== "supposed";
  const when = isSeen ? seekButton(start, "plain", times(start, end)) : source === "supposed" ? source : times(start, end);
  return make("li", "", make("span", "when", when), make("span", "what", text), make("span", "faint", percent(confidence)));
}

function showAnswer(question) {
  const isAnswered = answer.status === "answered";
  byId("asked").textContent = question;
  byId("short-answer").textContent = answer.answer;
  byId("status").textContent = words(answer.status) + (answer.cause ? `: ${answer.cause}` : "");
  byId("status").className = `pill ${isAnswered ? "ok" : "warning"}`;
  const remarks = [
    isAnswered && `confidence ${percent(answer.confidence)}`,
    answer.leaning && `leans to "${answer.leaning}" at ${percent(answer.leaning_confidence)}`,
    answer.method === "learned" && "a network had a part in it",
    answer.method === "estimated" && "an estimate",
  ];
  byId("confidence").textContent = remarks.filter(Boolean).join(" · ");
  byId("reason").textContent = answer.reason;
  const more = answer.evidence.length - MAX_EVIDENCE;
  byId("evidence").replaceChildren(
    ...answer.evidence.slice(0, MAX_EVIDENCE).map(evidenceOf),
    ...(more > 0 ? [make("li", "faint", `and ${more} more`)] : []),
  );
  byId("trace").hidden = !answer.understood_as && !answer.trace.length;
  byId("understood").textContent = answer.understood_as && `Understood as: ${answer.understood_as}`;
  byId("steps").replaceChildren(
    ...answer.trace.map(({ program, result }) => make("tr", "", make("td", "", make("code", "", program)), make("td", "", result))),
  );
  byId("pictures").replaceChildren();
  byId("mark-prompt").textContent = isAnswered ? "Was this right?" : "Do you know?";
  byId("wrong").textContent = isAnswered ? "Wrong" : "Give the right answer";
  byId("right").hidden = !isAnswered;
  byId("verdicts").hidden = byId("answer").hidden = false;
  byId("correct").hidden = true;
  byId("correction").value = byId("mark-note").textContent = "";
}

async function figuresOf(id) {
  try {
    const { pictures, why_missing: whyMissing } = await (await get("pictures", { id })).json();
    const figures = pictures.map(async ({ jpeg, caption, time }) => {
      const button = seekButton(time, "picture", await imageOf(jpeg, `Go to ${seconds(time)}`));
      return make("figure", "", button, make("figcaption", "", caption));
    });
    const notes = whyMissing && answer?.understood_as ? [make("p", "faint small", whyMissing)] : [];
    return [...(await Promise.all(figures)), ...notes];
  } catch (error) {
    return [make("p", "faint small", `No pictures. ${error.message}`)];
  }
}

byId("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  const question = byId("question").value;
  const ownTurn = ++turn;
  byId("answer").setAttribute("aria-busy", "true");
  byId("ask-note").textContent = answer ? "" : "Asking…";
  const reply = await post("ask", { question }).catch((error) => error);
  if (ownTurn !== turn) return;
  answer = reply instanceof Error ? null : reply;
  byId("ask-note").textContent = answer ? "" : reply.message;
  byId("answer").hidden = !answer;
  if (answer) {
    showAnswer(question);
    const figures = await figuresOf(answer.id);
    if (ownTurn !== turn) return;
    byId("pictures").replaceChildren(...figures);
  }
  byId("answer").setAttribute("aria-busy", "false");
});

async function mark(correction) {
  if (isMarking) return;
  const marked = answer;
  const note = byId("mark-note");
  isMarking = true;
  note.className = "small faint";
  note.textContent = "Saving…";
  const reply = await post("mark", { id: marked.id, correction }).catch((error) => error);
  isMarking = false;
  if (marked !== answer) {
    if (reply instanceof Error) byId("ask-note").textContent = `The last mark was not saved. ${reply.message}`;
    return;
  }
  note.textContent = reply.message;
  note.className = `small toned ${reply instanceof Error ? "error" : "ok"}`;
  if (reply instanceof Error) return;
  byId("verdicts").hidden = byId("correct").hidden = true;
  note.focus();
}

byId("right").addEventListener("click", () => mark(null));

byId("wrong").addEventListener("click", () => {
  byId("correct").hidden = false;
  byId("correction").value ||= new Map([["yes", "no"], ["no", "yes"]]).get(answer.answer) ?? "";
  byId("correction").focus();
  byId("correction").select();
});

byId("correct").addEventListener("submit", (event) => {
  event.preventDefault();
  mark(byId("correction").value);
});

byId("correct").addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  byId("correct").hidden = true;
  byId("wrong").focus();
});
