"""A page that opens late is shown what the memory holds, and not only what happens from then on."""

import time

import pytest
from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.perception import to_update
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_timeline_reaches_back_before_the_page_was_opened(browser, new_graph, serving, open_page):
    with new_graph() as graph, serving("--namespace", graph.namespace) as server:
        graph.start("question_service", ros=("-p", "memory.file:=none"))
        now = time.time()
        takes = tuple(
            Fact(f"take{ago}", FactKind.ACTION, "p", "take", "c", start=now - ago, end=now - ago + 1)
            for ago in (150, 120, 90)
        )
        sought = LookedFor(frozenset({"person", "cup"}), frozenset({"take"}))
        entities = (Entity("p", "person"), Entity("c", "cup"))
        publisher = graph.node.create_publisher(msg.Update, topics.ACTIONS, topics.ACTIONS_QOS)
        publisher.publish(
            to_update(Update("head", "one", now, Span(now - 200, now), sought, entities, takes))
        )
        page = open_page(server)
        expect(page.locator(".lane.watched")).to_have_count(1)
        expect(page.locator(".lane.action")).to_have_count(0)
        page.get_by_label("Show").select_option("5 minutes")
        expect(page.locator(".lane.action .bar")).to_have_count(3)
