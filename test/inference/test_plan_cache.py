"""The cache's decisions. Running a TensorRT engine needs a GPU, so plans here are plain bytes."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.plan_cache import PlanCache, relative_error


@dataclass
class Workshop:
    errors: dict = field(default_factory=lambda: {"fp16": 0.01, "fp32": 0.0})
    version: bytes = b"10.3"
    built: list = field(default_factory=list)

    def precision_from(self, cache):
        def build(precision):
            self.built.append(precision)
            return self.version + b" plan" * 20

        def load(plan, precision):
            return precision if plan.startswith(self.version) else None

        return cache.engine(build, load, self.errors.get)


@pytest.fixture
def cache(tmp_path):
    return PlanCache(tmp_path, "detector", "abc123", "10.3.0", "Orin (nvgpu) sm87")


def test_an_engine_is_built_once(cache):
    workshop = Workshop()
    assert [workshop.precision_from(cache) for _ in range(2)] == ["fp16", "fp16"]
    assert workshop.built == ["fp16"]
    assert list(cache.folder.iterdir()) == [cache.path("fp16")]


@pytest.mark.parametrize("change", [{"model_hash": "def"}, {"tensorrt_version": "11.0"}, {"gpu": "RTX 4090"}])
def test_another_model_version_or_gpu_gets_its_own(cache, change):
    workshop = Workshop()
    workshop.precision_from(cache)
    workshop.precision_from(replace(cache, **change))
    assert workshop.built == ["fp16", "fp16"]


@pytest.mark.parametrize("length", [0, 10, 60])
def test_a_cut_off_engine_is_rebuilt(cache, length):
    workshop = Workshop()
    workshop.precision_from(cache)
    cache.path("fp16").write_bytes(cache.path("fp16").read_bytes()[:length])
    workshop.precision_from(cache)
    assert workshop.built == ["fp16", "fp16"]


def test_an_engine_that_tensorrt_refuses_is_rebuilt(cache):
    Workshop().precision_from(cache)
    updated = Workshop(version=b"10.4")
    updated.precision_from(cache)
    assert updated.built == ["fp16"]


@pytest.mark.parametrize("error", [0.4, float("nan")])
def test_wrong_numbers_in_fp16_give_fp32_from_then_on(cache, error):
    workshop = Workshop(errors={"fp16": error, "fp32": 0.001})
    assert [workshop.precision_from(cache) for _ in range(2)] == ["fp32", "fp32"]
    assert workshop.built == ["fp16", "fp32"]


def test_wrong_numbers_in_fp32_too_are_an_error(cache):
    with pytest.raises(ReasonerError, match="wrong numbers for detector, in FP32 too"):
        Workshop(errors={"fp16": 0.4, "fp32": 0.4}).precision_from(cache)
    assert not list(cache.folder.iterdir())


def test_the_error_is_that_of_the_worst_output():
    expected = {"boxes": np.ones(4), "scores": np.ones(4)}
    assert relative_error({"boxes": np.ones(4), "scores": np.full(4, 1.5)}, expected) == pytest.approx(0.5)
    assert np.isnan(relative_error({"boxes": np.ones(4), "scores": np.full(4, np.nan)}, expected))
