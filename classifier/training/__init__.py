"""Everything that makes a model. Serving imports none of it."""
