"""Every game so far had four seats, and none was drawn."""

from django.db import migrations, models

OUTCOMES = ("won", "drawn", "lost", "abandoned", "unfinished")


class Migration(migrations.Migration):
    dependencies = [("ratings", "0007_count_rivals")]

    operations = [
        migrations.RemoveIndex("result", "result_by_mode"),
        migrations.RemoveConstraint("tally", "tally_once"),
        migrations.AddField(
            "result", "seats", models.PositiveSmallIntegerField(default=4), preserve_default=False
        ),
        migrations.AlterField(
            "result",
            "outcome",
            models.CharField(max_length=10, choices=[(name, name) for name in OUTCOMES]),
        ),
        migrations.AddField(
            "tally", "seats", models.PositiveSmallIntegerField(default=4), preserve_default=False
        ),
        migrations.AddField("tally", "draws", models.PositiveIntegerField(default=0)),
        migrations.AddIndex(
            "result",
            models.Index(fields=["player", "seats", "teams", "settlement"], name="result_by_mode"),
        ),
        migrations.AddConstraint(
            "tally",
            models.UniqueConstraint(fields=("player", "seats", "rated"), name="tally_once"),
        ),
    ]
