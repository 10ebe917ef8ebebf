"""The gate, before pages that answer only when a test lets them."""

import asyncio

import pytest

from murlan_site import gate

SESSION = [(b"cookie", b"sessionid=known")]


class Site:
    def __init__(self):
        self.gate = gate.Gate(self.page)
        self.served = []
        self.answers = asyncio.Semaphore(0)
        self.has_room = asyncio.Event()
        self.has_room.set()

    async def page(self, scope, receive, send):
        self.served.append((scope["path"], (await receive())["body"]))
        await self.answers.acquire()
        await send({"status": 200})

    async def ask(self, path, form=None, headers=(), query=b""):
        """Returns the request's task, what it is sent, and the line on which it can hang up."""
        kind = [(b"content-type", b"application/x-www-form-urlencoded")]
        method = "GET" if form is None else "POST"
        scope = {
            "method": method,
            "path": path,
            "headers": [*kind, *headers],
            "query_string": query,
        }
        line, sent = asyncio.Queue(), asyncio.Queue()
        line.put_nowait({"type": "http.request", "body": form or b""})
        task = asyncio.create_task(self.gate(scope, line.get, sent.put))
        await settle()
        return task, sent, line

    async def answer(self, count):
        for _ in range(count):
            self.answers.release()
            await settle()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.fixture
async def site(monkeypatch):
    site = Site()
    monkeypatch.setattr(gate, "until_there_is_room", site.has_room.wait)
    monkeypatch.setattr(gate, "SLOW_SECONDS", 60)
    return site


async def test_those_who_are_in_wait_behind_one_newcomer_at_most(site):
    for number in range(5):
        await site.ask("/play/", b"seed=%d" % number)
    await site.ask("/r/ABC347/", headers=SESSION)
    await site.ask("/static/site.css")
    assert site.served == [("/play/", b"seed=0"), ("/r/ABC347/", b"")]
    await site.answer(7)
    assert [path for path, _ in site.served[2:]] == ["/static/site.css", *["/play/"] * 4]


async def test_slow_pages_stop_counting(site, monkeypatch):
    monkeypatch.setattr(gate, "SLOW_SECONDS", 0)
    for _ in range(2 * gate.AT_ONCE):
        await site.ask("/accounts/login/", b"")
    assert len(site.served) == 2 * gate.AT_ONCE
    await site.answer(2 * gate.AT_ONCE)


async def test_without_room_a_newcomer_gets_their_form_back_as_text_and_in_their_language(
    site, monkeypatch
):
    monkeypatch.setattr(gate, "PATIENCE_SECONDS", 0)
    site.has_room.clear()
    form = b"mode=solo&csrfmiddlewaretoken=T&code=%22%3E%3Cb%3E&password=secret"
    task, sent, _ = await site.ask("/join/", form, [(b"accept-language", b"it")])
    await task
    assert sent.get_nowait()["status"] == 503
    page = sent.get_nowait()["body"].decode()
    for part in ('lang="it"', 'method="post"', 'name="mode" value="solo"', "&quot;&gt;&lt;b&gt;"):
        assert part in page
    assert "secret" not in page

    await site.ask("/", headers=SESSION)
    await site.ask("/join/", form, query=b"waited=1")
    assert site.served == [("/", b"")]
    site.has_room.set()
    await site.answer(2)
    assert site.served[1:] == [("/join/", form)]


async def test_whoever_hangs_up_in_the_queue_takes_no_seat_and_keeps_nobody_out(site):
    site.has_room.clear()
    for seed in (b"first", b"second"):
        *_, line = await site.ask("/play/", seed)
        line.put_nowait({"type": "http.disconnect"})
    await site.ask("/play/", b"third")
    site.has_room.set()
    await site.answer(2)
    assert site.served == [("/play/", b"third")]
