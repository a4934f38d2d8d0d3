"""The browser table: a local server, and the page that it serves."""
