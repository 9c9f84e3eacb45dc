"""Hot loops, written once and compiled by numba only when there is enough work to pay for importing it."""

import functools
import sys
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from rulelearn import progress
from rulelearn.core import memory

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_UNCOMPILED_STEPS = 200_000
"""About as many steps as Python takes in the time that numba needs to start."""

_STEPS_A_CALL, _NUMPY_SPEED = 16, 64
"""NumPy takes as long to set out as Python does for so many steps, and is then about so many times as fast."""

_NUMBA_ADDRESSES = 300 << 20
"""What numba and the BLAS that it loads take under `ulimit -v`. With less they hang or abort."""

_steps_taken = 0
_unregistered: list[Callable[..., Any]] = []


class Kernel(Generic[Arguments, Result]):
    """A function that gives the same result in Python and compiled.

    Its source must keep integers under 63 bits, and widen array cells with `int` before it multiplies them.
    """

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.uncompiled = function
        self.vectorised: Callable[Arguments, Result] | None = None

    def in_numpy(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """Marks a function that does the same on whole arrays, so that a job of middling size needs no numba."""
        self.vectorised = function
        return function

    def sized(self, work: int) -> Callable[Arguments, Result]:
        """The form to call for about `work` steps of the inner loop."""
        global _steps_taken
        if self.vectorised is None or work <= _STEPS_A_CALL:
            return self.looping(work)
        _steps_taken += _STEPS_A_CALL + work // _NUMPY_SPEED
        return self.compiled if _steps_taken > _UNCOMPILED_STEPS else self.vectorised

    def looping(self, work: int) -> Callable[Arguments, Result]:
        """The same, for work that NumPy would do badly."""
        global _steps_taken
        _steps_taken += work
        return self.compiled if _steps_taken > _UNCOMPILED_STEPS else self.uncompiled

    @functools.cached_property
    def compiled(self) -> Callable[Arguments, Result]:
        if "numba" not in sys.modules:
            memory.require_addresses(_NUMBA_ADDRESSES)
        import numba.extending

        _announce_compiling()
        while _unregistered:
            numba.extending.register_jitable(forceinline=True, _nrt=False)(_unregistered.pop())
        compiled: Callable[Arguments, Result]
        try:
            compiled = numba.njit(cache=True, nogil=True)(self.uncompiled)
        except RuntimeError:  # no folder that numba would cache in is writable
            compiled = numba.njit(nogil=True)(self.uncompiled)
        return compiled


kernel = Kernel


def inlined(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Marks a function that kernels call. It may not allocate: counting references would cost more than its work."""
    _unregistered.append(function)
    return function


@functools.cache
def _announce_compiling() -> None:
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        announced = False

        def on_start(self, started: Any) -> None:
            if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("rulelearn."):
                self.announced = True
                progress.notice.info("compiling the fast kernels; later runs will use the cached ones")

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
