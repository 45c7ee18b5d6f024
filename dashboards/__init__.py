"""The page: one state object per visitor, and thin views that read it."""
