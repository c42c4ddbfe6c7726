from support import Case

from logicbench.core.files import parse_json, write_whole
from logicbench.core.randomness import shuffled, stream


class Files(Case):
    def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(self):
        path = self.folder() / "rows.jsonl"
        path.write_text("old")

        def pieces():
            yield "new"
            raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            write_whole(path, pieces())
        self.assertEqual(
            [(p.name, p.read_text()) for p in path.parent.iterdir()], [("rows.jsonl", "old")]
        )

    def test_json_in_any_utf(self):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.assertEqual(parse_json('{"é": 1}'.encode(encoding)), {"é": 1})

    def test_bad_json_says_why(self):
        for content, words in [
            ('{"a": 1, "a": 2}', "twice"),
            ("[" * 10**5, "not valid"),
            (b'"\xe9"', "UTF-8"),
        ]:
            with self.refused(words):
                parse_json(content)


class Streams(Case):
    def test_a_stream_depends_on_its_whole_key(self):
        firsts = {stream("x", seed, index)() for seed in range(20) for index in range(20)}
        self.assertEqual(len(firsts), 400)
        self.assertEqual(shuffled(stream(1), range(50)), shuffled(stream(1), range(50)))
