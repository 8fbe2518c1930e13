"""Repeats cases on altered copies of their videos, through the code that `eval` runs."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration
from ns_reasoner_ros.evaluation.benchmarks.altered_video import altered_copy, is_video
from ns_reasoner_ros.evaluation.cases import Suite, by_recording, load_cases
from ns_reasoner_ros.evaluation.observer import Observer
from ns_reasoner_ros.evaluation.run import Outcome, replay_cases
from ns_reasoner_ros.evaluation.scoring import Tally
from ns_reasoner_ros.settings import Settings

_Collect = Callable[[Iterator[Outcome], str, int], list[Outcome]]
"""Gathers outcomes and shows its progress, given what to call them and how many there are."""
_PLAIN = "plain"

logger = logging.getLogger(__name__)


def measure_robustness(
    files: Sequence[Path], alterations: Sequence[Alteration], settings: Settings, collect: _Collect
) -> Iterator[str]:
    """A table for each cases file, and one for them all, with a row for each alteration."""
    suites, observer = {path: _scored_videos(path) for path in files}, Observer(settings)
    overall: defaultdict[str, list[Outcome]] = defaultdict(list)
    for path, suite in suites.items():
        rows, count = {}, sum(map(len, suite.values()))
        for alteration in dict.fromkeys([None, *alterations]):
            name = alteration.value if alteration else _PLAIN
            rows[name] = collect(_outcomes(observer, suite, alteration), f"{path}, {name}", count)
            overall[name] += rows[name]
        yield from _table(str(path), rows, with_flips=True)
    if len(suites) > 1:
        yield from _table("All", overall, with_flips=False)


def _scored_videos(cases_file: Path) -> Suite:
    scored = [case for case in load_cases(cases_file) if case.answer is not None]
    groups = by_recording(scored, cases_file.parent)
    suite = {recording: cases for recording, cases in groups.items() if is_video(recording)}
    if not suite:
        raise ReasonerError(f'No case of {cases_file} has both an "answer" and a video as its source.')
    if left_out := len(scored) - sum(map(len, suite.values())):
        logger.warning("Leaving out %d of the cases of %s: only videos are altered", left_out, cases_file)
    return suite


def _outcomes(observer: Observer, suite: Suite, alteration: Alteration | None) -> Iterator[Outcome]:
    for recording, cases in suite.items():
        with altered_copy(recording, cases, alteration) as (copy, altered_cases):
            replay = replay_cases(observer, copy, altered_cases)
        if replay.error:  # Counted as not answered, it would pass for an effect of the alteration.
            raise ReasonerError(replay.error)
        yield from replay.outcomes


def _table(title: str, rows: dict[str, list[Outcome]], *, with_flips: bool) -> Iterator[str]:
    plain = rows[_PLAIN]
    yield f"{title}: {len(plain)} cases"
    yield f"{'':12}{'right':>13}{'wrong':>13}{'not answered':>14}{'points':>8}"
    for name, outcomes in rows.items():
        tally = Tally.of(outcome.verdict for outcome in outcomes)
        right, wrong, unanswered = (f"{share.count} {share.value:6.1%}" for _, share in tally)
        pairs = list(zip(plain, outcomes, strict=True))
        lost = [now.case.key for before, now in pairs if now.is_miss and not before.is_miss]
        gained = sum(before.is_miss and not now.is_miss for before, now in pairs)
        points = "" if name == _PLAIN else f"{100 * (gained - len(lost)) / len(plain):+.1f}"
        flips = f"  lost: {', '.join(lost)}" if lost and with_flips else ""
        yield f"{name:12}{right:>13}{wrong:>13}{unanswered:>14}{points:>8}{flips}".rstrip()
