"""What `ns-reasoner bench --part` measures."""

from collections.abc import Iterator
from enum import Enum

from ns_reasoner_ros.cli.console import progress_bar, results


class Part(str, Enum):
    QUESTIONS = "questions"
    EFFECTS = "effects"
    GROWTH = "growth"
    MAPS = "maps"
    SERVICES = "services"
    SOAK = "soak"


def measure(part: Part) -> None:
    with progress_bar() as progress:
        progress.add_task(f"Measuring {part.value}", total=None)
        lines = list(_REPORTS[part]())
    results.print("\n".join(lines))


def _questions() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.questions import time_questions

    timings = time_questions()
    for latency in (timings.base, timings.tenfold):
        yield (
            f"{timings.questions} questions on {latency.facts:,} facts: "
            f"median {latency.median_ms:.2f} ms, 99th percentile {latency.p99_ms:.1f} ms"
        )


def _effects() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.effects import time_effects

    timings = time_effects()
    yield (
        f"A step among 100 objects: {timings.typed_step_ms:.2f} ms typed, "
        f"{timings.english_step_ms:.2f} ms from English"
    )
    yield (
        f"A plan of 6 steps among 10 objects: {timings.plan_ms:.0f} ms, "
        f"and {timings.first_plan_ms:.0f} ms for the first"
    )


def _growth() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.growth import export_mb, near_count_mb, phrase_question_ms

    def compared(base: float, tenfold: float, unit: str) -> str:
        return f"{base:.1f} and {tenfold:.1f} {unit}, {tenfold / base:.1f} times as much"

    peaks = compared(near_count_mb(900), near_count_mb(9000), "MB")
    yield f"The peak of a count of what is near, on 900 and 9,000 things: {peaks}"
    times = compared(phrase_question_ms(60), phrase_question_ms(600), "ms")
    yield f"A repeated phrase question, on 60 and 600 visits of a minute: {times}"
    (base, small), (tenfold, large) = export_mb(30), export_mb(300)
    yield f"The peak of an export of {small:.1f} and {large:.1f} MB: {compared(base, tenfold, 'MB')}"


def _maps() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.maps import time_maps

    timings = time_maps()
    yield (
        f"A map of {timings.stations} stations is read in {timings.read_sec:.2f} s, "
        f"and the first in {timings.first_read_sec:.2f} s"
    )
    yield (
        f"A route question: median {timings.question_median_ms:.1f} ms, "
        f"99th percentile {timings.question_p99_ms:.0f} ms"
    )


def _services() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.services import time_services

    for layout, one_process in (("One process", True), ("A process for each node", False)):
        timings = time_services(one_process=one_process)
        yield (
            f"{layout}: ask takes a median of {timings.ask_median_ms:.1f} ms "
            f"(99th percentile {timings.ask_p99_ms:.0f} ms), {timings.ratio:.1f} times an empty call's "
            f"{timings.empty_median_ms:.2f} ms. Ctrl-C took {timings.exit_sec:.2f} s"
        )


def _soak() -> Iterator[str]:
    from ns_reasoner_ros.evaluation.benchmarks.soak import soak_memory

    for day in soak_memory():
        yield (
            f"Day {day.day}: process {day.process_mb:.1f} MB, file {day.file_mb:.1f} MB, "
            f"{day.facts:,} facts, {day.entities:,} entities, longest update {day.longest_update_ms:.0f} ms; "
            f"knives taken in the first hour: {day.first_hour} ({day.question_ms:.0f} ms)"
        )


_REPORTS = {
    Part.QUESTIONS: _questions,
    Part.EFFECTS: _effects,
    Part.GROWTH: _growth,
    Part.MAPS: _maps,
    Part.SERVICES: _services,
    Part.SOAK: _soak,
}
