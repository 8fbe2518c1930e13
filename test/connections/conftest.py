"""A real question service, started as test/nodes starts one."""

import runpy
from contextlib import closing, contextmanager
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """serving() gives a graph with a `service`, which `start_service()` starts again."""
    graph_class = runpy.run_path(str(Path(__file__).parents[1] / "nodes" / "conftest.py"))["Graph"]

    @contextmanager
    def serve(memory_file="none"):
        folder = tmp_path_factory.mktemp("graph")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ROS_LOG_DIR", str(folder))
            with closing(graph_class(folder)) as graph:

                def start_service():
                    graph.service = graph.start("question_service", ros=["-p", f"memory.file:={memory_file}"])
                    graph.await_new_service()

                graph.start_service = start_service
                start_service()
                yield graph

    return serve


@pytest.fixture(scope="module")
def _module_nodes(serving):
    with serving() as graph:
        yield graph


@pytest.fixture
def told_nodes(_module_nodes):
    """With no camera, and an empty memory."""
    _module_nodes.client.reset()
    return _module_nodes
