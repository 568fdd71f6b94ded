from tests.reader.conftest import empty_caches, reader

__all__ = ["empty_caches", "reader"]
