from tests.installations import Installation


def test_scoring_does_not_start_onnx_runtimes_telemetry(tmp_path):
    """Once started, it keeps a device id and a queue of reports under the user's home."""
    home, texts = tmp_path / "home", tmp_path / "texts.csv"
    home.mkdir()
    texts.write_text("title\nThe council opens a new library\n")
    winnow = Installation(tmp_path, HOME=str(home), XDG_CACHE_HOME=str(home))
    # It stays off by itself where it sees CI.
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):
        winnow.environment.pop(name, None)

    assert winnow.rows("classify", texts)[0]["score"] is not None

    assert not list(home.iterdir())
