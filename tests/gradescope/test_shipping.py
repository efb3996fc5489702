from grader.shipping import files_under


def test_a_linked_folder_is_shipped_and_clutter_is_not(tmp_path):
    reference = tmp_path / "reference"
    for name in ("data/rolls.csv", "reference/__pycache__/a.pyc", "reference/.git/HEAD"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(b"1")
    (reference / "data").symlink_to(tmp_path / "data")
    (reference / "dangling.py").symlink_to(tmp_path / "gone.py")
    assert files_under(reference) == {"data/rolls.csv": b"1"}
