"""Fills the template. Autoescaping keeps every label and question text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ns_reasoner_ros.evaluation.report.section import Section
from ns_reasoner_ros.evaluation.results import Results
from ns_reasoner_ros.evaluation.summary import findings, tallies


def render_page(title: str, results: Results, sections: list[Section]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        title=title,
        tallies=tallies(results),
        findings=findings(results),
        has_misses=results.overall.right.count < results.overall.right.of,
        root_misses=_root_misses(sections),
        cases={case.id: case for case in results.cases},
        anchors={case.id: f"case-{number}" for number, case in enumerate(results.cases)},
        sections=sorted(sections, key=lambda section: not section.cards[0].outcome.is_miss),
    )


def _root_misses(sections: list[Section]) -> set[str]:
    """The misses that no missed part explains: the ones to read first."""
    outcomes = (card.outcome for section in sections if not section.error for card in section.cards)
    misses = {outcome.case.key: outcome.case for outcome in outcomes if outcome.is_miss}
    return {key for key, case in misses.items() if not any(str(part) in misses for part in case.parts)}
