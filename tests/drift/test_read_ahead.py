def test_drift_that_is_parsed_on_every_core_has_the_same_answer(repo):
    def write(one, two):
        code = "def one():\n    return {}\n\n\ndef two():\n    return {}  # {}\n"
        repo.write_all({f"lib{n // 20}/m{n}.py": code.format(f"{n}, {one}", n, two) for n in range(100)})
        repo.commit()
        return repo.head()

    write(0, 0)
    for number in range(5):
        repo.decide(f"Part {number}", f"lib{number}/")
    first, _, last = write(1, 0), write(1, 1), write(2, 1)
    found = [each for each in repo.json("scan")["findings"] if each["kind"] == "modified"]
    told = [(each["symbols"], [commit["id"] for commit in each["commits"]]) for each in found]
    assert told == [(["one"], [last, first])] * 100
