"""What sockets are told of a tournament, on the real server."""

import re

from tests.live.tables import gather, start


def organised(visit, people):
    organiser = visit().post("/tournaments/", name="Kafe Flora", rounds=1)
    path = re.search("/tournaments/.*", organiser.url)[0]
    for one in people:
        one.post(f"{path}enter/")
    return organiser, path


def test_a_round_fetches_people_from_wherever_they_are_but_a_game_with_others(visit):
    reading, playing, waiting, practising = visit(), *gather(visit, 1), *gather(visit, 1), visit()
    lines = {playing: start(playing, clock=0), waiting: waiting.connect()}
    lines[practising] = practising.post("/practice/").connect()
    organiser, path = organised(visit, (reading, playing, waiting, practising))
    lines[reading] = reading.listen()
    organiser.post(f"{path}run/", start=1)
    calls = {one: line.until("data-summons") for one, line in lines.items()}
    assert [one for one, call in calls.items() if "data-fetches" not in call] == [playing]
    organiser.post(f"{path}run/", end=1)
    lines[playing].until(lambda frame: 'id="call-news"' in frame and "data-summons" not in frame)


def test_a_projector_needs_no_session_and_is_sent_no_buttons_or_partner_links(visit):
    organiser = visit().post("/tournaments/", name="Dasma", pairs="on")
    code = organiser.url.split("/")[-2]
    wall = visit().listen(f"projector-{code}")
    wall.until('id="way-in"')
    visit().post(f"/tournaments/{code}/enter/", name="Çelë")
    assert "Çelë" in wall.until('id="single"')
    assert not re.search("/partner/|run-form", "".join(wall.frames))
