import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules import (
    STANDARD,
    Cause,
    MalformedRecordError,
    Reason,
    Record,
    read_record,
    replay,
    write_record,
)

from .samples import golden
from .strategies import examples

ABSENT = object()
MOVE = ("hands", 1, "moves", 2)


def changed(*path, to):
    data = inner = golden()
    for key in path[:-1]:
        inner = inner[key]
    if to is ABSENT:
        del inner[path[-1]]
    else:
        inner[path[-1]] = to
    return data


def fault_of(data):
    fault = replay(read_record(data)).fault
    return fault and (fault.hand, fault.move, fault.refusal.reason)


def test_the_golden_record_of_rules_version_1_replays_and_is_written_back_unchanged():
    record = read_record(golden())
    result = replay(record)
    assert result.fault is None
    assert (result.game.scores, result.game.target, result.game.winners) == (
        (16, 13, 16, 15),
        31,
        (0, 2),
    )
    assert write_record(record) == golden()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("format",), "other", Cause.UNKNOWN_FORMAT),
        (("version",), 2, Cause.UNKNOWN_VERSION),
        (("version",), True, Cause.UNKNOWN_VERSION),
        (("hands",), ABSENT, Cause.MISSING_KEY),
        (("hands",), {}, Cause.WRONG_TYPE),
        (("rules", "revolutions"), True, Cause.UNKNOWN_SWITCH),
        (("rules", "teams"), 1, Cause.WRONG_TYPE),
        (("rules", "target"), 0, Cause.BAD_TARGET),
        (("rules", "target"), True, Cause.BAD_TARGET),
        (("rules", "target"), float("nan"), Cause.BAD_TARGET),
        (("rules", "seats"), 5, Cause.BAD_SEATS),
        (("rules", "seats"), 4.0, Cause.BAD_SEATS),
        (("rules", "seats"), 3, Cause.BAD_TEAMS),
        (("rules", "hands"), -1, Cause.BAD_HANDS),
        (("rules", "hands"), True, Cause.BAD_HANDS),
        (("rules",), {"seats": 3}, Cause.BAD_PLAYERS),
        (("players",), "ABCD", Cause.BAD_PLAYERS),
        (("players", 0), None, Cause.BAD_PLAYERS),
        (("deal_proof", "seeds"), [1], Cause.WRONG_TYPE),
        (("hands", 0, "deal", 0, 0), 5, Cause.UNKNOWN_CARD),
        ((*MOVE, "seat"), True, Cause.BAD_SEAT),
        ((*MOVE, "seat"), -1, Cause.BAD_SEAT),
        pytest.param((*MOVE, "seat"), 10**5000, Cause.BAD_SEAT, id="a huge seat"),
        ((*MOVE, "action"), ["play"], Cause.UNKNOWN_ACTION),
        ((*MOVE, "action"), "pass", Cause.PASS_WITH_CARDS),
        ((*MOVE, "cards"), ABSENT, Cause.MISSING_KEY),
    ],
)
def test_what_is_not_a_record_is_refused_with_its_cause(path, value, cause):
    with pytest.raises(MalformedRecordError) as caught:
        read_record(changed(*path, to=value))
    assert caught.value.cause is cause


def test_the_error_names_the_hand_the_move_and_the_value():
    with pytest.raises(MalformedRecordError, match=r'^hand 2, move 3: "1H\?" is not a card'):
        read_record(changed(*MOVE, "cards", to=["1H\x1b"]))


def test_names_and_seats_are_counted_against_the_records_own_table():
    data = changed("rules", to={"seats": 2})
    with pytest.raises(MalformedRecordError, match="a list of two names"):
        read_record(data)
    with pytest.raises(MalformedRecordError, match=r"the seat must be 0 or 1, not [23]$"):
        read_record(data | {"players": ["Ana", "Beni"]})


@pytest.mark.parametrize("switches", [{}, {"seats": 2}, {"hands": 3}, {"seats": 3, "hands": 1}])
def test_seats_and_hands_are_written_only_away_from_their_defaults(switches):
    rules = replace(STANDARD, **switches)
    written = write_record(Record(rules, ("a",) * rules.seats))["rules"]
    assert {key: written[key] for key in written.keys() - golden()["rules"]} == switches


def test_a_missing_switch_takes_standards_value():
    assert read_record(changed("rules", to={"target": 7})).rules == replace(STANDARD, target=7)


def test_unknown_keys_card_order_and_a_pass_without_cards_change_nothing():
    data = golden() | {"site": "elsewhere"}
    for hand in data["hands"]:
        hand["deal"][0].reverse()
        for move in hand["moves"]:
            move["by"] = "clock"
            move["cards"].reverse()
            if not move["cards"]:
                del move["cards"]
    assert replay(read_record(data)) == replay(read_record(golden()))


def test_an_action_forgives_case_and_spaces():
    assert read_record(changed(*MOVE, "action", to=" Play ")) == read_record(golden())


def test_half_a_surrogate_pair_in_a_name_is_replaced():
    assert read_record(changed("players", 0, to="A\ud83d")).players[0] == "A\ufffd"


@pytest.mark.parametrize(
    ("key", "value"), [("commitment", "0" * 64), ("secret", "\ud800"), ("seeds", ["other"])]
)
def test_a_changed_proof_fails_at_the_first_deal_even_after_rewriting(key, value):
    data = changed("deal_proof", key, to=value)
    assert fault_of(data) == (1, 0, Reason.UNVERIFIED_DEAL)
    assert fault_of(write_record(read_record(data))) == (1, 0, Reason.UNVERIFIED_DEAL)


def test_a_changed_deal_fails_its_proof():
    deal = golden()["hands"][1]["deal"]
    deal[0][0], deal[1][0] = deal[1][0], deal[0][0]
    assert fault_of(changed("hands", 1, "deal", to=deal)) == (2, 0, Reason.UNVERIFIED_DEAL)


def test_a_proof_by_an_unknown_method_is_ignored():
    assert read_record(changed("deal_proof", to={"method": "dice", "secret": 6})).proof is None


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@examples(150)
@given(st.data(), json_values)
def test_any_value_anywhere_gives_a_verdict_or_a_typed_error(data, value):
    path, inner = [], golden()
    for _ in range(data.draw(st.integers(1, 6))):
        if inner and isinstance(inner, dict | list):
            keys = list(inner) if isinstance(inner, dict) else range(min(len(inner), 3))
            path.append(data.draw(st.sampled_from(keys)))
            inner = inner[path[-1]]
    with contextlib.suppress(MalformedRecordError):
        record = read_record(changed(*path, to=value))
        assert replay(read_record(write_record(record))) == replay(record)
