"""Results in words, for the terminal and the report alike."""

from ns_reasoner_ros.evaluation.reliability import Reliability
from ns_reasoner_ros.evaluation.results import UNTYPED, CaseResult, Results
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict


def tallies(results: Results) -> list[tuple[str, Tally]]:
    """The rows of the score table: each type of case, then "all"."""
    if not results.by_type:
        return []
    by_type = [] if list(results.by_type) == [UNTYPED] else list(results.by_type.items())
    return [*by_type, ("all", results.overall)]


def table_lines(results: Results) -> list[str]:
    """The score table in plain columns, since one fitted to a CI log's width would cut the figures."""
    if not results.by_type:
        return [f'None of the {len(results.cases)} cases carries an "answer", so none is scored.']
    rows = [["type", "cases", "right (95% interval)", "wrong", "not answered"]]
    digits = len(str(results.overall.right.of))
    for name, tally in tallies(results):
        cells = (f"{share.count:{digits}} {share.value:6.1%} ({share.interval_text})" for _, share in tally)
        rows.append([name, f"{tally.right.of:5}", *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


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
        scores = (f"{score.mean:.1%} at IoU {score.iou}" for score in results.action_map)
        found.append(("Action mAP", ", ".join(scores)))
    if results.misses:
        found.append(("Misses", ", ".join(f"{n} {blame.value}" for blame, n in results.misses.items())))
    if perception := results.perception:
        models = ", ".join(f"{name} {digest}" for name, digest in perception.model_hashes.items())
        found.append(("Perceived on", f"{perception.backend}, {perception.precision} ({models})"))
    return found


def reliability_findings(reliability: Reliability | None) -> list[tuple[str, str]]:
    """The findings about confidence: one for each band, and the Brier score."""
    if reliability is None:
        return []
    found = []
    for band in reliability.bands:
        span = f"{band.least:g} to {band.most:g}" if band.least else f"under {band.most:g}"
        found.append((f"Confidence {span}", f"{band.right} right, at a mean of {band.mean_confidence:.2f}"))
    return [*found, ("Brier score", f"{reliability.brier_score:.3f}")]


def flip_lines(baseline: list[CaseResult], cases: list[CaseResult]) -> list[str]:
    """The cases whose verdict has changed or, if unscored, whose answer has. Losses come first."""
    earlier = {(case.id, case.question): case for case in baseline}
    pairs = [(earlier[case.id, case.question], case) for case in cases if (case.id, case.question) in earlier]
    lines = []
    for before, now in sorted(pairs, key=lambda pair: pair[0].verdict is not Verdict.RIGHT):
        if before.verdict is not now.verdict or (now.verdict is Verdict.UNSCORED and before.said != now.said):
            change = f"{before.verdict.value} ({before.said}) -> {now.verdict.value} ({now.said})"
            lines.append(f"  {now.id}: {change}  {now.question}")
    new = len(cases) - len(pairs)
    return [f"Flipped since the baseline: {len(lines)}" + (f" ({new} not in it)" if new else ""), *lines]
