from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_removals_and_shared_browsers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="sanction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warning", "Warning"),
                    ("mute", "Muted in chat"),
                    ("ban", "Ban"),
                    ("name", "Name reset"),
                    ("bio", "Bio reset"),
                    ("remove", "Removed from a room"),
                    ("cool-down", "Cool-down"),
                ],
                max_length=10,
            ),
        ),
    ]
