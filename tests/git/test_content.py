import random

from blake3 import blake3

from haft.git.content import as_text, version_of


def test_chunks_hash_as_the_whole_does(repo):
    chance = random.Random(1)
    for _ in range(500):
        content = bytes(chance.choices(b"a\r\n\0", weights=[5, 5, 5, 0.3], k=12))
        cut = chance.randrange(13)
        version = version_of(12, [content[:cut], content[cut:]])
        assert version.hash == blake3(as_text(content)).hexdigest()
    repo.write("sample", content)
    assert version.blob == repo.git("hash-object", "sample").strip()
