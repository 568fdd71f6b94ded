"""Publishers, articles, stories, tags, categories, and the pipeline that makes them."""
