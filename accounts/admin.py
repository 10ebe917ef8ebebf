from typing import Any, Final

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from accounts.admin_site import ReadOnlyAdmin, moderation_link, site
from accounts.countries import countries
from accounts.models import (
    Avoidance,
    Follow,
    Login,
    Player,
    Presence,
    Sanction,
    SharedBrowser,
    Strike,
    User,
)

_EDITABLE: Final = ("country", "language")


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    country = forms.ChoiceField(
        required=False, choices=lambda: [("", "None"), *countries().items()]
    )
    language = forms.ChoiceField(
        required=False, choices=[("", "The browser’s"), *settings.LANGUAGES]
    )


@admin.register(User, site=site)
class UserAdmin(ReadOnlyAdmin):
    """Names, bios, passwords and roles change through moderation, which logs them."""

    form = UserForm
    withheld = ("password", "name_key")
    list_display = ("username", "email", "country", "is_superuser", "date_joined", "last_login")
    list_filter = ("is_superuser", "is_active", "groups", "date_joined")
    search_fields = ("username", "email", "bio")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("accounts.change_user")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [name for name in self.get_fields(request, obj) if name not in _EDITABLE]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save(update_fields=_EDITABLE)


@admin.register(Group, site=site)
class GroupAdmin(ReadOnlyAdmin):
    list_filter = (("permissions", admin.RelatedOnlyFieldListFilter),)
    search_fields = ("name",)


@admin.register(Login, site=site)
class LoginAdmin(ReadOnlyAdmin):
    """A row's key is its session's, and would log its reader in. So a row has no page or link."""

    withheld = ("session",)
    list_display = ("user", "session__expire_date")
    list_display_links = None
    list_filter = ("session__expire_date",)
    search_fields = ("user__username",)
    ordering = ("-session__expire_date",)
    actions = None

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return ["user", "session"]

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> None:
        return None


@admin.register(Player, site=site)
class PlayerAdmin(ReadOnlyAdmin):
    computed = ("acts",)
    list_display_links = ("id", "name")
    search_fields = ("name",)

    def acts(self, player: Player) -> str:
        return moderation_link("moderation_person", player.pk)


@admin.register(Follow, site=site)
class FollowAdmin(ReadOnlyAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("accounts.delete_follow")


site.register([Avoidance, Presence, Sanction, SharedBrowser, Strike], ReadOnlyAdmin)
