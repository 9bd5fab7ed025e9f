"""The studio: a page and an HTTP API over one Artist."""
