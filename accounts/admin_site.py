"""Django's admin as this site runs it: for looking things up, behind the site's own log-in."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Final

from allauth.account import views
from django.contrib import admin
from django.contrib.admin.views.main import PAGE_VAR
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import (
    BooleanField,
    CharField,
    DateField,
    Field,
    ForeignObjectRel,
    JSONField,
    Model,
    Q,
    QuerySet,
)
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst, smart_split, unescape_string_literal

from accounts.forms import number_in
from accounts.models import SanctionKind
from accounts.paging import NearSightedPaginator
from accounts.standing import in_force

if TYPE_CHECKING:
    _ModelAdmin = admin.ModelAdmin[Any]
else:
    _ModelAdmin = admin.ModelAdmin

_FILTER_LOOKUPS: Final = ("exact", "id__exact", "isnull", "isempty", "gte", "lt")
_KNOWN_BY: Final = {"Player": "name", "Game": "public_id__exact", "Room": "code__iexact"}


class Site(admin.AdminSite):
    site_header = site_title = "Murlan admin"
    index_title = "Stored data"
    index_template = "owner/admin_index.html"

    def has_permission(self, request: HttpRequest) -> bool:
        bans = in_force(timezone.now()).filter(kind=SanctionKind.BAN)
        return super().has_permission(request) and not bans.filter(player__user=request.user.pk)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Admin's own form would let passwords be guessed without a limit."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", reverse("admin:index")))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return views.logout(request)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")


# Not the default site, on which other packages register tables that are unused here.
site: Final = Site()


class ReadOnlyAdmin(_ModelAdmin):
    """An edit here would skip the rules, the open sockets and the audit log.

    Columns, filters and search follow from the model, wherever a subclass names none.
    """

    withheld: tuple[str, ...] = ()
    """Fields that no page shows as they are stored."""
    computed: tuple[str, ...] = ()
    """Methods whose results a row's page shows after its fields."""

    ordering: ClassVar[tuple[str, ...]] = ("-pk",)
    list_display: Any = ()
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    list_per_page = 50

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.list_display or [f.name for f in self._shown() if not isinstance(f, JSONField)]

    def get_list_filter(self, request: Any) -> Any:
        return self.list_filter or list(filter(None, map(_filter_for, self._shown())))

    def get_search_fields(self, request: HttpRequest) -> Any:
        return self.search_fields or list(filter(None, map(_search_for, self._shown())))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Django would join the tables and read every row. Subqueries let indexes find them."""
        paths = self.get_search_fields(request)
        every = self.model._base_manager.order_by().values("pk")
        for word in smart_split(search_term):
            quoted = word[0] == word[-1] and word[0] in "\"'"
            wanted = unescape_string_literal(word) if quoted else word
            found = [_matching(self.model, path, wanted) for path in paths]
            if len(found) > 1:  # For an OR of subqueries, PostgreSQL would use no index.
                first, *others = (every.filter(one) for one in found)
                found = [Q(pk__in=first.union(*others))]
            queryset = queryset.filter(*found)
        return queryset, False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *more: Any, **named: Any
    ) -> NearSightedPaginator:
        return NearSightedPaginator(queryset, per_page, number_in(request.GET, PAGE_VAR))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        stored = [field.name for field in (*self.opts.fields, *self.opts.many_to_many)]
        related = ["related_rows"] if any(self._referrers()) else []
        return [*(name for name in stored if name not in self.withheld), *self.computed, *related]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_fields(request, obj)

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        """Django's default leaves out the keys that may be empty."""
        return [name for name in self._keys() if name in self.get_list_display(request)]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any field of the model: ?secret__startswith= would spell a secret out."""
        filters = [f[0] if isinstance(f, tuple) else f for f in self.get_list_filter(request)]
        offered = [f"{name}__{kind}" for name in filters for kind in _FILTER_LOOKUPS]
        return lookup in offered or lookup in self._keys()

    @admin.display(description="Related")
    def related_rows(self, row: Model) -> str:
        links = (
            (list_address(model), key, row.pk, capfirst(model._meta.verbose_name_plural), key)
            for model, key in self._referrers()
        )
        return format_html_join(" · ", '<a href="{}?{}={}">{} ({})</a>', links)

    def _shown(self) -> "list[Field[Any, Any]]":
        return [field for field in self.opts.fields if field.name not in self.withheld]

    def _keys(self) -> list[str]:
        return [field.name for field in self._shown() if field.is_relation]

    def _referrers(self) -> Iterator[tuple[type[Model], str]]:
        for relation in self.opts.get_fields(include_hidden=True):
            model = relation.related_model
            reverse_key = not relation.concrete and not relation.many_to_many
            if reverse_key and isinstance(model, type) and site.is_registered(model):
                yield model, relation.remote_field.name  # type: ignore[union-attr]


def _filter_for(field: "Field[Any, Any]") -> Any:
    if field.null and not isinstance(field, BooleanField):
        return (field.name, admin.EmptyFieldListFilter)
    return field.name if field.choices or isinstance(field, BooleanField | DateField) else None


def _search_for(field: "Field[Any, Any]") -> str | None:
    if isinstance(field.related_model, type):
        lookup = _KNOWN_BY.get(field.related_model.__name__)
        return lookup and f"{field.name}__{lookup}"
    return field.name if isinstance(field, CharField) and not field.choices else None


def _matching(model: type[Model], path: str, word: str) -> Q:
    name, _, rest = path.partition("__")
    field = model._meta.get_field(name)
    if not isinstance(field.related_model, type):
        return Q(**{f"{name}__{rest or 'icontains'}": word})
    related: type[Model] = field.related_model
    rows = related._base_manager.filter(_matching(related, rest, word))
    if isinstance(field, ForeignObjectRel):
        return Q(pk__in=rows.values(field.field.name))
    return Q(**{f"{name}__in": rows})


def list_address(model: type[Model]) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def moderation_link(route: str, key: int | str) -> str:
    return format_html('<a href="{}">Open in moderation</a>', reverse(route, args=[key]))
