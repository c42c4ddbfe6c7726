import asyncio
import json
import random

from support import Case

import httpx2
import openai

from logicbench.models.errors import RequestError
from logicbench.models.streams import Receiver
from logicbench.replies.responses import read_response
from servers import Request, Said, event, events, whole_body

CLIENT = openai.AsyncOpenAI(api_key="none", base_url="http://127.0.0.1/v1")  # it sends nothing
CHAT = {"messages": [{"content": "?"}], "stream_options": {"include_usage": True}}
RESPONSES = {"input": [{"content": "?"}]}


def request(body):
    return Request("POST", "/", {}, json.dumps(body).encode())


def received(pieces):
    async def content():
        for piece in pieces:
            yield piece

    receiver = Receiver(CLIENT)
    sent = httpx2.Request("POST", CLIENT.base_url)
    asyncio.run(receiver.read(httpx2.Response(200, content=content(), request=sent)))
    return receiver.body()


def delta(finish_reason=None, **fields):
    return event({"choices": [{"delta": fields, "finish_reason": finish_reason}]})


class Assembly(Case):
    def test_any_text_cut_into_any_pieces_gives_the_plain_body(self):
        rng = random.Random(5)
        words = ["data: ", "[DONE]", "\n\n", "\r\n", "é", "\u2028", "😀", '"', " ", "yes"]
        for _ in range(200):
            asked = request(rng.choice([CHAT, RESPONSES]))
            texts = ["".join(rng.choices(words, k=rng.randint(1, 9))) for _ in range(4)]
            said = [Said(text, reasoning=texts[0]) for text in texts[: rng.randint(1, 4)]]
            pieces = [rng.choice([b"", b": ping\n\n"]) + piece for piece in events(asked, said)]
            content = b"".join(pieces).replace(b"\\u00e9", "é".encode())
            content = content.replace(b"\n", rng.choice([b"\n", b"\r\n"]))
            size = rng.choice([1, 3, 50, len(content)])
            cut = [content[start : start + size] for start in range(0, len(content), size)]
            self.assertEqual(received(cut), whole_body(asked, said))

    def test_no_start_of_a_stream_passes_for_a_shorter_reply(self):
        for body in (CHAT, RESPONSES):
            content = b"".join(events(request(body), "It is true. No, false."))
            replies = set()
            for end in range(len(content) + 1):
                try:
                    replies.add(read_response(received([content[:end]]))[0].text)
                except RequestError:
                    replies.add(None)
            self.assertEqual(replies, {None, "It is true. No, false."})

    def test_the_habits_of_servers(self):
        thinking = [{"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}]
        for pieces in [
            [event({"choices": []}), delta(content="ye"), delta("stop", content="s")],
            [delta(content=None, reasoning="no"), delta(content="yes"), delta("stop"), delta()],
            [delta(content=thinking), delta(content="ye"), delta("stop", content="s")],
            [delta("stop", content="yes").replace(b"data: ", b"event: chunk\ndata:").rstrip()],
            [b"\n  \n", json.dumps(whole_body(request(CHAT), "yes")).encode()],
        ]:
            self.assertEqual(read_response(received(pieces))[0].text, "yes", pieces)

    def test_a_broken_event_is_never_skipped(self):
        with self.assertRaisesRegex(RequestError, "broken event"):
            received([delta(content="true"), b'data: {"choi\n\n', delta("stop", content=".")])
