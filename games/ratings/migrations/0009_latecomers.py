"""A seat can have a result for each person who held it. No game so far was joined under way."""

from django.db import migrations, models

OUTCOMES = ("won", "drawn", "lost", "abandoned", "unfinished", "joined")


class Migration(migrations.Migration):
    dependencies = [("ratings", "0008_sizes_and_draws")]

    operations = [
        migrations.RemoveConstraint("result", "result_once_per_seat"),
        migrations.AddField(
            "tally",
            "joined",
            models.PositiveIntegerField(default=0, help_text="Under way; not among the games."),
        ),
        migrations.AlterField(
            "result",
            "outcome",
            models.CharField(max_length=10, choices=[(name, name) for name in OUTCOMES]),
        ),
        migrations.AlterField(
            "result",
            "settlement",
            models.ForeignKey("ratings.settlement", models.CASCADE, related_name="results"),
        ),
        migrations.AddConstraint(
            "result",
            models.UniqueConstraint(
                name="result_once_per_first_holder",
                fields=("settlement", "seat"),
                condition=~models.Q(outcome="joined"),
            ),
        ),
    ]
