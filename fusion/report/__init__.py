"""Tables, charts, map layers and sentences, described once and drawn by the page, exports and command line."""
