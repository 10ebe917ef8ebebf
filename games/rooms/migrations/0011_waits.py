from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rooms", "0010_evenings"),
    ]

    operations = [
        migrations.AddField(
            model_name="roomseat",
            name="pressed_at",
            field=models.DateTimeField(blank=True, help_text="Play, until the deal.", null=True),
        ),
    ]
