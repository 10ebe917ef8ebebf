"""Who sees what. The defaults are what every member had before."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_strikes"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="history_for",
            field=models.CharField(
                choices=[
                    ("everyone", "Everyone"),
                    ("followed", "People I follow"),
                    ("nobody", "Nobody"),
                ],
                default="everyone",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="on_leaderboard",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="user",
            name="shows_online",
            field=models.BooleanField(default=True),
        ),
    ]
