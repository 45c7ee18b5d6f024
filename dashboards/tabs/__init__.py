"""One module per tab. A tab is built when it is first opened, and computes only while it is visible."""
