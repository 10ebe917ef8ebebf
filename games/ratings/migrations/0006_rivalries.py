from django.db import migrations, models

from games.play.policies import kind_choices


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_strikes"), ("ratings", "0005_count_public_partners")]

    operations = [
        migrations.AddField(
            "rating",
            "rivals",
            models.PositiveIntegerField(default=0, help_text="Different members faced."),
        ),
        migrations.AlterField(
            "rating",
            "listed",
            models.BooleanField(default=True, help_text="With enough rivals, unless deleted."),
        ),
        migrations.AddField(
            "result",
            "capped",
            models.BooleanField(default=False, help_text="A rivalry held the change back."),
        ),
        migrations.AlterField(
            "result", "kind", models.CharField(max_length=10, choices=kind_choices)
        ),
        migrations.CreateModel(
            "Rivalry",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("teams", models.BooleanField()),
                (
                    "games",
                    models.PositiveIntegerField(default=0, help_text="Rated, on opposing sides."),
                ),
                ("gain", models.FloatField(default=0)),
                ("other", models.ForeignKey("accounts.player", models.CASCADE, related_name="+")),
                (
                    "player",
                    models.ForeignKey(
                        "accounts.player", models.CASCADE, related_name="rivalries", db_index=False
                    ),
                ),
            ],
            {"verbose_name_plural": "rivalries"},
        ),
        migrations.AddConstraint(
            "rivalry",
            models.UniqueConstraint(fields=("player", "teams", "other"), name="rivalry_once"),
        ),
    ]
