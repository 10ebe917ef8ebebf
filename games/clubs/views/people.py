"""A club's people, and what those who run it can change."""

import unicodedata
from typing import Final

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from games.clubs import api, places
from games.clubs.api import ClubError, Refusal
from games.clubs.forms import NameForm, NoteForm
from games.clubs.models import Member, Role
from games.clubs.views.gate import for_members
from games.rooms.screens import origin_of

NEW_LINK: Final = gettext_lazy("The club has a new link. The old one lets nobody in.")


@for_members
@require_http_methods(["GET", "HEAD", "POST"])
def people_page(request: HttpRequest, me: Member) -> HttpResponse:
    """Each form changes one thing, so that an old page undoes nobody's other change."""
    club, sent, now = me.club, request.POST, timezone.now()
    name = NameForm(sent if "name" in sent else None, initial={"name": club.name})
    note = NoteForm(sent if "note" in sent else None, initial={"note": club.note})
    for form, field, change in ((name, "name", api.rename), (note, "note", api.pin)):
        if form.is_valid():
            try:
                change(me, form.cleaned_data[field], now)
            except ClubError as error:
                form.add_error(field, str(error.refusal.value))
            else:
                messages.success(request, _("Saved."))
                return redirect(club)
    if "old_link" in sent:
        api.replace_link(me, sent["old_link"])
        messages.success(request, str(NEW_LINK))
        return redirect(f"{club.get_absolute_url()}#invite")
    members = sorted(
        club.members.filter(player__deleted_at=None).select_related("player"),
        key=_by_role_and_name,
    )
    people = [one for one in members if not one.left_at]
    context = {
        "club": club,
        "me": me,
        "name": name,
        "note": note,
        "people": people,
        "removed": [one for one in members if one.removed and me.runs_it],
        "namer": club.named_by_id or people[0].player_id,  # The owner answers for an old name.
    }
    status = 422 if name.errors or note.errors else 200
    return render(request, "clubs/people.html", context, status=status)


def _by_role_and_name(member: Member) -> tuple[int, str]:
    """Decomposed, Ç sorts after C."""
    return Role.values.index(member.role), unicodedata.normalize("NFD", member.player.name.lower())


@for_members
@require_http_methods(["GET", "HEAD", "POST"])
def member_page(request: HttpRequest, me: Member, member_id: int) -> HttpResponse:
    known = me.club.members if me.runs_it else me.club.people()
    member, now = get_object_or_404(known, pk=member_id, player__deleted_at=None), timezone.now()
    if request.method == "POST":
        if done := _act(request, me, member):
            messages.success(request, done % {"name": member.player.name})
            return redirect("club_people", me.club.public_id)
        return redirect(request.path)
    acts = me.outranks(member)
    offered = acts and places.claims(now).filter(pk=member.pk).exists()
    context = {
        "club": me.club,
        "me": me,
        "member": member,
        "acts": acts,
        "link": offered and origin_of(request) + reverse("club_claim", args=[member.claim]),
    }
    return render(request, "clubs/member.html", context)


def _act(request: HttpRequest, me: Member, member: Member) -> str:
    """Returns what to say of it; nothing where the page itself shows the outcome."""
    match request.POST.get("act"):
        case "remove":
            api.remove(me, member.pk, timezone.now(), new_link="new_link" in request.POST)
            done = _("%(name)s is no longer in the club.")
            return f"{done} {NEW_LINK}" if "new_link" in request.POST else done
        case "forgive":
            api.forgive(me, member.pk)
            return _("The club’s link lets %(name)s in again.")
        case "offer":
            places.offer_place(me, member.pk, timezone.now())
            return ""
        case role if role in Role.values:
            api.set_role(me, member.pk, Role(role))
            return _("%(name)s has a new role.")
    raise ClubError(Refusal.NOT_ALLOWED)


@for_members
@require_http_methods(["GET", "HEAD", "POST"])
def leave(request: HttpRequest, me: Member) -> HttpResponse:
    if request.method != "POST":
        context = {"club": me.club, "me": me, "last": me.club.people().count() == 1}
        return render(request, "clubs/leave.html", context)
    api.leave(me, timezone.now())
    messages.success(request, _("You have left the club."))
    return redirect("clubs")
