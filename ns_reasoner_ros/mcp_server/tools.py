"""The tools. Each one's docstring and annotations are what the model reads, so they are written for it."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from mcp.types import CallToolResult, TextContent
from pydantic import Field

from ns_reasoner_ros.effects.results import Plan, Prediction
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.requests import MAX_QUESTION_LENGTH
from ns_reasoner_ros.mcp_server.connection import Connection
from ns_reasoner_ros.mcp_server.overview import live_overview, recorded_overview
from ns_reasoner_ros.mcp_server.results import (
    answer_json,
    check_json,
    pictures_result,
    plan_json,
    prediction_json,
    result_of,
)
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.procedures.procedure import MAX_CHARACTERS, Procedure
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.reasoning.program import ProgramError, read_program
from ns_reasoner_ros.reasoning.registry import catalogue, check_types

_Result = TypeVar("_Result", Answer, Prediction, Plan)

_KEPT_ANSWERS = 100
_MAX_CHOICES = 20
_MAX_SECONDS = 1e8
"""Over three years. A model that gives more has given a Unix time."""
_NO_FRAME = "No frame near that time is kept."

_Sentence = Annotated[str, Field(max_length=MAX_QUESTION_LENGTH)]
_Seconds = Annotated[float, Field(ge=0, le=_MAX_SECONDS)]
_Since = Annotated[
    _Seconds | None, Field(description="Ignore what is earlier. Seconds from the first frame.")
]
_Until = Annotated[_Seconds | None, Field(description="Ignore what is later. Seconds from the first frame.")]


@dataclass(frozen=True, slots=True)
class Options:
    """What the server is for, what it offers, and how long one request may take."""

    is_live: bool
    allows_telling: bool
    shows_pictures: bool
    timeout_sec: float
    actions_file: str
    """A site's own actions, whose words a statement may use."""


