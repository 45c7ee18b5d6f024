"""What every view of one visitor's page is given, and the styled pieces that views are made of."""

from collections.abc import Callable
from typing import Any, Protocol

import panel as pn
from bokeh.models import InlineStyleSheet

from dashboards.browser import Browser, asset
from dashboards.state import State


class View(Protocol):
    layout: Any

    def refresh(self) -> None:
        """Bring the layout up to date with the state, in place."""


class Visit:
    def __init__(self, state: State, browser: Browser) -> None:
        self.state, self.browser = state, browser
        # Every component has its own shadow DOM. One shared model sends the styles once instead of once for each.
        self._layout_styles, self._text_styles, self._widget_styles = (
            InlineStyleSheet(css=asset(f"{name}.css")) for name in ("layout", "text", "widgets")
        )

    def box(self, classes: str, *children: Any, **parameters: Any) -> pn.Column:
        """A container that assets/layout.css arranges."""
        return pn.Column(
            *children, css_classes=classes.split(), stylesheets=[self._layout_styles], margin=0, **parameters
        )

    def html(self, markup: str = "", classes: str = "", **parameters: Any) -> pn.pane.HTML:
        """Any text from data or from a user must go through dashboards.markup first."""
        styles = [self._text_styles]
        return pn.pane.HTML(
            markup, css_classes=classes.split(), stylesheets=styles, margin=0, disable_math=True, **parameters
        )

    def widget(self, kind: Any, classes: str = "", **parameters: Any) -> Any:
        widget = kind(css_classes=classes.split(), stylesheets=[self._widget_styles], margin=0, **parameters)
        # Panel holds a widget's events for 50 ms to thin them out. Pacing redraws does that without the delay.
        widget._debounce = 0
        return widget

    def button(self, label: str, act: Callable[[], object], classes: str = "", **parameters: Any) -> pn.widgets.Button:
        return self.widget(pn.widgets.Button, classes, label=label, on_click=lambda event: act(), **parameters)
