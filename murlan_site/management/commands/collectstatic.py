"""Django's collectstatic, without the builds of htmx that no page loads."""

from typing import Any

from django.contrib.staticfiles.management.commands.collectstatic import Command as DjangoCommand

# Pages load the minified version 2. The rest is slow to compress, and its comments hold imports
# of missing files, which the hashing of ES modules would try to follow.
UNUSED = ["django_htmx/*-2.js", "django_htmx/*-4.js", "django_htmx/*-4.min.js"]


class Command(DjangoCommand):
    def set_options(self, **options: Any) -> None:
        super().set_options(**options)
        self.ignore_patterns += UNUSED
