"""What readers get: tabs, stories, tags, search and the checker."""
