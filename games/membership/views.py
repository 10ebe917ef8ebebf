"""The pages of the settings."""

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import addresses, mail
from accounts.fields import PasswordGuardedForm
from accounts.forms import posted
from accounts.models import Player, User
from accounts.passwords import change_password
from accounts.players import find_player, note_login, player_of
from accounts.preferences import CHOICES, remember_language, save_preference
from accounts.standing import standing_of
from games.membership import export
from games.membership.deleting import delete_player
from games.membership.forms import EmailForm, PasswordForm, ProfileForm
from games.play.streaming import attachment
from games.rooms import api


def _user(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


@never_cache
@login_required
def settings_page(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    player = player_of(user)
    own = {"country": user.country, "bio": user.bio, "language": user.language}
    muted = standing_of(player.pk, timezone.now()).mute is not None
    form = ProfileForm(posted(request), initial=own | {"avatar": player.avatar}, muted=muted)
    if not form.is_valid():
        return render(request, "account/settings.html", {"form": form})
    chosen = form.cleaned_data
    with transaction.atomic():
        User.objects.filter(pk=user.pk).update(country=chosen["country"], bio=chosen["bio"])
        if chosen["avatar"] != player.avatar:
            api.change_likeness(player, avatar=chosen["avatar"])
    response = redirect("account_settings")
    remember_language(request, response, chosen["language"])
    with translation.override(chosen["language"] or translation.get_language()):
        messages.success(request, _("Saved."))
    return response


@require_POST
def preference(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return HttpResponse(status=403)
    name, value = request.POST.get("name", ""), request.POST.get("value", "")
    if value not in CHOICES.get(name, ()):
        return HttpResponse(status=400)
    save_preference(request.user, name, value)
    return HttpResponse(status=204)


@never_cache
@login_required
def password_page(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    form = PasswordForm(user, posted(request))
    if not form.is_valid():
        return render(request, "account/change_password.html", {"form": form})
    change_password(user, form.cleaned_data["new_password"])
    auth.update_session_auth_hash(request, user)
    note_login(user, request.session)
    messages.success(request, _("Your password is changed."))
    return redirect("account_settings")


@never_cache
@login_required
def email_page(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    removing = "remove" in request.POST
    form = EmailForm(user, posted(request))
    if mail.delivery() is mail.Delivery.NONE:
        del form.fields["email"]
    if removing:
        form.errors.pop("email", None)
    if not (form.is_valid() and (removing or "email" in form.fields)):
        return render(request, "account/change_email.html", {"form": form})
    if removing:
        addresses.remove(user)
        messages.success(request, _("Your email is removed."))
    elif form.cleaned_data["email"] == user.email:
        User.objects.filter(pk=user.pk).update(pending_email="")
        messages.success(request, _("Your email is confirmed."))
    else:
        addresses.claim(request, user, form.cleaned_data["email"])
    return redirect("account_settings")


@login_required
def resend_link(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    if request.method == "POST" and user.pending_email:
        addresses.claim(request, user, user.pending_email)
    elif request.method == "POST":
        messages.info(request, _("No email is waiting to be confirmed."))
    return redirect("account_settings")


def _account_or_guest(request: HttpRequest) -> Player | None:
    return player_of(request.user) if isinstance(request.user, User) else find_player(request)


@never_cache
def download(request: HttpRequest) -> HttpResponseBase:
    player = _account_or_guest(request)
    if player is None:
        return redirect_to_login(request.path)
    if request.method != "POST":  # Whoever had to log in first comes back with a GET.
        return redirect("account_settings" if player.user else "privacy")
    export.DOWNLOADS.spend(str(player.pk))
    return attachment(request, f"murlan-{player.name}.json", export.everything_of(player))


@never_cache
def delete_page(request: HttpRequest) -> HttpResponse:
    player = _account_or_guest(request)
    if player is None:
        return redirect_to_login(request.path)
    user = player.user
    form = PasswordGuardedForm(user, posted(request)) if user else forms.Form(posted(request))
    if not form.is_valid():
        return render(request, "account/delete.html", {"form": form})
    delete_player(player, timezone.now())
    auth.logout(request)
    messages.success(request, _("Your account is deleted.") if user else _("Your data is deleted."))
    return redirect("home")
