"""The page's styles, browser scripts and logo."""
