"""Serving requests: slow work away from the executor's thread, and how an error becomes a reply."""

import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from ns_reasoner_interfaces.msg import Result
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode

MAX_WAITING = 100
MAX_TIMEOUT_SEC = 60.0
"""No request keeps a worker for longer, whatever it asks for."""

_T = TypeVar("_T")


class RefusedError(ReasonerError):
    """A request that fails with a status of Result. Any other ReasonerError is a BAD_REQUEST."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Workers:
    """Threads for a node's slow work, which end when it stops.

    Await `run` in a ReentrantCallbackGroup: in the default one it would hold up all other callbacks.
    """

    def __init__(self, node: ManagedNode, count: int, name: str) -> None:
        self._node = node
        self._pool = ThreadPoolExecutor(count, name)
        self.waiting = 0
        node.on_stop(self._pool.shutdown, wait=False, cancel_futures=True)

    async def run(self, function: Callable[..., _T], *args: Any) -> _T:
        if self.waiting >= MAX_WAITING:
            reason = f"{MAX_WAITING} requests are waiting already; send this one again later."
            raise RefusedError(Result.OVER_LIMIT, reason)
        executor = self._node.executor
        assert executor is not None
        finished: Future[None] = Future(executor=executor)

        def wake(_: object) -> None:
            finished.set_result(None)
            executor.wake()

        work = self._pool.submit(function, *args)
        work.add_done_callback(wake)
        self.waiting += 1
        await finished
        self.waiting -= 1
        return work.result()


def serve(
    node: ManagedNode,
    service_type: Any,
    name: str,
    handle: Callable[[Any], Awaitable[Any]],
    refusal: Callable[[int, str], Any] | None = None,
) -> None:
    """Offer a service whose `handle` gives the response or raises. The response's `result` is set here.

    A response that has no `result` needs a `refusal`, which makes one from a status of Result and a reason.
    """
    refuse = refusal or (lambda code, why: service_type.Response(result=Result(status=code, reason=why)))

    async def respond(request: Any, _: Any) -> Any:
        if not node.is_active:
            return refuse(Result.NOT_ACTIVE, node.why_inactive)
        try:
            response = await handle(request)
        except ReasonerError as error:
            return refuse(error.status if isinstance(error, RefusedError) else Result.BAD_REQUEST, str(error))
        except Exception as error:  # No request may end the process that holds the memory.
            node.get_logger().error(f"{name} failed\n{traceback.format_exc()}")
            return refuse(Result.FAILED, f"{name} failed ({error!r}); the node's log has more.")
        if refusal is None:
            response.result.status = Result.OK
        return response

    node.create_service(
        service_type, name, respond, qos_profile=topics.SERVICE_QOS, callback_group=ReentrantCallbackGroup()
    )
