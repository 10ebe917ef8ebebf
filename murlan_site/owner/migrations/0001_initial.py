from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False),
                ),
                ("seat", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                ("date", models.DateField(primary_key=True, serialize=False)),
                ("people", models.PositiveIntegerField(default=0)),
                ("newcomers", models.PositiveIntegerField(default=0)),
                ("met", models.PositiveIntegerField(default=0)),
                ("came_back", models.PositiveIntegerField(default=0)),
                ("games", models.PositiveIntegerField(default=0)),
                (
                    "shared_games",
                    models.PositiveIntegerField(default=0, help_text="Two people or more."),
                ),
                ("turned_away", models.PositiveIntegerField(default=0, help_text="Waiting pages.")),
                (
                    "waits",
                    models.JSONField(
                        default=dict, help_text="Counts, by the most seconds that they took."
                    ),
                ),
                ("delays", models.JSONField(default=dict, help_text="As for waits.")),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("name", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("done_at", models.DateTimeField(blank=True, null=True)),
                ("file", models.TextField(blank=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
                ("cause", models.CharField(blank=True, max_length=10)),
                ("detail", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Error",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cause", models.CharField(max_length=10)),
                ("name", models.CharField(max_length=200)),
                ("place", models.CharField(blank=True, max_length=200)),
                (
                    "route",
                    models.CharField(
                        blank=True, help_text="The latest, as its pattern.", max_length=200
                    ),
                ),
                ("times", models.PositiveBigIntegerField(default=0)),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("name", "place"), name="error_once")
                ],
            },
        ),
    ]
