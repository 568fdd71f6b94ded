"""The operator's sources: adding them, lists of them, their health, and the page for all three."""
