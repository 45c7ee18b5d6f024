"""Computes the bundled dataset from public files: `python -m fusion.build SOURCE_DIR`."""
