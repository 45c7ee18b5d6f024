"""Slow work as the page sees it: a progress bar, and analyses that all visitors share."""

from collections.abc import Callable
from typing import Any

from cachetools import LRUCache

from dashboards import markup
from dashboards.slots import explain
from dashboards.visit import Visit
from dashboards.workers import Task, submit
from fusion import Dataset
from fusion.cache import per_dataset

POLL_MILLISECONDS = 200


class Progress:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.layout = visit.html(visible=False)
        self._watched: Task | None = None

    def outcome(self, task: Task | None) -> Any:
        """The task's result, or None while the bar or an error shows instead."""
        browser, outcome, shown = self.visit.browser, None, ""
        if task is None:
            pass
        elif not task.future.done():
            shown = markup.progress(task.fraction, task.doing)
            browser.redraw_after(POLL_MILLISECONDS)
            if task is not self._watched:
                task.future.add_done_callback(lambda future: browser.soon(browser.redraw))
        elif error := task.future.exception():
            shown = markup.paragraph(explain(error), "problem")
        else:
            outcome = task.future.result()
        self._watched = task if shown else None
        self.layout.param.update(object=shown, visible=bool(shown))
        return outcome


@per_dataset(1)
def _runs(dataset: Dataset) -> LRUCache[tuple[Any, ...], Task]:
    return LRUCache(64)


def analysis(dataset: Dataset, function: Callable[..., Any], *arguments: Any, start: bool) -> Task | None:
    """The run of `function(dataset, *arguments)` that any visitor has begun; with `start`, begin it if none has."""
    runs, key = _runs(dataset), (function, *arguments)
    if start and (key not in runs or runs[key].failed):
        runs[key] = submit("analysis", function, dataset, *arguments)
    return runs.get(key)
