"""Dates as each language writes them. Django's own filter gives every month a capital."""

from datetime import date, datetime, timedelta

from babel.dates import format_date
from django import template
from django.utils import timezone, translation

register = template.Library()


@register.filter(expects_localtime=True)
def day(when: date) -> str:
    return format_date(when, "d MMM y", locale=translation.get_language())


@register.filter(expects_localtime=True)
def day_and_time(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"


@register.filter
def is_just_now(when: datetime) -> bool:
    return timezone.now() - when < timedelta(minutes=1)
