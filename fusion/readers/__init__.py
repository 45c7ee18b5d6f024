"""Users' own model fields and monitors. Each file layout is one module."""
