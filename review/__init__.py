"""What editors do: the queue, verdicts and training."""
