"""The servers that share a database."""

from django.db import models


class Server(models.Model):
    """One process. A server that runs alone writes no such row."""

    name = models.CharField(max_length=32, primary_key=True)
    beat_at = models.DateTimeField()
    troubled_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name
