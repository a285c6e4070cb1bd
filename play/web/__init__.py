"""A table in the browser: the server, and in `page/` what it serves."""
