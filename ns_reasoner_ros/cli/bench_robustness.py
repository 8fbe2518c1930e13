"""What `ns-reasoner bench --robustness` prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.cli.console import progress_bar, results
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.run import Outcome

_PLAIN = "plain"


def measure_robustness(files: Sequence[Path], alterations: Sequence[Alteration], config: Path | None) -> None:
    from ns_reasoner_ros.evaluation.benchmarks.robustness import load_suite, outcomes_of
    from ns_reasoner_ros.evaluation.observer import Observer
    from ns_reasoner_ros.settings import load_settings

    suites, observer = {path: load_suite(path) for path in files}, Observer(load_settings(config))
    overall: dict[str, list[Outcome]] = {}
    for path, suite in suites.items():
        rows: dict[str, list[Outcome]] = {}
        for alteration in dict.fromkeys([None, *alterations]):
            name, count = alteration.value if alteration else _PLAIN, sum(map(len, suite.values()))
            with progress_bar() as bar:
                outcomes = outcomes_of(observer, suite, alteration)
                rows[name] = list(bar.track(outcomes, count, description=f"{path}, {name}"))
            overall.setdefault(name, []).extend(rows[name])
        _print_table(str(path), rows, with_flips=True)
    if len(suites) > 1:
        _print_table("All", overall, with_flips=False)


def _print_table(title: str, rows: "dict[str, list[Outcome]]", *, with_flips: bool) -> None:
    from ns_reasoner_ros.evaluation.scoring import Tally

    plain = rows[_PLAIN]
    results.print(f"{title}: {len(plain)} cases")
    results.print(f"{'':12}{'right':>13}{'wrong':>13}{'not answered':>14}{'points':>8}")
    for name, outcomes in rows.items():
        tally = Tally.of(it.verdict for it in outcomes)
        right, wrong, unanswered = (
            f"{it.count} {it.value:6.1%}" for it in (tally.right, tally.wrong, tally.not_answered)
        )
        pairs = list(zip(plain, outcomes, strict=True))
        lost = [now.case.key for before, now in pairs if now.is_miss and not before.is_miss]
        gained = sum(before.is_miss and not now.is_miss for before, now in pairs)
        points = "" if name == _PLAIN else f"{100 * (gained - len(lost)) / len(plain):+.1f}"
        flips = f"  lost: {', '.join(lost)}" if lost and with_flips else ""
        results.print(f"{name:12}{right:>13}{wrong:>13}{unanswered:>14}{points:>8}{flips}".rstrip())
