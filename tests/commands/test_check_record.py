import json

from games.rules import write_record
from tests.replays.logs import drawn
from tests.rules.samples import CASES, GOLDEN, golden

from .shell import start


def test_every_case_gets_its_verdict(tmp_path):
    process = start(tmp_path, "check_record", "--json", "-")
    out, _ = process.communicate(CASES)
    assert process.returncode == 1
    for line, answer in zip(CASES.splitlines(), out.splitlines(), strict=True):
        case, verdict = json.loads(line), json.loads(answer)
        assert {key: verdict.get(key) for key in case["expect"]} == case["expect"], case["note"]


def test_every_fault_is_explained_to_a_person(run):
    outcome = run("check_record", "-", stdin=CASES)
    for line, text in zip(CASES.splitlines(), outcome.out.split("\n\n"), strict=True):
        expect = json.loads(line)["expect"]
        assert ("Total" if expect["ok"] else f"({expect['error']})") in text
        assert not expect.get("move") or f"hand {expect['hand']}, move {expect['move']}:" in text
        assert "None" not in text


def test_a_person_gets_a_score_sheet(run):
    outcome = run("check_record", GOLDEN)
    assert (outcome.status, outcome.err) == (0, "")
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert lines[1] == "Hand Ana Besnik Çelik Drita"
    assert sum(line.endswith("target rises to 31") for line in lines) == 1
    assert lines[-4:] == [
        "Total 16 13 16 15",
        "Ana and Çelik: 32",
        "Besnik and Drita: 28",
        "Won by Ana and Çelik; the target was 31.",
    ]


def test_a_draw_is_called_a_draw_and_a_fixed_length_has_no_target(run):
    out = run("check_record", "-", stdin=json.dumps(write_record(drawn())).encode()).out
    assert out.splitlines()[-1] == "A draw, shared by Ana, Besnik; the game was 2 hands."


def test_names_cannot_steer_the_terminal(run):
    valid = golden() | {"players": ["\x1b[2J", "a\rb\nc", "\x9b1m\u202e", "\ud800\x07"]}
    faulty = valid | {"hands": [valid["hands"][0] | {"moves": [{"seat": 0, "action": "pass"}]}]}
    malformed = valid | {"rules": {"\x1b[2J": True}}
    stdin = "\n".join(map(json.dumps, [valid, faulty, malformed])).encode()
    out = run("check_record", "-", stdin=stdin).out
    assert out.count("?[2J") >= 3
    assert out.replace("\n", "").isprintable()


def test_a_missing_file_is_named_and_the_others_are_still_checked(run, tmp_path):
    outcome = run("check_record", "--json", tmp_path / "absent.json", GOLDEN)
    assert outcome.status == 2
    assert "absent.json: No such file" in outcome.err
    assert json.loads(outcome.out)["ok"]


def test_empty_input_is_a_fault(run):
    outcome = run("check_record", "--json", "-")
    assert (outcome.status, json.loads(outcome.out)["error"]) == (1, "bad_record")


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    with start(tmp_path, "check_record", "-", PYTHONIOENCODING="ascii") as process:
        process.stdout.close()
        process.stdin.write(GOLDEN.read_bytes())
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
