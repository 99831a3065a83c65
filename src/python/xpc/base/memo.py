"""Answers that may be remembered while a run or a sweep is being prepared, and at no other time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing import ParamSpec

    _P = ParamSpec("_P")
_T = TypeVar("_T")
_answers: ContextVar[dict[object, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def files_unchanged() -> Iterator[None]:
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def reads_files(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Inside `files_unchanged`, the function runs once for the same arguments."""

    @wraps(function)
    def remembering(*arguments: _P.args, **options: _P.kwargs) -> _T:
        answers = _answers.get()
        if answers is None:
            return function(*arguments, **options)
        key = (function, repr(arguments), repr(options))
        if key not in answers:
            answers[key] = function(*arguments, **options)
        answer: _T = answers[key]
        return answer

    return remembering
