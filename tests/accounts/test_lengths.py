"""Every field checks its length before any other work."""

import unicodedata
from unittest import mock

import pytest
from django import forms
from django.contrib.auth.hashers import MD5PasswordHasher
from django.urls import get_resolver, reverse

from accounts.fields import TextField
from tests.guards.routes import Asker, requests_to
from tests.guards.who_may import ROLES
from tests.guards.world import begin, build

FLOOD = "a" + "\u0301\u0316" * 2500


def our_forms(base=forms.Form):
    for form in base.__subclasses__():
        if form.__module__.startswith(("accounts.", "games.", "murlan_site.")):
            yield form
        yield from our_forms(form)


def test_every_declared_text_field_is_of_the_shared_kind():
    assert get_resolver().url_patterns  # Which imports every form.
    fields = {
        f"{form.__name__}.{name}": field
        for form in our_forms()
        if not any(base.__module__.startswith("allauth") for base in form.__mro__)
        for name, field in form.base_fields.items()
        if isinstance(field, forms.CharField)
    }
    assert len(fields) > 10
    assert [name for name, field in fields.items() if not isinstance(field, TextField)] == []


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")
def test_no_route_normalises_or_hashes_a_flood():
    world = build()
    begin(world)
    asker, floods = Asker(world), []
    for request in requests_to(world):
        if request.row == "admin":
            continue
        query = "&".join(f"{name}={FLOOD}" for name in ("q", "with"))
        floods.append((request._replace(path=f"{request.path}?{query}"), "admin", "GET"))
        acting = (role for role in ROLES if asker.ask(request, role, "POST").had_effect)
        if request.form and (role := next(acting, None)):
            floods.extend(
                (request._replace(form=request.form | {name: FLOOD}), role, "POST")
                for name in {*request.form, "email", "details"}
            )
    floods.append((request._replace(path=reverse("profile", args=[FLOOD])), "admin", "GET"))
    assert len(floods) > 150

    worked_on = []
    encode = mock.patch.object(
        MD5PasswordHasher, "encode", autospec=True, side_effect=MD5PasswordHasher.encode
    )
    normalize = mock.patch.object(unicodedata, "normalize", side_effect=lambda form, text: text)
    for request, role, method in floods:
        with encode as hashing, normalize as normalising:
            asker.ask(request, role, method)
        calls = hashing.call_args_list + normalising.call_args_list
        if any(len(call.args[1]) > 4000 for call in calls):
            worked_on.append(f"{method} {request.row}")
    assert worked_on == []
