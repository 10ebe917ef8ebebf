"""The pages that send a link by mail, and those that the links open."""

from typing import cast

from allauth.account.utils import perform_login
from django.contrib import messages
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import addresses, passwords
from accounts.fields import NewPasswordForm
from accounts.forms import ForgottenPasswordForm, posted
from accounts.mail import NotSentError
from accounts.models import User


@never_cache
def confirm_email(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).exclude(pending_email="").first()
    if user is None or not addresses.tokens.check_token(user, token):
        return render(request, "account/dead_link.html", status=404)
    # Mail scanners open links, so opening one changes nothing.
    if request.method == "POST" and addresses.confirm(user):
        messages.success(request, _("Your email is confirmed."))
        return redirect("account_settings" if request.user == user else "home")
    context = {"account": user, "taken": request.method == "POST"}
    return render(request, "account/confirm_email.html", context)


def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenPasswordForm(posted(request))
    if form.is_valid():
        try:
            passwords.send_reset_link(request, form.cleaned_data["email"])
        except NotSentError as error:
            form.add_error(None, str(error))
        else:
            return redirect("account_reset_sent")
    return render(request, "account/forgotten_password.html", {"form": form})


@never_cache
def choose_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        return render(request, "account/dead_link.html", {"for_password": True}, status=404)
    form = NewPasswordForm(user, posted(request))
    if form.is_valid():
        passwords.change_password(user, form.cleaned_data["new_password"])
        # This browser's own session may be among those that have just ended.
        request.session.cycle_key()
        messages.success(request, _("Your password is changed."))
        return cast("HttpResponse", perform_login(request, user))
    return render(request, "account/choose_password.html", {"form": form, "account": user})