class Tools:
    """One method for each tool. Any thread may call them, and each raises `ReasonerError`."""

    def __init__(self, connection: Connection, options: Options) -> None:
        self._connection, self._options, self._timeout_sec = connection, options, options.timeout_sec
        self._answers: deque[tuple[str, Answer]] = deque(maxlen=_KEPT_ANSWERS)
        # For the methods whose time limit only the nodes' client has.
        self._waiting: dict[str, Any] = {"timeout_sec": options.timeout_sec} if options.is_live else {}

    def offered(self) -> list[Callable[..., CallToolResult]]:
        """Those that the options allow."""
        tools: list[Callable[..., CallToolResult]]
        tools = [
            self.overview,
            self.ask,
            self.operations,
            self.run_program,
            self.check,
            self.predict,
            self.plan,
        ]
        if self._options.shows_pictures:
            tools.append(self.pictures)
        if self._options.allows_telling:
            tools.append(self.tell)
        return tools

    def overview(self) -> CallToolResult:
        """List the labels, names, verbs, relations, states and entities of this memory. Call this first.

        `now` is in seconds from the first frame, as all times are, and `time_zero` is that frame's date. If
        `watching` is false, no camera is watching now. A word that is missing here does not show that a thing
        was absent: a camera's memory can match other nouns by their looks, so `ask`. For a running robot,
        `entities`, `relations` and `states` cover only the present.
        """
        backend = self._connection.backend()
        if isinstance(backend, Reasoner):
            return result_of(recorded_overview(backend))
        return result_of(live_overview(backend, self._timeout_sec))

    def ask(
        self,
        question: Annotated[_Sentence, Field(description="One short, literal question in English.")],
        since: _Since = None,
        until: _Until = None,
        suppose: Annotated[
            _Sentence | None, Field(description='Steps to imagine first: "open the box and take the ball".')
        ] = None,
        choices: Annotated[
            tuple[_Sentence, ...], Field(max_length=_MAX_CHOICES, description="For multiple choice.")
        ] = (),
    ) -> CallToolResult:
        """Ask what happened or how things are, and get a short answer with its confidence and timed evidence.

        A grammar reads the question, not a language model, and it remembers no earlier question. For example:
        "What happened in the last 60 seconds?", "Who took the red cup?", "Where is the knife?", "Is the box
        open?", "Did they take the cup before opening the box?", "How long did Ana hold the cup?", "How many
        times was the door opened?". Ask for one thing at a time, and for a summary ask "What happened?". An
        entity's id can stand for it. Turn a time of day into `since` and `until`, by the `time_zero` of
        `overview`. It knows nothing of reasons, intentions or the world at large.

        The status `unknown` means that the memory cannot tell, and never "no". `confidence` is the
        probability that `answer` is right. Check `understood_as`. Times are seconds from the first frame.
        """
        answer = self._connection.backend().ask(
            question,
            since=since,
            until=until,
            suppose=suppose,
            choices=choices,
            timeout_sec=self._timeout_sec,
        )
        return self._kept(_in_time(answer), with_trace=False)

    def operations(
        self,
        gives: Annotated[
            Literal["Events", "Things", "Truth", "Number", "Words", "Window"] | None,
            Field(description="Only those that give this type."),
        ] = None,
    ) -> CallToolResult:
        """List the operations that `run_program` takes, with their arguments and what each gives."""
        lines = []
        for result, entries in catalogue().items():
            if gives in (None, result):
                lines += [
                    f"# These give {result}",
                    *(f"{each.signature}: {each.meaning}" for each in entries),
                ]
        return CallToolResult(content=[TextContent(text="\n".join(lines))])

    def run_program(
        self,
        program: Annotated[_Sentence, Field(description="One nested call.")],
        since: _Since = None,
        until: _Until = None,
    ) -> CallToolResult:
        """Run a typed program on the memory, where `ask` misreads a question or does not understand it.

        `operations` lists the operations, and `overview` the words. A program is one nested call. Its
        arguments are calls, quoted words and numbers, by position: there are no variables, lists or keywords.
        count(having(things("cup"), "color", "red"))
        objects(first(events("take", named("Ana"), anything())))
        happened(before(events("take", anyone(), things("cup")), events("open", anyone(), things("box"))))
        at(30, happened(ongoing("be open", things("box"), anything())))
        Things are entities, Events are facts, Truth is yes or no, and Words are values or verbs. A Window
        operation goes outermost, around the question. You can edit and run the `program` that `ask` gave.

        The result is as for `ask`, where `unknown` is never "no", with a `trace` of each step's value.
        """
        try:
            read = read_program(program)
            check_types(read)
        except ProgramError as error:
            raise ProgramError(
                f"{error} Arguments go by position, as the tool `operations` lists them."
            ) from error
        backend = self._connection.backend()
        answer = _in_time(backend.ask(read.text, since=since, until=until, timeout_sec=self._timeout_sec))
        if answer.status is Status.NOT_UNDERSTOOD:
            raise ProgramError(answer.reason)
        return self._kept(answer, with_trace=True)

    def _kept(self, answer: Answer, *, with_trace: bool) -> CallToolResult:
        content = answer_json(answer, with_trace=with_trace)
        if self._options.shows_pictures and (answer.evidence or answer.status is Status.ANSWERED):
            # Not a count, or an id from before a restart would show another answer's pictures.
            content["answer_id"] = f"a{secrets.token_hex(3)}"
            self._answers.append((content["answer_id"], answer))
        return result_of(content)

    def pictures(
        self,
        answer_id: Annotated[
            str | None, Field(description="From a result of `ask` or `run_program`.")
        ] = None,
        time: Annotated[
            _Seconds | None, Field(description="In place of `answer_id`: seconds from the first frame.")
        ] = None,
    ) -> CallToolResult:
        """See the camera frames behind an answer, or the frame at a time. Persons and things are outlined.

        Use it to verify a doubtful answer, or for a detail that the memory does not record. The outlines'
        labels are the memory's beliefs, and may be wrong. Missing pictures say nothing of what happened.
        """
        if (answer_id is None) == (time is None):
            raise ReasonerError("Give either answer_id or time.")
        backend = self._connection.backend()
        if time is not None:
            nearest = backend.picture_at(time, **self._waiting)
            found = EvidencePictures([nearest]) if nearest else EvidencePictures((), _NO_FRAME)
        elif answer := dict(self._answers.copy()).get(answer_id or ""):
            found = backend.pictures(answer, **self._waiting)
        else:
            raise ReasonerError(f"No recent answer has the id {answer_id!r:.20}. Ask again, for a new one.")
        return pictures_result(found)

    def check(
        self,
        procedure: Annotated[
            str,
            Field(max_length=MAX_CHARACTERS, description="The steps themselves, never a file's name."),
        ],
        is_yaml: bool = False,
        since: _Since = None,
        until: _Until = None,
    ) -> CallToolResult:
        """Check whether a procedure was followed, and get each step's status with its evidence.

        Give one plain action a line, such as "Open the box". If you set `is_yaml`, steps can have options:
        steps:
          - Open the box
          - any_order: [Take the cup, Take the plate]
          - {step: Wipe the table, optional: true, times: 2, within_sec: 30}
        forbidden: [Take the knife]

        The whole is `followed`, `not_followed`, `unfinished` (no fault yet, but steps remain) or `unknown`. A
        step is `done`, `skipped` (a later one was done without it), `out_of_order`, `next`, `pending` or
        `unknown`, which means that the memory cannot tell, and is no fault. A forbidden step is `pending` if
        it was not done. Of repeated runs the last is judged; `since` and `until` pick another. Afterwards
        `ask` can answer "How long did step 2 take?".
        """
        read = Procedure.parse(procedure, is_yaml=is_yaml)
        found = self._connection.backend().check(read, since=since, until=until, **self._waiting)
        return result_of(check_json(found))

    def predict(
        self,
        action: Annotated[
            _Sentence, Field(description='One step or several: "open the box and take the cup".')
        ],
        question: Annotated[_Sentence | None, Field(description="About the state afterwards.")] = None,
    ) -> CallToolResult:
        """Simulate steps from the present state, and get what they would change. Nothing is done or stored.

        The robot acts unless you name someone: "Ana takes the cup". `added` and `removed` are facts, by
        entity ids. With the status `impossible`, `unmet` is what a step lacks. `confidence` holds only if
        the `assumptions` do. The simulation knows nothing of distance, weight or safety.
        """
        prediction = self._connection.backend().predict(
            action, question=question, timeout_sec=self._timeout_sec
        )
        return result_of(prediction_json(_in_time(prediction)))

    def plan(
        self,
        goal: Annotated[
            _Sentence,
            Field(description='How things should be: "the cup is in the box and the box is closed".'),
        ],
        actor: Annotated[
            _Sentence | None, Field(description="A name or an id. By default, the robot.")
        ] = None,
    ) -> CallToolResult:
        """Find the shortest steps from the present state to a goal. Nothing is done or stored.

        Name the things and where or how they should be: "tidy up" is not understood.
        The status `impossible` means that no steps reach it, and `unknown` that the memory cannot tell.
        `confidence` holds only if the `assumptions` do. The plan knows nothing of distance, weight or safety.
        """
        plan = self._connection.backend().plan(goal, actor=actor, timeout_sec=self._timeout_sec)
        return result_of(plan_json(_in_time(plan)))

    def tell(
        self, statement: Annotated[_Sentence, Field(description='In English: "the cup is on the coaster".')]
    ) -> CallToolResult:
        """Store what is so now, or was just done, in the robot's memory. It moves nothing.

        The robot will believe it and act on it, and it replaces a contrary place, state or name. So tell only
        what the user stated or confirmed, and never a guess, a plan or an order. For example: "the box is
        closed", "Ana took the red cup". Read `changes` to see how it was understood.
        """
        client = self._connection.backend()
        assert not isinstance(client, Reasoner)
        from ns_reasoner_ros.nodes.client.statements import tell_in_english

        receipt = tell_in_english(client, statement, actions_file=self._options.actions_file, **self._waiting)
        status = "stored" if receipt.changes else "nothing to change"
        return result_of({"status": status, "changes": list(receipt.changes)})


def _in_time(result: _Result) -> _Result:
    """A node that has died gives a time-out, which says nothing of what the memory knows."""
    if result.cause is Cause.TIMED_OUT:
        raise ReasonerError(result.reason)
    return result
