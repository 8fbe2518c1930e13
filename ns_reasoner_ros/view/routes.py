"""The page's files, and the requests that its script makes."""

import json
import secrets
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path

from pydantic import Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ns_reasoner_ros.errors import ReasonerError, describe_invalid
from ns_reasoner_ros.schema import Schema, SchemaT
from ns_reasoner_ros.view.content import pictures_content
from ns_reasoner_ros.view.guard import Guard
from ns_reasoner_ros.view.marks import Marks
from ns_reasoner_ros.view.subject import Asked, Content, Subject

_KEPT_ANSWERS = 100


class _Span(Schema):
    span: float | None = Field(None, gt=0)
    around: float | None = None


class _Moment(Schema):
    time: float


class _Overlay(Schema):
    key: str
    after: float = 0.0


class _Question(Schema):
    question: str


class _AnswerId(Schema):
    id: str


class _Mark(_AnswerId):
    correction: str | None = Field(None, max_length=1000)


class _Handlers:
    """Answers stay here under an id, so that a case is made of what was answered, and not of what is sent."""

    def __init__(self, subject: Subject, marks: Marks) -> None:
        self._subject, self._marks = subject, marks
        self._asked: dict[str, Asked] = {}
        self._marked: set[str] = set()
        self._asking, self._marking = threading.Lock(), threading.Lock()
        self._run = secrets.token_hex(4)

    def state(self, wanted: _Span) -> Content:
        return self._subject.state(wanted.span, wanted.around) | {"run": self._run}

    def moment(self, wanted: _Moment) -> Content:
        return self._subject.moment(wanted.time)

    def overlay(self, wanted: _Overlay) -> Response:
        if latest := self._subject.overlay(wanted.key, wanted.after):
            return Response(latest[1], media_type="image/jpeg", headers={"X-Mark": repr(latest[0])})
        return Response(status_code=204)

    def ask(self, wanted: _Question) -> Content:
        answer, answer_id = self._subject.ask(wanted.question), secrets.token_hex(8)
        with self._asking:
            self._asked[answer_id] = Asked(wanted.question, answer)
            if len(self._asked) > _KEPT_ANSWERS:
                del self._asked[next(iter(self._asked))]
        return answer.to_dict() | {"id": answer_id}

    def pictures(self, wanted: _AnswerId) -> Content:
        pictures = self._subject.pictures(self._find(wanted).answer)
        return {"pictures": pictures_content(pictures), "why_missing": pictures.why_missing}

    def mark(self, wanted: _Mark) -> Content:
        with self._marking:
            if wanted.id in self._marked:
                raise ReasonerError(f"This answer is already in {self._marks.path}. Edit it there.")
            message = self._marks.add(self._subject, self._find(wanted), wanted.correction)
            self._marked.add(wanted.id)
        return {"message": message}

    def _find(self, wanted: _AnswerId) -> Asked:
        if asked := self._asked.get(wanted.id):
            return asked
        raise ReasonerError("The server no longer has this answer. Ask again.")


def app_of(subject: Subject, marks: Marks) -> ASGIApp:
    """The whole site."""
    handlers = _Handlers(subject, marks)
    routes = [
        Route("/api/state", _endpoint(_Span, handlers.state)),
        Route("/api/moment", _endpoint(_Moment, handlers.moment)),
        Route("/api/overlay", _endpoint(_Overlay, handlers.overlay)),
        Route("/api/pictures", _endpoint(_AnswerId, handlers.pictures)),
        Route("/api/ask", _endpoint(_Question, handlers.ask), methods=["POST"]),
        Route("/api/mark", _endpoint(_Mark, handlers.mark), methods=["POST"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True, follow_symlink=True)),
    ]
    return Guard(Starlette(routes=routes))


def _endpoint(
    schema: type[SchemaT], handle: Callable[[SchemaT], Content | Response]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            if request.method == "POST":
                wanted = schema.model_validate_json(await request.body())
            else:
                wanted = schema.model_validate(dict(request.query_params))
        except ValidationError as error:
            return _json({"error": f"Correct the request: {describe_invalid(error)}"}, 400)
        try:
            reply = await run_in_threadpool(handle, wanted)
        except ReasonerError as error:
            return _json({"error": str(error)}, 409)
        return reply if isinstance(reply, Response) else _json(reply)

    return endpoint


def _json(content: Content, status: int = 200) -> Response:
    """In ASCII, since a file's name need not be valid Unicode."""
    return Response(json.dumps(content), status, media_type="application/json")
