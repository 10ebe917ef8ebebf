import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0004_moderated"),
    ]

    operations = [
        # Games that exist keep the version that they began under.
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AddField(
                    "game", "ratings_version", models.PositiveSmallIntegerField(default=1)
                )
            ],
            state_operations=[
                migrations.AddField(
                    "game", "ratings_version", models.PositiveSmallIntegerField(default=2)
                )
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="reveal_at",
            field=models.DateTimeField(blank=True, help_text="Empty: as it ends.", null=True),
        ),
        migrations.AlterField(
            model_name="game",
            name="kind",
            field=models.CharField(max_length=10),
        ),
        migrations.CreateModel(
            name="Chore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("due_at", models.DateTimeField(db_index=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chores",
                        to="play.game",
                    ),
                ),
            ],
        ),
    ]
