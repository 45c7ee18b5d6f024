"""`pm25-dashboard`: `panel serve` on this product, from any folder."""

import argparse
import sys
from collections.abc import Sequence
from functools import cache

from fusion import Dataset, InputError
from fusion.cli.arguments import add_data_arguments, dataset_from


def _data_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pm25-dashboard", description="Serve the PM2.5 fusion dashboard.")
    add_data_arguments(parser)
    return parser


@cache
def opening_dataset(arguments: tuple[str, ...]) -> Dataset:
    """Read once, and shared by all visitors."""
    given, unknown = _data_parser().parse_known_args(arguments)
    if unknown:
        raise InputError(f"Unknown start-up arguments: {' '.join(unknown)}")
    return dataset_from(given)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _data_parser()
    parser.add_argument("--port", type=int, default=5006)
    parser.add_argument("--address", default="localhost", help="0.0.0.0 opens the page to other machines")
    parser.add_argument(
        "--allow-websocket-origin", action="append", metavar="HOST[:PORT]", help="a name that visitors use"
    )
    parser.add_argument("--show", action="store_true", help="open a browser")
    arguments = parser.parse_args(argv)
    try:
        dataset = dataset_from(arguments)
    except InputError as error:
        parser.exit(2, f"pm25-dashboard: {error}\n")

    import panel as pn

    from dashboards.page import page_on

    origins = arguments.allow_websocket_origin or [f"{host}:{arguments.port}" for host in ("localhost", "127.0.0.1")]
    try:
        pn.serve(
            dict.fromkeys(("/", "/app"), lambda: page_on(dataset)),
            port=arguments.port,
            address=arguments.address,
            websocket_origin=origins,
            show=arguments.show,
        )
    except OSError as error:
        parser.exit(2, f"pm25-dashboard: cannot listen on port {arguments.port}: {error.strerror}. Try --port.\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
