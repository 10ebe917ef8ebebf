"""Django's and allauth's messages that a visitor can meet, so that our catalogues list them.

Ours take precedence. Theirs are formal in tone, and allauth has no Albanian.
"""

from typing import Final

from django.utils.translation import gettext_lazy, ngettext_lazy

MESSAGES: Final = (
    gettext_lazy("This field is required."),
    gettext_lazy("Null characters are not allowed."),
    ngettext_lazy(
        "Ensure this value has at most %(limit_value)d character (it has %(show_value)d).",
        "Ensure this value has at most %(limit_value)d characters (it has %(show_value)d).",
        "limit_value",
    ),
    gettext_lazy("This password is too common."),
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
)
