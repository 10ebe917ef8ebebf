"""Where allauth's views are not enough."""

from typing import cast

from allauth.account import views
from django.db import IntegrityError
from django.http import HttpResponse

from accounts import addresses
from accounts.forms import NAME_TAKEN, SignupForm


class SignupView(views.SignupView):  # type: ignore[misc]
    def form_valid(self, form: SignupForm) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)
        except IntegrityError:
            # Hashing the password takes long enough for a second request to take the name.
            form.add_error("username", NAME_TAKEN)
            return cast("HttpResponse", self.form_invalid(form))
        if form.claimed_email:
            addresses.claim(self.request, self.user, form.claimed_email)
        return response
