from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0002_history_indexes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="result",
            name="kind",
            field=models.CharField(
                choices=[
                    ("quick", "quick"),
                    ("private", "private"),
                    ("practice", "practice"),
                    ("imported", "imported"),
                    ("trial", "trial"),
                ],
                max_length=10,
            ),
        ),
    ]
