def test_the_report_of_a_removed_repository_is_withdrawn(sandbox, repo):
    kept = sandbox.repo("kept", {"a.py": ""})
    for source in (repo, kept):
        repo.haft("repos", "add", str(source.path))
    repo.haft("repos", "scan")
    repo.haft("repos", "report", "--output", "www")
    repo.haft("report", "--output", "www/mine.html")
    repo.write(f"www/{'0' * 20}.html", "Someone else's")
    repo.haft("repos", "remove", str(repo.path))
    (row,) = repo.json("repos", "report", "--output", "www")["repos"]
    left = {file.name for file in (repo.path / "www").iterdir()}
    assert left == {row["file"], "index.html", "mine.html", f"{'0' * 20}.html"}
