"""Deaths, their intervals, the standard, equity and clean-up scenarios."""
