"""Text in, score out. Knows nothing of articles."""
