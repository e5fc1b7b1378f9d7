"""One module for each format, with `NAME`, `matches(document)` and `read(document) -> Iterator[Draft]`."""
