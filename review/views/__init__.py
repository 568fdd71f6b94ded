"""The pages under /review/. All but `reports` are for editors."""
