class ClassifierError(Exception):
    """Something that the operator can put right. The message says what."""


class ModelError(ClassifierError):
    """A model is missing or corrupt."""


class DataError(ClassifierError):
    """The examples cannot train or measure a model."""
