"""Outcomes as JUnit XML: a suite for each source."""

import re
from collections import defaultdict
from xml.etree import ElementTree

from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import Verdict

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(outcomes: list[Outcome]) -> str:
    """A miss is a failure, an unreadable source an error, and an unscored case is skipped."""
    by_source: defaultdict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_source[outcome.case.source].append(outcome)
    root = ElementTree.Element("testsuites", name="ns-reasoner")
    for source, group in by_source.items():
        ElementTree.SubElement(root, "testsuite", name=source).extend(list(map(_testcase, group)))
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _testcase(outcome: Outcome) -> ElementTree.Element:
    case, answer = outcome.case, outcome.answer
    element = ElementTree.Element("testcase", classname=case.source, name=f"{case.id}: {case.question}")
    said = f'"{answer.answer}"' if answer.answer else answer.status.value
    if outcome.source_failed:
        ElementTree.SubElement(element, "error", message=answer.reason)
    elif outcome.verdict is Verdict.UNSCORED:
        ElementTree.SubElement(element, "skipped", message=f"No expected answer; got {said}")
    elif outcome.is_miss:
        message = f'Expected "{case.answer}", got {said}'
        failure = ElementTree.SubElement(element, "failure", message=message, type=outcome.verdict.value)
        blame = [f"At fault: {outcome.blame.value}"] if outcome.blame else []
        steps = (f"{step.program} = {step.result}" for step in answer.trace)
        failure.text = "\n".join([answer.reason, *blame, *steps])
    return element
