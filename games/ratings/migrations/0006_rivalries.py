import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_strikes"),
        ("ratings", "0005_count_public_partners"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="rivals",
            field=models.PositiveIntegerField(default=0, help_text="Different members faced."),
        ),
        migrations.AddField(
            model_name="result",
            name="capped",
            field=models.BooleanField(default=False, help_text="A rivalry held the change back."),
        ),
        migrations.AlterField(
            model_name="rating",
            name="listed",
            field=models.BooleanField(
                default=True, help_text="With enough rivals, unless deleted."
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="kind",
            field=models.CharField(max_length=10),
        ),
        migrations.CreateModel(
            name="Rivalry",
            fields=[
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
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rivalries",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "rivalries",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player", "teams", "other"), name="rivalry_once"
                    )
                ],
            },
        ),
    ]
