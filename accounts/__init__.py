"""The user model, sign-up and preferences."""
