"""Results in words, for the terminal and the report alike."""

from ns_reasoner_ros.evaluation.reliability import Reliability
from ns_reasoner_ros.evaluation.results import UNTYPED, Flip, Results
from ns_reasoner_ros.evaluation.scoring import Tally


def tallies(results: Results) -> list[tuple[str, Tally]]:
    if not results.by_type:
        return []
    by_type = [] if list(results.by_type) == [UNTYPED] else list(results.by_type.items())
    return [*by_type, ("all", results.overall)]


def table_lines(results: Results) -> list[str]:
    """Plain columns, since a table fitted to a CI log's 80 characters would cut the figures."""
    rows = [["type", "cases", "right (95% interval)", "wrong", "not answered"]]
    for name, tally in tallies(results):
        shares = (tally.right, tally.wrong, tally.not_answered)
        digits = len(str(results.overall.right.of))
        cells = (f"{it.count:{digits}} {it.value:6.1%} ({it.interval_text})" for it in shares)
        rows.append([name, f"{tally.right.of:5}", *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return lines if results.by_type else []


def findings(results: Results) -> list[tuple[str, str]]:
    """What there is to say beside the table, as a name and a text."""
    found = []
    unscored = len(results.cases) - results.overall.right.of
    if unscored and results.by_type:
        found.append(("Not scored", f'{unscored} of {len(results.cases)} cases carry no "answer"'))
    found += reliability_findings(results.reliability)
    if composition := results.composition:
        by_count = "".join(f"; RWR-{count} {share}" for count, share in composition.rwr_n.items())
        found += [("CA", str(composition.ca)), ("RWR", f"{composition.rwr}{by_count}")]
        if composition.delta is not None:
            found.append(("Delta", f"{100 * composition.delta:+.1f} points"))
        if composition.ic is not None:
            found.append(("IC", f"{composition.ic:.1%} over {len(composition.ic_by_rule)} rules"))
    if results.action_map:
        found.append(("Action mAP", ", ".join(f"{it.mean:.1%} at IoU {it.iou}" for it in results.action_map)))
    if results.misses:
        found.append(("Misses", ", ".join(f"{n} {blame.value}" for blame, n in results.misses.items())))
    if perception := results.perception:
        models = ", ".join(f"{name} {digest}" for name, digest in perception.model_hashes.items())
        found.append(("Perceived on", f"{perception.backend}, {perception.precision} ({models})"))
    return found


def reliability_findings(reliability: Reliability | None) -> list[tuple[str, str]]:
    if reliability is None:
        return []
    names = (
        f"Confidence {band.least:g} to {band.most:g}" if band.least else f"Confidence under {band.most:g}"
        for band in reliability.bands
    )
    texts = (f"{band.right} right, at a mean of {band.mean_confidence:.2f}" for band in reliability.bands)
    return [*zip(names, texts, strict=True), ("Brier score", f"{reliability.brier_score:.3f}")]


def flip_line(flip: Flip) -> str:
    change = " -> ".join(f"{case.verdict.value} ({case.said})" for case in (flip.before, flip.now))
    return f"{flip.now.id}: {change}  {flip.now.question}"
