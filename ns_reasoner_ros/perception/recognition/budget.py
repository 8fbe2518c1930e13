"""Rations the networks' work by the frames' stamps, so a CPU keeps up and a replay is repeatable."""

_BURST_SEC = 1.0


class Budget:
    """The networks' allowance, in image patches, to which their time is close to proportional."""

    def __init__(self, patches_per_sec: float | None) -> None:
        """None is no limit."""
        self._rate = patches_per_sec
        self.reset()

    @property
    def is_limited(self) -> bool:
        return self._rate is not None

    def reset(self) -> None:
        self._balance = (self._rate or 0.0) * _BURST_SEC
        self._stamp: float | None = None

    def advance(self, stamp: float) -> None:
        if self._rate is not None and self._stamp is not None:
            self._balance = min(self._balance + self._rate * (stamp - self._stamp), self._rate * _BURST_SEC)
        self._stamp = stamp

    def spend(self, patches: int) -> None:
        self._balance -= patches

    def allows(self, *, credit_sec: float = 0.0) -> bool:
        return self._rate is None or self._balance >= -credit_sec * self._rate
