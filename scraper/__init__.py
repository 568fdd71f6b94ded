"""Sources and their schedule. Every kind of source yields the same plain `Item`."""
