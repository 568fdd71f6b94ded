"""Fine-tunes the model on editors' verdicts. Nothing here imports TensorFlow: the training function is passed in."""
