"""Is my game fair? What a notebook needs. Only the names in `__all__` are public; the modules are internal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evenhand.api import InputError, RunError, cards, charts, compare, findings, meta, simulate, timeline

__all__ = ["InputError", "RunError", "cards", "charts", "compare", "findings", "meta", "simulate", "timeline"]


def __getattr__(name: str) -> Any:
    """pandas and the rest load on first use, so that `evenhand --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
    from evenhand import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
